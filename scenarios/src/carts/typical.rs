//! The plain way done well: one struct a vehicle, and a uniform grid that is told when a vehicle changes
//! cell. Vehicles move and look in parallel, and no list is allocated twice.

use rayon::prelude::*;
use swarmbench_engine::{Phase, Phases};

use super::{
    cell_lists::CellLists,
    geometry::Position,
    grids::Grids,
    rules::{
        self,
        drones::Felling,
        index::Index,
        leases,
        look::{self, Decision},
        points,
    },
    vehicle::Vehicle,
    world::Carts,
};
use crate::scenario::Stepper;

/// The rows of one job: some tens of microseconds of work.
const BATCH_ROWS: usize = 1 << 12;

/// A cell is a little wider than a probe's circle.
type VehicleGrid = CellLists<8>;

/// Advances [`Carts`] with a struct for each vehicle and a uniform grid.
#[derive(Debug)]
pub struct Typical {
    world: Carts,
    grids: Grids<VehicleGrid>,
    batches: Vec<Batch>,
    fellings: Vec<Felling>,
}

/// One job's lists of rows.
#[derive(Debug, Default)]
#[repr(align(128))]
struct Batch {
    due: Vec<usize>,
    /// The rows of `due` that a point or a lease may concern.
    near_points: Vec<usize>,
    /// The rows that have changed cell, and where they are now.
    crossings: Vec<(usize, Position)>,
    decisions: Vec<(usize, Decision)>,
    moved: u32,
    queries: u32,
}

impl Stepper<Carts> for Typical {
    fn load(world: Carts) -> Self {
        let vehicles = CellLists::new(world.vehicles.iter().map(|vehicle| vehicle.position));
        Self { grids: Grids::new(&world.factory, vehicles), world, batches: Vec::new(), fellings: Vec::new() }
    }

    fn reload(&mut self, world: &Carts) {
        self.world.factory.clone_from(&world.factory);
        self.world.vehicles.clone_from(&world.vehicles);
        let vehicles = CellLists::new(world.vehicles.iter().map(|vehicle| vehicle.position));
        self.grids = Grids::new(&world.factory, vehicles);
    }

    fn tick(&mut self, phases: Phases) {
        let Carts { factory, vehicles } = &mut self.world;
        rules::upkeep(factory, vehicles, &mut self.grids, &mut self.fellings, phases);
        phases.run("move", |phase| self.advance(phase));
        phases.run("index", |_| {
            for &(row, position) in self.batches.iter().flat_map(|batch| &batch.crossings) {
                self.grids.vehicles.move_to(row, position);
            }
        });
        phases.run("points", |_| self.visit_points());
        phases.run("look", |phase| self.look(phase));
    }

    fn audit(&mut self) {
        let Carts { factory, vehicles } = &mut self.world;
        factory.audit(vehicles.iter().map(|vehicle| (vehicle.position, vehicle.trip.kind)));
    }

    fn world(&self) -> Carts {
        self.world.clone()
    }

    fn into_world(self) -> Carts {
        self.world
    }
}

impl Typical {
    fn advance(&mut self, phase: Phase) {
        let vehicles = &mut self.world.vehicles;
        self.batches.resize_with(vehicles.len().div_ceil(BATCH_ROWS), Batch::default);
        let jobs = vehicles.par_chunks_mut(BATCH_ROWS).zip(&mut self.batches).enumerate();
        jobs.for_each(|(job, (vehicles, batch))| phase.job(|| batch.advance(job * BATCH_ROWS, vehicles)));
    }

    fn visit_points(&mut self) {
        let Carts { factory, vehicles } = &mut self.world;
        let rows = || self.batches.iter().flat_map(|batch| &batch.near_points).copied();
        factory.with_area(|area| {
            rows().for_each(|row| {
                let vehicle = &mut vehicles[row];
                let before = vehicle.position;
                points::visit(area, vehicle);
                if vehicle.position != before {
                    self.grids.vehicles.move_to(row, vehicle.position);
                }
            });
            rows().for_each(|row| leases::apply(area, &vehicles[row]));
            rows().for_each(|row| {
                let Vehicle { trip, timer, .. } = &mut vehicles[row];
                leases::wait_if_refused(area, trip, timer);
            });
        });
    }

    /// Nothing is written until all vehicles have looked, and then each writes only its own row.
    fn look(&mut self, phase: Phase) {
        let Carts { factory, vehicles } = &mut self.world;
        self.batches.par_iter_mut().for_each(|batch| {
            phase.job(|| {
                let rows = batch.due.iter().copied().filter(|&row| vehicles[row].timer.is_due());
                batch.decisions.clear();
                batch
                    .decisions
                    .extend(rows.map(|row| (row, look::decide(factory, vehicles, &self.grids, row))));
                batch.queries =
                    batch.decisions.iter().map(|(_, decision)| u32::from(decision.needs_query)).sum();
            });
        });
        vehicles.par_chunks_mut(BATCH_ROWS).zip(&self.batches).for_each(|(vehicles, batch)| {
            phase.job(|| {
                for (row, decision) in &batch.decisions {
                    decision.carry_out(&mut vehicles[row % BATCH_ROWS]);
                }
            });
        });
        let sum = |count: fn(&Batch) -> u32| self.batches.iter().map(count).sum();
        factory.counters.end_tick(sum(|batch| batch.moved), sum(|batch| batch.queries));
    }
}

impl Batch {
    /// Moves `vehicles`, which begin at the row `first`, and lists those that need more.
    fn advance(&mut self, first: usize, vehicles: &mut [Vehicle]) {
        self.due.clear();
        self.near_points.clear();
        self.crossings.clear();
        let mut moved = 0;
        for (row, vehicle) in (first..).zip(vehicles) {
            let cell = VehicleGrid::cell(vehicle.position);
            moved += u32::from(vehicle.advance());
            if VehicleGrid::cell(vehicle.position) != cell {
                self.crossings.push((row, vehicle.position));
            }
            if vehicle.timer.is_due() {
                self.due.push(row);
                if points::is_near(&vehicle.trip) {
                    self.near_points.push(row);
                }
            }
        }
        self.moved = moved;
    }
}

impl Index<Vec<Vehicle>> for Grids<VehicleGrid> {
    fn index_vehicles(&mut self, fleet: &Vec<Vehicle>) {
        self.vehicles.rebuild(fleet.iter().map(|vehicle| vehicle.position));
    }

    #[inline(always)]
    fn vehicles_near(&self, _: &Vec<Vehicle>, centre: Position, radius: f32, visit: impl FnMut(usize)) {
        self.vehicles.for_each_near(centre, radius, visit);
    }
}
