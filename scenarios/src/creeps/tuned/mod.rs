//! The fast way: the rules run only for the creeps that have something to decide.
//!
//! In most ticks a hauler only takes the next step of its path. Such a *walker* is served by vector
//! loops over [`Columns`], and its struct is never touched. Any other creep is *woken*: its struct is
//! brought up to date, the shared rules run on it, and it goes back into the columns.

mod block;
mod columns;
mod conflicts;
mod detours;
mod hints;
mod lanes;
mod search;
mod traffic;
mod turns;
mod walkers;

use std::mem;

use rayon::prelude::*;
use swarmbench_engine::Phases;

use self::{columns::Columns, detours::Detours, search::Search, traffic::Traffic, turns::Turns};
use super::{
    tick::{Jobs, tick_shards},
    turn::Step,
    world::World,
    zone::Zone,
};
use crate::scenario::Stepper;

/// Ticks a [`World`] with its walking haulers in columns, and an A* made for its rooms. A settled tick
/// allocates nothing.
#[derive(Debug)]
pub struct Tuned {
    /// The world, without its zones.
    rest: World,
    zones: Vec<Zone<Columns>>,
    jobs: Jobs<Worker>,
    lists: Vec<Lists>,
}

/// The working memory of one running job.
#[derive(Debug)]
struct Worker {
    search: Search,
    turns: Turns,
    traffic: Traffic,
}

/// What one phase of a zone leaves for the next.
#[derive(Debug)]
struct Lists {
    detours: Detours,
    /// The steps that woken creeps asked for.
    steps: Vec<Step>,
}

impl Stepper<World> for Tuned {
    fn load(mut world: World) -> Self {
        let creep_slots = world.most_creep_slots();
        let rooms = world.zones.iter().map(|zone| zone.rooms.len()).max().unwrap_or(0);
        let jobs = Jobs::new(&world, || Worker {
            search: Search::new(world.parameters.room_routing, rooms),
            turns: Turns::new(creep_slots),
            traffic: Traffic::new(creep_slots, rooms),
        });
        let lists = |_| Lists { detours: Detours::new(creep_slots), steps: Vec::with_capacity(creep_slots) };
        let zones = mem::take(&mut world.zones).into_par_iter().map(|zone| zone.map_creeps(Columns::new));
        Self {
            zones: zones.collect(),
            lists: (0..jobs.batch_zones()).map(lists).collect(),
            jobs,
            rest: world,
        }
    }

    fn tick(&mut self, phases: Phases) {
        let Self { rest, zones, jobs, lists } = self;
        for batch in jobs.batches(zones) {
            jobs.run(phases, "detours", batch, lists, |worker, zone, lists| {
                lists.detours.plan(zone, &mut worker.search);
            });
            jobs.run(phases, "turns", batch, lists, |worker, zone, lists| {
                worker.turns.take(zone, &mut worker.search, &lists.detours, &mut lists.steps);
            });
            jobs.run(phases, "traffic", batch, lists, |worker, zone, lists| {
                worker.traffic.run(zone, &lists.steps);
                lists.steps.clear();
            });
        }
        tick_shards(phases, &mut rest.sectors, zones);
    }

    fn world(&self) -> World {
        let zones = self.zones.par_iter().map(|zone| zone.clone().map_creeps(Columns::into_structs));
        World { zones: zones.collect(), ..self.rest.clone() }
    }

    fn into_world(self) -> World {
        let zones = self.zones.into_par_iter().map(|zone| zone.map_creeps(Columns::into_structs));
        World { zones: zones.collect(), ..self.rest }
    }
}
