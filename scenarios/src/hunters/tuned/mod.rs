//! The fast way: rows of bits for the scans, bits for the index, and killers that are touched only when
//! their turn comes. A walk is a function of time, so nothing is lost by working it out late.

mod fleet;
mod sweep;

use swarmbench_engine::{Phases, vectorised};
use swarmbench_kernels::{nearest::LatticeIndex, spread};

use self::{fleet::Fleet, sweep::Sweep};
use super::{
    World,
    cloud::{RULE, mark_plainly},
    geometry::Cell,
    index::{Index, Indices},
    planner::{ROOM_POINTS, Spare},
    turn::Effect,
};
use crate::scenario::Stepper;

/// Ticks a [`World`] with the tuned kernels. A settled tick allocates nothing.
#[derive(Debug)]
pub struct Tuned {
    world: World,
    fleet: Fleet,
    sweep: Sweep,
    indices: Indices<LatticeIndex>,
    spare: Spare,
    gifts: spread::Scratch,
    /// Those of orders that are given out of turn.
    effects: Vec<Effect>,
}

impl Tuned {
    fn with_desks(mut world: World, mut spare: Spare) -> Self {
        let World { ground, killers, bids } = &mut world;
        ground.equip_planner(killers.len(), &mut spare);
        killers.iter_mut().for_each(|killer| killer.gait.route.reserve(ROOM_POINTS));
        bids.reserve(killers.len());
        ground.groups.forming.reserve(killers.len());
        // With room for twice what it holds, a hash map clears out removed keys in place.
        ground.board.holders.reserve(2 * killers.len());
        for notices in [&mut ground.board.notices, &mut ground.groups.notices] {
            notices.reserve(killers.len() + 64);
        }
        let mut gifts = spread::Scratch::default();
        let rows = ground.cloud.most_rows_swept();
        spread::tuned(&mut vec![0; rows * ground.charted.width()], ground.charted.width(), RULE, &mut gifts);
        Self {
            fleet: Fleet::new(killers, ground),
            sweep: Sweep::new(ground),
            indices: Indices::of(ground),
            spare,
            gifts,
            effects: Vec::with_capacity(8),
            world,
        }
    }
}

impl Stepper<World> for Tuned {
    fn load(world: World) -> Self {
        Self::with_desks(world, Spare::default())
    }

    fn reload(&mut self, world: &World) {
        *self = Self::with_desks(world.clone(), std::mem::take(&mut self.spare));
    }

    fn tick(&mut self, phases: Phases) {
        let Self { world: World { ground, killers, bids }, fleet, sweep, indices, spare, gifts, effects } =
            self;
        phases.run("events", |_| ground.run_events(killers, effects));
        ground.search_during(killers, spare, phases, |ground, killers| {
            phases.run("spread", |_| {
                let mark = |pollution: &[u32], side, bits: &mut [u64]| {
                    vectorised(
                        #[inline(always)]
                        || mark_plainly(pollution, side, bits),
                    );
                };
                ground.cloud.sweep(ground.now, |rows, width| spread::tuned(rows, width, RULE, gifts), mark);
            });
            phases.run("scan", |phase| {
                ground.scan(|ground, kind, rows| sweep.scan(ground, kind, rows, phase));
                indices.catch_up(ground);
            });
            phases.run("bid", |phase| fleet.bid(ground, killers, indices, bids, phase));
            phases.run("assign", |_| ground.assign(bids, killers, indices));
            phases.run("steal", |_| ground.steal(killers, effects));
            phases.run("killers", |phase| fleet.take_turns(ground, killers, phase));
        });
        phases.run("effects", |_| fleet.effects().for_each(|effect| ground.apply(effect, killers)));
        phases.run("plan", |_| ground.deliver_paths(killers, spare));
        phases.run("nests", |_| {
            ground.found_nests();
            ground.raid();
            ground.end_tick();
            indices.catch_up(ground);
        });
    }

    fn messages(&self) -> Vec<(&'static str, String)> {
        self.world.messages()
    }

    fn world(&self) -> World {
        let mut world = self.world.clone();
        world.walk();
        world
    }

    fn into_world(mut self) -> World {
        self.world.walk();
        self.world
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
