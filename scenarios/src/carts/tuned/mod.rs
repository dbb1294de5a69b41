//! Columns in spatial order, a neighbour grid that is seldom rebuilt, and rayon.

mod batch;
mod fleet;
mod grids;

use rayon::prelude::*;
use swarmbench_engine::Phases;

pub(super) use self::grids::REBUILD_TICKS;
use self::{batch::Batch, fleet::Vehicles, grids::Grids};
use super::{
    Carts,
    factory::Factory,
    rules::{self, leases, points},
    vehicle::{ColumnsMut, Fleet},
};
use crate::scenario::Stepper;

/// The rows of one job: some tens of microseconds of work.
const BATCH_ROWS: usize = 1 << 12;

/// The way to advance [`Carts`] that we would ship.
#[derive(Debug)]
pub struct Tuned {
    factory: Factory,
    fleet: Vehicles,
    grids: Grids,
    batches: Vec<Batch>,
}

impl Stepper<Carts> for Tuned {
    fn load(Carts { mut factory, vehicles }: Carts) -> Self {
        let (mut fleet, mut grids) = (Vehicles::default(), Grids::default());
        factory.things.reserve(factory.most_things());
        fleet.load(&vehicles, factory.routes.layout.starts.len());
        grids.load(&factory, &fleet);
        let batches = vehicles.chunks(BATCH_ROWS).map(|rows| Batch::new(rows.len())).collect();
        Self { factory, fleet, grids, batches }
    }

    fn tick(&mut self, phases: Phases) {
        let Self { factory, fleet, grids, batches } = self;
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
        let near_points = || {
            let firsts = (0..).step_by(BATCH_ROWS);
            firsts.zip(&*batches).flat_map(|(first, batch)| batch.near_points().map(move |row| first + row))
        };
        phases.run("points", |_| near_points().for_each(|row| points::visit(factory, fleet.at_mut(row))));
        phases.run("leases", |_| {
            near_points().for_each(|row| leases::apply(factory, fleet.at(row)));
            near_points().for_each(|row| leases::wait_if_refused(factory, fleet.at_mut(row)));
        });
        phases.run("index", |_| grids.follow(fleet));
        phases.run("look", |phase| {
            // Nothing is written until all have looked, and then each writes only its own row.
            batches.par_iter_mut().enumerate().for_each(|(index, batch)| {
                phase.job(|| batch.look(factory, fleet, grids, index * BATCH_ROWS));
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
