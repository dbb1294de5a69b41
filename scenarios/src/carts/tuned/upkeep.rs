//! Drones and sprouts. Their searches only read, and run in parallel. What they find is applied in order.

use rayon::prelude::*;
use swarmbench_engine::{PerJob, Phase, Split};

use super::sections::Sections;
use crate::carts::{
    factory::Factory,
    fleet::Fleet,
    grids::Grids,
    rules::{
        drones::{self, Felling},
        leader,
        things::{self, NOTICED_TILES, Sprout},
    },
    thing::Thing,
    vehicle::Passage,
};

/// Engineers, and sprouts, for some microseconds of work in a job. Fewer than `shared_from` are not worth
/// waking a worker.
const ENGINEERS: Split = Split::at_least(16).shared_from(128);
const SPROUTS: Split = Split::at_least(1).shared_from(8);

/// A job has room from the start for so many trees for each engineer, and findings for each sprout.
const ROOM: usize = 16;

#[derive(Debug)]
pub(super) struct Upkeep {
    flights: PerJob<Flights>,
    sprouts: Vec<Sprout>,
    findings: PerJob<Vec<Finding>>,
}

/// What some engineers' drones found.
#[derive(Debug)]
struct Flights {
    fellings: Vec<Felling>,
    /// The row of each engineer with a depot or a turret in range, and those containers.
    services: Vec<(usize, [Option<usize>; 2])>,
}

#[derive(Clone, Copy, Debug)]
enum Finding {
    /// A sprout that has room.
    Tree(Thing),
    /// The `parts` of a lane near that tree, and the last vehicle to have entered the lane.
    Lane { last: Option<Passage>, parts: u32 },
}

impl Upkeep {
    pub(super) fn new(factory: &Factory) -> Self {
        let engineers = drones::due(&factory.routes, 0).len() + 1;
        let sprouts = things::mean_sprouts(factory) as usize + 1;
        let flight_jobs = ENGINEERS.count(engineers);
        let flights = |_| {
            let engineers = engineers.div_ceil(flight_jobs);
            Flights {
                fellings: Vec::with_capacity(ROOM * (engineers + ROOM)),
                services: Vec::with_capacity(engineers),
            }
        };
        let sprout_jobs = SPROUTS.count(sprouts);
        Self {
            flights: PerJob::new(flight_jobs, flights),
            sprouts: Vec::with_capacity(sprouts),
            findings: PerJob::new(sprout_jobs, |_| Vec::with_capacity(ROOM * sprouts.div_ceil(sprout_jobs))),
        }
    }

    pub(super) fn fly_drones(
        &mut self,
        factory: &mut Factory,
        fleet: &mut Sections,
        grids: &Grids<()>,
        phase: Phase,
    ) {
        let due = drones::due(&factory.routes, factory.now);
        self.flights.par_ranges(0..due.len()).for_each(|(turns, flights)| {
            phase.job(|| flights.search(factory, fleet, grids, &due[turns]));
        });
        for flights in self.flights.iter_mut() {
            flights.fellings.drain(..).for_each(|felling| felling.apply(factory));
            flights.services.drain(..).for_each(|(row, nearest)| drones::serve(factory, fleet, row, nearest));
        }
    }

    /// Does what [`things::sprout`] does. No tree changes whether a later one has room.
    pub(super) fn sprout(
        &mut self,
        factory: &mut Factory,
        fleet: &mut Sections,
        grids: &Grids<()>,
        phase: Phase,
    ) {
        self.sprouts.clear();
        self.sprouts.extend(things::sprouts(factory));
        self.findings.par_ranges(0..self.sprouts.len()).for_each(|(sprouts, findings)| {
            phase.job(|| {
                let trees = self.sprouts[sprouts].iter().map(|sprout| sprout.tree(&factory.routes));
                for tree in trees.filter(|tree| things::has_room(factory, fleet, grids, tree.position)) {
                    findings.push(Finding::Tree(tree));
                    factory.routes.for_parts_near(tree.position, NOTICED_TILES, |lane, parts| {
                        findings.push(Finding::Lane { last: factory.last_entered[lane], parts });
                    });
                }
            });
        });
        for finding in self.findings.iter().flatten() {
            match *finding {
                Finding::Tree(_) if factory.things.len() >= factory.most_things() => break,
                Finding::Tree(tree) => factory.things.push(tree),
                Finding::Lane { last, parts } => {
                    leader::mark_doubtful(fleet, last, parts, factory.parameters.period)
                }
            }
        }
        self.findings.iter_mut().for_each(Vec::clear);
    }
}

impl Flights {
    fn search(&mut self, factory: &Factory, fleet: &Sections, grids: &Grids<()>, engineers: &[u32]) {
        engineers.iter().for_each(|&id| fleet.prefetch(id));
        for row in engineers.iter().filter_map(|&id| fleet.row_of(id)) {
            let position = fleet.at(row).position;
            drones::find_trees(factory, position, grids, &mut self.fellings);
            let nearest = drones::nearest_containers(factory, position, grids);
            self.services.extend((nearest != [None; 2]).then_some((row, nearest)));
        }
    }
}
