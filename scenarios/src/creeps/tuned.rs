//! The fast way: a scheduler that counts, and bit planes for the traffic.

use swarmbench_engine::prefetch;
use swarmbench_kernels::schedule::{self, Table};

use super::{
    tick::{Method, stepper},
    tile::{MAX_ROOMS, ROOM_TILES, Tile},
    turn::{Desk, Step},
    zone::{Id, Zone},
};

/// The ground is the one read of a step that misses the cache. This many steps cover its latency.
const PREFETCH_STEPS: usize = 16;

stepper! {
    /// Ticks a [`World`](super::World) with bit planes for the traffic. A settled tick allocates nothing.
    Tuned, Planes
}

/// A bit for each tile of a zone.
#[derive(Debug)]
struct Plane(Box<[u64; Self::WORDS]>);

impl Plane {
    const WORDS: usize = MAX_ROOMS * ROOM_TILES / 64;

    fn new() -> Self {
        Self(Box::new([0; Self::WORDS]))
    }

    fn has(&self, tile: Tile) -> bool {
        self.0[tile.index() / 64 % Self::WORDS] >> (tile.index() % 64) & 1 == 1
    }

    fn set(&mut self, tile: Tile, whether: bool) {
        self.0[tile.index() / 64 % Self::WORDS] |= u64::from(whether) << (tile.index() % 64);
    }

    fn clear(&mut self, tile: Tile, whether: bool) {
        self.0[tile.index() / 64 % Self::WORDS] &= !(u64::from(whether) << (tile.index() % 64));
    }
}

/// A creep that wants a tile which another holds or has asked for.
#[derive(Clone, Copy, Debug)]
struct Waiter {
    id: Id,
    from: Tile,
    to: Tile,
    toll: u8,
    is_first: bool,
}

impl Waiter {
    /// The same for two waiters only if they face each other.
    fn edge(&self) -> u64 {
        u64::from(self.from.0.min(self.to.0)) << 32 | u64::from(self.from.0.max(self.to.0))
    }
}

#[derive(Debug)]
pub(super) struct Planes {
    scheduler: schedule::Scratch,
    held: Plane,
    /// The tiles that waiters want, and those that they stand on. Both are clear between ticks.
    won: Plane,
    leaving: Plane,
    waiters: Vec<Waiter>,
    /// The few waiters that may be part of a swap.
    facing: Vec<Waiter>,
}

impl Method for Planes {
    fn new(posts: usize) -> Self {
        Self {
            scheduler: schedule::Scratch::with_capacity(Desk::most_jobs(posts)),
            held: Plane::new(),
            won: Plane::new(),
            leaving: Plane::new(),
            waiters: Vec::with_capacity(posts),
            facing: Vec::with_capacity(posts),
        }
    }

    fn schedule(&mut self, table: Table, allowance: u64, order: &mut [i32]) {
        schedule::tuned(table, allowance, order, &mut self.scheduler);
    }

    /// Most creeps find their tile empty and move at once, which also shuts out later askers. Of the
    /// rest, pairs swap; those behind a standing creep are struck out until none is; the others move.
    fn traffic(&mut self, zone: &mut Zone, steps: &[Step]) {
        let Self { held, won, leaving, waiters, .. } = self;
        held.0[..zone.rooms.len() * ROOM_TILES / 64].fill(0);
        zone.creeps.iter().for_each(|creep| held.set(creep.tile, creep.is_alive()));
        for (place, &Step { id, to }) in steps.iter().enumerate() {
            prefetch(&zone.ground.0, steps.get(place + PREFETCH_STEPS).map_or(0, |step| step.to.index()));
            let (creep, from) = (zone.creep(id), zone.creep(id).tile);
            let Some(toll) = zone.toll(to, creep.player).filter(|_| creep.is_alive()) else { continue };
            if held.has(to) || won.has(to) {
                waiters.push(Waiter { id, from, to, toll, is_first: !won.has(to) });
                won.set(to, true);
                leaving.set(from, true);
            } else {
                held.clear(from, true);
                held.set(to, true);
                zone.advance(id, to, toll);
            }
        }
        self.swap(zone);
        self.move_queues(zone);
    }
}

impl Planes {
    /// Moves the waiters that want each other's tiles, and keeps the others that asked first.
    fn swap(&mut self, zone: &mut Zone) {
        let Self { won, leaving, waiters, facing, .. } = self;
        facing.extend(waiters.iter().filter(|waiter| leaving.has(waiter.to) && won.has(waiter.from)));
        facing.sort_unstable_by_key(Waiter::edge);
        for pair in facing.windows(2).filter(|pair| pair[0].edge() == pair[1].edge()) {
            for &Waiter { id, from, to, toll, .. } in pair {
                leaving.clear(from, true);
                zone.advance(id, to, toll);
            }
        }
        facing.clear();
        waiters.retain(|waiter| {
            won.clear(waiter.to, true);
            leaving.clear(waiter.from, !waiter.is_first);
            leaving.has(waiter.from)
        });
    }

    fn move_queues(&mut self, zone: &mut Zone) {
        let Self { held, leaving, waiters, .. } = self;
        let mut before = usize::MAX;
        while std::mem::replace(&mut before, waiters.len()) > waiters.len() {
            waiters.retain(|waiter| {
                let is_barred = held.has(waiter.to) && !leaving.has(waiter.to);
                leaving.clear(waiter.from, is_barred);
                !is_barred
            });
        }
        for Waiter { id, from, to, toll, .. } in waiters.drain(..) {
            leaving.clear(from, true);
            zone.advance(id, to, toll);
        }
    }
}
