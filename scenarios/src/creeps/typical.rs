//! The usual way: a scheduler that sorts once, by counting, and a bit for each tile in the traffic.

use swarmbench_kernels::schedule::{self, Table};

use super::{
    plain::{Method, stepper},
    tile::{MAX_ROOMS, ROOM_TILES, Tile},
    turn::{ProcessTable, Step},
    zone::{Id, Zone},
};

stepper! {
    /// Ticks a [`World`](super::World) with plain means: one struct a creep, scalar code and reused buffers.
    Typical, Planes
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
    move_cost: u8,
    is_first: bool,
}

impl Waiter {
    /// A key that two waiters share only if they face each other.
    fn edge(&self) -> u64 {
        u64::from(self.from.0.min(self.to.0)) << 32 | u64::from(self.from.0.max(self.to.0))
    }
}

#[derive(Debug)]
pub(super) struct Planes {
    scheduler: schedule::Scratch,
    move_costs: Vec<Option<u8>>,
    held: Plane,
    /// The tiles that waiters want, and those that they stand on. Both are clear between ticks.
    won: Plane,
    leaving: Plane,
    waiters: Vec<Waiter>,
    /// The few waiters that may be part of a swap.
    facing: Vec<Waiter>,
}

impl Method for Planes {
    fn new(creep_slots: usize) -> Self {
        Self {
            scheduler: schedule::Scratch::with_capacity(ProcessTable::most_processes(creep_slots)),
            move_costs: Vec::with_capacity(creep_slots),
            held: Plane::new(),
            won: Plane::new(),
            leaving: Plane::new(),
            waiters: Vec::with_capacity(creep_slots),
            facing: Vec::with_capacity(creep_slots),
        }
    }

    fn schedule(&mut self, table: Table, allowance: u64, order: &mut [i32]) {
        schedule::tuned(table, allowance, order, &mut self.scheduler);
    }

    /// Most creeps find their tile empty and move at once, which also shuts out later askers. Of the
    /// rest, pairs swap, those behind a standing creep are removed until none is left, and the others move.
    fn traffic(&mut self, zone: &mut Zone, steps: &[Step]) {
        let Self { move_costs, held, won, leaving, waiters, .. } = self;
        held.0[..zone.rooms.len() * ROOM_TILES / 64].fill(0);
        zone.creeps.iter().for_each(|creep| held.set(creep.tile, creep.is_alive()));
        // The ground misses the cache. In a loop of their own, the misses overlap.
        move_costs.clear();
        move_costs.extend(steps.iter().map(|step| zone.move_cost(step.to, zone.creep(step.id).player)));
        for (&Step { id, to }, move_cost) in steps.iter().zip(move_costs) {
            let creep = zone.creep(id);
            let from = creep.tile;
            let Some(move_cost) = move_cost.filter(|_| creep.is_alive()) else {
                continue;
            };
            if held.has(to) || won.has(to) {
                waiters.push(Waiter { id, from, to, move_cost, is_first: !won.has(to) });
                won.set(to, true);
                leaving.set(from, true);
            } else {
                held.clear(from, true);
                held.set(to, true);
                zone.advance(id, to, move_cost);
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
            for &Waiter { id, from, to, move_cost, .. } in pair {
                leaving.clear(from, true);
                zone.advance(id, to, move_cost);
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
        for Waiter { id, from, to, move_cost, .. } in waiters.drain(..) {
            leaving.clear(from, true);
            zone.advance(id, to, move_cost);
        }
    }
}
