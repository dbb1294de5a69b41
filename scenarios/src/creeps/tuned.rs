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
    /// Ticks a [`World`](super::World) with no sort and no hash map. A settled tick allocates nothing.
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

    fn flip(&mut self, tile: Tile, whether: bool) {
        self.0[tile.index() / 64 % Self::WORDS] ^= u64::from(whether) << (tile.index() % 64);
    }
}

/// A creep that has won a tile which another still holds.
#[derive(Clone, Copy, Debug)]
struct Waiter {
    id: Id,
    from: Tile,
    to: Tile,
    toll: u8,
}

#[derive(Debug)]
pub(super) struct Planes {
    scheduler: schedule::Scratch,
    held: Plane,
    /// The tiles that waiters have won, and those that they stand on. Both are clear between ticks.
    won: Plane,
    leaving: Plane,
    waiters: Vec<Waiter>,
}

impl Method for Planes {
    fn new(posts: usize) -> Self {
        Self {
            scheduler: schedule::Scratch::with_capacity(Desk::most_jobs(posts)),
            held: Plane::new(),
            won: Plane::new(),
            leaving: Plane::new(),
            waiters: Vec::with_capacity(posts),
        }
    }

    fn schedule(&mut self, table: Table, allowance: u64, order: &mut [i32]) {
        schedule::tuned(table, allowance, order, &mut self.scheduler);
    }

    /// Most creeps find their tile empty and move at once, which also shuts out later askers. Of the
    /// rest, those behind a standing creep are struck out until none is, and the others move.
    fn traffic(&mut self, zone: &mut Zone, steps: &[Step]) {
        let Self { held, won, leaving, waiters, .. } = self;
        held.0[..zone.rooms.len() * ROOM_TILES / 64].fill(0);
        zone.creeps.iter().for_each(|creep| held.flip(creep.tile, creep.is_alive()));
        for (place, &Step { id, to }) in steps.iter().enumerate() {
            prefetch(&zone.ground.0, steps.get(place + PREFETCH_STEPS).map_or(0, |step| step.to.index()));
            let (creep, from) = (zone.creep(id), zone.creep(id).tile);
            let Some(toll) = zone.toll(to, creep.player).filter(|_| creep.is_alive() && !won.has(to)) else {
                continue;
            };
            if held.has(to) {
                won.flip(to, true);
                leaving.flip(from, true);
                waiters.push(Waiter { id, from, to, toll });
            } else {
                held.flip(from, true);
                held.flip(to, true);
                zone.advance(id, to, toll);
            }
        }
        waiters.iter().for_each(|waiter| won.flip(waiter.to, true));
        let mut before = usize::MAX;
        while std::mem::replace(&mut before, waiters.len()) > waiters.len() {
            waiters.retain(|waiter| {
                let is_barred = held.has(waiter.to) && !leaving.has(waiter.to);
                leaving.flip(waiter.from, is_barred);
                !is_barred
            });
        }
        for Waiter { id, from, to, toll } in waiters.drain(..) {
            leaving.flip(from, true);
            zone.advance(id, to, toll);
        }
    }
}
