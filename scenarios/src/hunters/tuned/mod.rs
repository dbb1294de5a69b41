//! The fast way: rows of bits for the scans and the index, turns sorted without a branch into the routine
//! and the few that need the state machine, and searches that take open ground at a glance.
//!
//! What the rules do in one order is split by what it changes, or by where, into jobs that cannot tell.

mod bids;
mod cloud;
mod effects;
mod exposure;
mod hints;
mod matching;
mod neighbourhoods;
mod nests;
mod routine;
mod scan;
mod searches;
mod turns;

use swarmbench_engine::Phases;
use swarmbench_kernels::nearest::LatticeIndex;

pub(super) use self::scan::scan_bytes;
use self::{bids::Bidding, cloud::Bands, matching::Matching, nests::Nests, scan::Scan, turns::Turns};
use super::{
    effect::Effect,
    geometry::Cell,
    index::{Index, Indices},
    planner::ROOM_POINTS,
    planning::ScratchPool,
    world::World,
};
use crate::scenario::Stepper;

/// The fewest killers for which a step such as applying all shots is worth handing to another thread.
const LEAST_SHARED_KILLERS: usize = 20_000;

/// Ticks a [`World`] with the tuned kernels. A settled tick allocates nothing.
#[derive(Debug)]
pub struct Tuned {
    world: World,
    indices: Indices<LatticeIndex>,
    pool: ScratchPool,
    bands: Bands,
    scan: Scan,
    bidding: Bidding,
    matching: Matching,
    turns: Turns,
    nests: Nests,
    /// The effects of orders that are given out of turn.
    orders: Vec<Effect>,
}

/// Whether independent steps of a tick run side by side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Sharing {
    InTurn,
    SideBySide,
}

impl Sharing {
    fn of(killers: usize) -> Self {
        if killers >= LEAST_SHARED_KILLERS && rayon::current_num_threads() > 1 {
            Self::SideBySide
        } else {
            Self::InTurn
        }
    }

    fn join<A: Send, B: Send>(self, a: impl FnOnce() -> A + Send, b: impl FnOnce() -> B + Send) -> (A, B) {
        match self {
            Self::InTurn => (a(), b()),
            Self::SideBySide => rayon::join(a, b),
        }
    }
}

impl Tuned {
    fn with_scratch(mut world: World, mut pool: ScratchPool) -> Self {
        let World { ground, killers, bids } = &mut world;
        ground.reserve_planner(killers.len(), &mut pool);
        killers.iter_mut().for_each(|killer| killer.motion.route.reserve(ROOM_POINTS));
        bids.reserve(killers.len());
        ground.groups.forming.reserve(killers.len());
        // With room for twice what it holds, a hash map clears out removed keys in place.
        ground.target_lists.holders.reserve(2 * killers.len());
        for list_changes in [&mut ground.target_lists.list_changes, &mut ground.groups.list_changes] {
            list_changes.reserve(killers.len() + 64);
        }
        Self {
            indices: Indices::of(ground),
            pool,
            bands: Bands::new(&ground.cloud),
            scan: Scan::new(ground),
            bidding: Bidding::new(killers, ground),
            matching: Matching::new(killers.len(), ground),
            turns: Turns::new(killers.len(), ground),
            nests: Nests::new(ground),
            orders: Vec::with_capacity(8),
            world,
        }
    }
}

impl Stepper<World> for Tuned {
    fn load(world: World) -> Self {
        Self::with_scratch(world, ScratchPool::default())
    }

    fn reload(&mut self, world: &World) {
        *self = Self::with_scratch(world.clone(), std::mem::take(&mut self.pool));
    }

    fn tick(&mut self, phases: Phases) {
        let Self { world, indices, pool, bands, scan, bidding, matching, turns, nests, orders } = self;
        let World { ground, killers, bids } = world;
        let sharing = Sharing::of(killers.len());
        phases.run("events", |_| ground.run_events(killers, orders));
        phases.run("plan", |_| ground.admit(killers, pool));
        phases.run("spread", |phase| bands.sweep(&mut ground.cloud, ground.now, phase));
        phases.run("scan", |phase| {
            ground.scan(|ground, kind, rows| scan.scan(ground, kind, rows, phase));
            indices.apply_changes(ground);
        });
        phases.run("bid", |phase| bidding.bid(ground, killers, indices, bids, phase));
        phases.run("assign", |phase| matching.assign(ground, bids, killers, indices, phase));
        phases.run("steal", |_| ground.steal(killers, orders));
        phases.run("killers", |phase| turns.take(ground, killers, &mut bidding.may_be_idle, phase));
        effects::apply_and_search(turns, ground, killers, pool, sharing, phases);
        effects::shoot_and_deliver(turns, ground, killers, pool, sharing, phases);
        phases.run("nests", |phase| {
            nests.found(ground, phase);
            nests::raid_and_index(ground, indices, sharing, phase);
            ground.end_tick();
            indices.apply_changes(ground);
        });
    }

    fn messages(&self) -> Vec<(&'static str, String)> {
        self.world.messages()
    }

    fn world(&self) -> World {
        self.world.clone().walked()
    }

    fn into_world(self) -> World {
        self.world.walked()
    }
}

impl Index for LatticeIndex {
    fn of(cells: Vec<Cell>, side: usize) -> Self {
        let mut index = Self::new(side as u32, side as u32);
        cells.into_iter().for_each(|cell| Index::set(&mut index, cell, true));
        index
    }

    #[inline]
    fn set(&mut self, cell: Cell, is_listed: bool) {
        self.set(cell.vector().as_uvec2(), is_listed);
    }

    #[inline]
    fn nearest(&self, from: Cell, range: u32) -> Option<Cell> {
        self.nearest(from.vector().as_uvec2(), range).map(|tile| Cell::of_vector(tile.as_ivec2()))
    }
}
