//! Columns in spatial order, a neighbour grid that is seldom rebuilt, and rayon.

mod batch;
mod fleet;
mod grids;
mod shards;

use rayon::prelude::*;
use swarmbench_engine::{Phases, vectorised};

pub(super) use self::shards::REBUILD_TICKS;
use self::{
    batch::Batch,
    fleet::{Vehicles, prefetch_all_of},
    grids::Grids,
};
use super::{
    Carts,
    factory::Factory,
    rules::{self, leases, points},
    vehicle::{ColumnsMut, Fleet, Vehicle},
};
use crate::scenario::Stepper;

/// The rows of one job: some tens of microseconds of work.
const BATCH_ROWS: usize = 1 << 12;

/// How many rows ahead a vehicle is prefetched, and half as many its point.
const ROWS_AHEAD: usize = 12;

/// The way to advance [`Carts`] that we would ship.
#[derive(Debug)]
pub struct Tuned {
    factory: Factory,
    fleet: Vehicles,
    grids: Grids,
    batches: Vec<Batch>,
    /// The rows that a point or a lease may concern in this tick.
    near_points: Vec<usize>,
}

impl Tuned {
    fn new(mut factory: Factory, vehicles: &[Vehicle]) -> Self {
        factory.things.reserve(factory.most_things());
        let fleet = Vehicles::new(vehicles, factory.routes.layout.starts.len());
        let grids = Grids::new(&factory, &fleet);
        let batches = vehicles.chunks(BATCH_ROWS).map(|rows| Batch::new(rows.len())).collect();
        Self { factory, fleet, grids, batches, near_points: Vec::with_capacity(vehicles.len()) }
    }
}

impl Stepper<Carts> for Tuned {
    fn load(world: Carts) -> Self {
        Self::new(world.factory, &world.vehicles)
    }

    fn reload(&mut self, world: &Carts) {
        // The old columns go first, so that two sets are never held.
        self.fleet = Vehicles::new(&[], 0);
        *self = Self::new(world.factory.clone(), &world.vehicles);
    }

    fn tick(&mut self, phases: Phases) {
        let Self { factory, fleet, grids, batches, near_points } = self;
        rules::upkeep(factory, fleet, grids, phases);
        batches.truncate(fleet.table.len().div_ceil(BATCH_ROWS));
        phases.run("move", |phase| {
            let ColumnsMut { position, step, timer, trip, .. } = fleet.table.columns_mut();
            let (position, timer) = (position.par_chunks_mut(BATCH_ROWS), timer.par_chunks_mut(BATCH_ROWS));
            let jobs =
                (&mut *batches, position, step.par_chunks(BATCH_ROWS), timer, trip.par_chunks(BATCH_ROWS));
            jobs.into_par_iter().for_each(|(batch, position, step, timer, trip)| {
                phase.job(|| batch.advance(position, step, timer, trip));
            });
        });
        phases.run("points", |_| {
            near_points.clear();
            for (first, batch) in (0..).step_by(BATCH_ROWS).zip(&*batches) {
                near_points.extend(batch.near_points().map(|row| first + row));
            }
            for_each_prefetched(near_points, factory, fleet, |factory, fleet, row| {
                points::visit(factory, fleet.at_mut(row))
            });
        });
        phases.run("leases", |_| {
            for_each_prefetched(near_points, factory, fleet, |factory, fleet, row| {
                leases::apply(factory, fleet.at(row))
            });
            for_each_prefetched(near_points, factory, fleet, |factory, fleet, row| {
                leases::wait_if_refused(factory, fleet.at_mut(row))
            });
        });
        phases.run("index", |_| grids.follow(fleet, factory.now));
        phases.run("look", |phase| {
            // Nothing is written until all have looked, and then each writes only its own row.
            batches.par_iter_mut().enumerate().for_each(|(index, batch)| {
                phase.job(|| {
                    vectorised(
                        #[inline(always)]
                        || batch.look(factory, fleet, grids, index * BATCH_ROWS),
                    )
                });
            });
            let ColumnsMut { timer, trip, log, .. } = fleet.table.columns_mut();
            let (timer, trip) = (timer.par_chunks_mut(BATCH_ROWS), trip.par_chunks_mut(BATCH_ROWS));
            (&*batches, timer, trip, log.par_chunks_mut(BATCH_ROWS))
                .into_par_iter()
                .for_each(|(batch, timer, trip, log)| phase.job(|| batch.carry_out(timer, trip, log)));
            let sum = |count: fn(&Batch) -> u32| batches.iter().map(count).sum();
            factory.counts.end_tick(sum(|batch| batch.moved), sum(|batch| batch.asked));
        });
    }

    fn audit(&mut self) {
        let columns = self.fleet.table.columns();
        self.factory
            .audit(columns.position.iter().zip(columns.trip).map(|(&position, trip)| (position, trip.kind)));
    }

    fn world(&self) -> Carts {
        Carts { factory: self.factory.clone(), vehicles: self.fleet.to_vec() }
    }
}

/// Applies a rule that concerns a vehicle and its point to each of `rows`.
#[inline(always)]
fn for_each_prefetched(
    rows: &[usize],
    factory: &mut Factory,
    fleet: &mut Vehicles,
    rule: impl Fn(&mut Factory, &mut Vehicles, usize),
) {
    for (index, &row) in rows.iter().enumerate() {
        rows.get(index + ROWS_AHEAD).inspect(|&&far| fleet.prefetch(far));
        if let Some(&near) = rows.get(index + ROWS_AHEAD / 2) {
            let point = fleet.at(near).trip.point as usize;
            prefetch_all_of(&factory.posts, point);
            prefetch_all_of(&factory.routes.layout.points, point);
        }
        rule(factory, fleet, row);
    }
}
