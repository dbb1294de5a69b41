//! The fast way: a tick touches only the vehicles that have something to decide.
//!
//! A vehicle is stored where its granted stretch ends, so driving is a countdown of one-byte timers. The
//! factory is cut into islands that share no road. A probe tests the four-byte boxes of its whole island
//! with a few vector instructions, and one job runs all the rules for its islands with no lock. A factory
//! that is one large island gets a uniform grid, and only its probes run in parallel.
//!
//! What is left is waiting for memory, so each loop prefetches for the rows ahead.

mod bounds;
mod islands;
mod look;
mod marks;
mod rows;
mod section;
mod sections;
mod upkeep;

use rayon::prelude::*;
use swarmbench_engine::{Phases, vectorised};

use self::{
    look::Scenery,
    marks::Marks,
    section::Section,
    sections::{Sections, for_each_in_area},
    upkeep::Upkeep,
};
use super::{
    area::Area,
    factory::Factory,
    fleet::VehicleRef,
    grids::Grids,
    rules::{self, containers, index::SceneryIndex},
    vehicle::Vehicle,
    world::Carts,
};
use crate::scenario::Stepper;

/// The way to advance [`Carts`] that we would ship.
#[derive(Debug)]
pub struct Tuned {
    factory: Factory,
    fleet: Sections,
    grids: Grids<()>,
    marks: Marks,
    upkeep: Upkeep,
}

impl Tuned {
    fn new(mut factory: Factory, vehicles: &[Vehicle]) -> Self {
        factory.things.reserve(factory.most_things());
        Self {
            fleet: Sections::new(&factory, vehicles),
            grids: Grids::new(&factory, ()),
            marks: Marks::new(vehicles.len(), &factory.things),
            upkeep: Upkeep::new(&factory),
            factory,
        }
    }
}

impl Stepper<Carts> for Tuned {
    fn load(world: Carts) -> Self {
        Self::new(world.factory, &world.vehicles)
    }

    fn reload(&mut self, world: &Carts) {
        // The old sections go first, so that two sets are never held.
        self.fleet = Sections::default();
        *self = Self::new(world.factory.clone(), &world.vehicles);
    }

    fn tick(&mut self, phases: Phases) {
        let Self { factory, fleet, grids, marks, upkeep } = self;
        factory.now += 1;
        phases.run("containers", |_| containers::make_and_fire(factory));
        phases.run("drones", |phase| upkeep.fly_drones(factory, fleet, grids, phase));
        let have_things_changed = phases.run("things", |phase| {
            let sprout =
                |factory: &mut _, fleet: &mut _, grids: &_| upkeep.sprout(factory, fleet, grids, phase);
            rules::change_things(factory, fleet, grids, sprout)
        });
        phases.run("points", |phase| {
            let job = |section: &mut Section, area: &mut Area| {
                phase.job(|| {
                    vectorised(
                        #[inline(always)]
                        || {
                            section.advance();
                            section.visit_points(area);
                        },
                    );
                });
            };
            // No point concerns the things, so they are indexed meanwhile.
            let things = std::mem::take(&mut factory.things);
            let is_shared = fleet.list.len() > 1;
            let mut visit = || factory.with_area(|area| for_each_in_area(&mut fleet.list, area, &job));
            let mut index = || phase.job(|| grids.index_things(&things));
            let mut mark = || phase.job(|| marks.rebuild(&things));
            if !have_things_changed {
                visit();
            } else if is_shared {
                rayon::join(|| rayon::join(index, mark), visit);
            } else {
                index();
                mark();
                visit();
            }
            factory.things = things;
        });
        phases.run("look", |phase| {
            fleet
                .list
                .par_iter_mut()
                .for_each(|section| section.look(factory, Scenery { marks, grids }, phase));
            let sum = |count: fn(&Section) -> u32| fleet.list.iter().map(count).sum();
            factory.counters.end_tick(sum(|section| section.moved), sum(|section| section.queries));
        });
    }

    fn audit(&mut self) {
        self.factory.audit(self.fleet.vehicles().map(|vehicle| (vehicle.position, vehicle.trip.kind)));
    }

    fn world(&self) -> Carts {
        let mut vehicles = Vec::with_capacity(self.factory.routes.layout.starts.len());
        vehicles.extend(self.fleet.vehicles().map(VehicleRef::to_vehicle));
        Carts { factory: self.factory.clone(), vehicles }
    }
}
