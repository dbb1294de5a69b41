//! The plain way done well: one struct for each killer, running sums for the scans, and a uniform grid of
//! targets. A killer is touched only when its turn comes, and no list is allocated twice.

mod buckets;
mod scan;

use std::cmp::Reverse;

use rayon::prelude::*;
use swarmbench_engine::{PerJob, Phase, Phases, Split};
use swarmbench_kernels::spread::{self, TypicalScratch};

use self::{buckets::Buckets, scan::Scan};
use super::{
    assign::Bid,
    byte_layers::ByteLayers,
    cloud::RULE,
    effect::Effect,
    index::Indices,
    planner::ROOM_POINTS,
    planning::ScratchPool,
    turn::{Due, Turn},
    world::World,
};
use crate::scenario::Stepper;

/// The turns, and the killers that may bid, for about 30 µs of work in a job.
const TURNS: Split = Split::at_least(256);
const BIDDERS: Split = Split::at_least(2048);

/// Ticks a [`World`] with a struct for each killer, summed windows and a uniform grid.
#[derive(Debug)]
pub struct Typical {
    world: World,
    layers: ByteLayers,
    indices: Indices<Buckets>,
    scratch: Scratch,
}

#[derive(Debug, Default)]
struct Scratch {
    pool: ScratchPool,
    scan: Scan,
    old_pollution: Vec<u32>,
    spread: TypicalScratch,
    bids: PerJob<Vec<Bid>>,
    /// The effects of the turns in each of the two runs of ids that are due.
    effects: [PerJob<Vec<Effect>>; 2],
    /// The effects of orders that are given out of turn.
    orders: Vec<Effect>,
}

impl Typical {
    fn with_scratch(mut world: World, mut scratch: Scratch) -> Self {
        world.ground.reserve_planner(world.killers.len(), &mut scratch.pool);
        world.killers.iter_mut().for_each(|killer| killer.motion.route.reserve(ROOM_POINTS));
        world.ground.groups.forming.reserve(world.killers.len());
        Self { layers: ByteLayers::of(&world.ground), indices: Indices::of(&world.ground), scratch, world }
    }

    fn spread(&mut self) {
        let ground = &mut self.world.ground;
        let Scratch { old_pollution, spread, .. } = &mut self.scratch;
        let rows = ground.cloud.sweep(ground.now, |pollution, width| {
            pollution.clone_into(old_pollution);
            spread::typical(old_pollution, width, RULE, pollution, spread);
        });
        self.layers.follow_cloud(ground, rows);
    }

    fn bid(&mut self, phase: Phase) {
        let World { ground, killers, bids } = &mut self.world;
        let bidders = ground.bidders(killers.len());
        let jobs = &mut self.scratch.bids;
        jobs.resize_with(BIDDERS.count(bidders.len()), Vec::new);
        jobs.par_ranges(bidders).for_each(|(ids, bids)| {
            phase
                .job(|| bids.extend(ids.filter_map(|id| ground.bid(id as u32, &killers[id], &self.indices))));
        });
        jobs.iter_mut().for_each(|job_bids| bids.extend(job_bids.drain(..).map(Reverse)));
    }

    fn take_turns(&mut self, phase: Phase) {
        let World { ground, killers, .. } = &mut self.world;
        let due = Due::now(killers.len(), ground);
        for (run, jobs) in due.runs().into_iter().zip(&mut self.scratch.effects) {
            jobs.resize_with(TURNS.count(run.len()), Vec::new);
            let parts = killers[run.clone()].par_chunks_mut(jobs.job_length(run.len()));
            parts.zip(jobs.par_ranges(run)).for_each(|(killers, (ids, effects))| {
                phase.job(|| {
                    for (id, killer) in ids.zip(killers) {
                        Turn { id: id as u32, killer, ground, effects }.take(&due);
                    }
                });
            });
        }
    }
}

impl Stepper<World> for Typical {
    fn load(world: World) -> Self {
        Self::with_scratch(world, Scratch::default())
    }

    fn reload(&mut self, world: &World) {
        *self = Self::with_scratch(world.clone(), std::mem::take(&mut self.scratch));
    }

    fn tick(&mut self, phases: Phases) {
        let World { ground, killers, .. } = &mut self.world;
        phases.run("events", |_| ground.run_events(killers, &mut self.scratch.orders));
        phases.run("plan", |phase| ground.search(killers, &mut self.scratch.pool, phase));
        phases.run("spread", |_| self.spread());
        phases.run("scan", |phase| {
            let ground = &mut self.world.ground;
            ground.scan(|ground, kind, rows| {
                self.scratch.scan.run(ground, self.layers.layers(), kind, rows, phase)
            });
            self.indices.apply_changes(ground);
        });
        phases.run("bid", |phase| self.bid(phase));
        let World { ground, killers, bids } = &mut self.world;
        phases.run("assign", |_| ground.assign(bids, killers, &mut self.indices));
        phases.run("steal", |_| ground.steal(killers, &mut self.scratch.orders));
        phases.run("killers", |phase| self.take_turns(phase));
        let World { ground, killers, .. } = &mut self.world;
        phases.run("effects", |_| {
            for effects in self.scratch.effects.iter_mut().flat_map(PerJob::iter_mut) {
                effects.drain(..).for_each(|effect| self.layers.apply(effect, ground, killers));
            }
        });
        phases.run("plan", |_| ground.deliver_paths(killers, &mut self.scratch.pool));
        phases.run("nests", |phase| {
            ground.found_nests();
            ground.raid(phase);
            ground.end_tick();
            self.indices.apply_changes(ground);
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
