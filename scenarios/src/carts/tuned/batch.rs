//! One job's rows: moving them all, and listing the few that have something to decide.

use swarmbench_engine::{prefetch, vectorised};

use super::{
    BATCH_ROWS,
    fleet::{Vehicles, prefetch_all_of},
    grids::Grids,
};
use crate::carts::{
    factory::Factory,
    geometry::{Position, Step},
    parameters::Policy,
    rules::{
        look::{self, Verdict},
        points,
    },
    vehicle::{Columns, Log, Timer, Trip},
};

/// The vehicles that look together. What is prefetched for them fits in L1.
const GROUP_ROWS: usize = 32;

const _: () = assert!(BATCH_ROWS <= 1 << u16::BITS);

/// Rows count from the batch's first. Each list has room for them all, so a tick never allocates.
#[derive(Debug)]
pub(super) struct Batch {
    due: Vec<u16>,
    /// Those of `due` that a point or a lease may concern.
    near_points: Vec<u16>,
    /// After [`Self::look`], one for each of `due`.
    verdicts: Vec<Verdict>,
    pub(super) moved: u32,
    pub(super) asked: u32,
}

impl Batch {
    pub(super) fn new(rows: usize) -> Self {
        let (due, near_points) = (Vec::with_capacity(rows), Vec::with_capacity(rows));
        Self { due, near_points, verdicts: Vec::with_capacity(rows), moved: 0, asked: 0 }
    }

    pub(super) fn advance(
        &mut self,
        position: &mut [Position],
        step: &[Step],
        timer: &mut [Timer],
        trip: &[Trip],
    ) {
        vectorised(
            #[inline(always)]
            || {
                for ((position, &step), timer) in position.iter_mut().zip(step).zip(&*timer) {
                    *position = position.after(step, (timer.steps() > 0).into());
                }
                self.moved = timer.iter().map(|timer| u32::from(timer.steps() > 0)).sum();
                timer.iter_mut().for_each(Timer::count_down);
                self.due.clear();
                for (first, timers) in (0..).step_by(64).zip(timer.chunks(64)) {
                    let mut due =
                        timers.iter().rev().fold(0, |due, timer| due << 1 | u64::from(timer.is_due()));
                    while due != 0 {
                        self.due.push(first + due.trailing_zeros() as u16);
                        due &= due - 1;
                    }
                }
            },
        );
        // Without a branch, so that the cache misses overlap.
        self.near_points.resize(self.due.len(), 0);
        let mut count = 0;
        for &row in &self.due {
            self.near_points[count] = row;
            count += usize::from(points::is_near(&trip[usize::from(row)]));
        }
        self.near_points.truncate(count);
    }

    pub(super) fn near_points(&self) -> impl Iterator<Item = usize> {
        self.near_points.iter().map(|&row| row.into())
    }

    /// Reaches a verdict on each vehicle that is still due.
    ///
    /// One look is a chain of five cache misses. Taking a group through each link in turn lets the
    /// misses of that link overlap.
    #[inline(always)]
    pub(super) fn look(&mut self, factory: &Factory, fleet: &Vehicles, grids: &Grids, first: usize) {
        let Columns { position, step, timer, log, .. } = fleet.table.columns();
        self.due.retain(|&row| timer[first + usize::from(row)].is_due());
        self.verdicts.clear();
        self.asked = 0;
        // Where most rows are due, the processor's own prefetching keeps up.
        let is_sparse = self.due.len() < BATCH_ROWS / 2;
        for group in self.due.chunks(GROUP_ROWS) {
            let rows = || group.iter().map(|&row| first + usize::from(row));
            if is_sparse {
                rows().for_each(|row| fleet.prefetch(row));
            }
            if factory.parameters.policy == Policy::FollowLeader {
                for log in rows().map(|row| &log[row]) {
                    prefetch_all_of(&factory.routes.lanes, log.lane());
                    log.leader.inspect(|leader| fleet.prefetch(leader.vehicle as usize));
                }
            }
            let done = self.verdicts.len();
            self.verdicts.extend(rows().map(|row| look::plan(factory, fleet, row)));
            let verdicts = &mut self.verdicts[done..];
            let askers = || rows().zip(&*verdicts).filter(|(_, verdict)| verdict.asks).map(|(row, _)| row);
            if is_sparse {
                askers().for_each(|row| prefetch(step, row));
                grids.vehicles.prefetch(first, askers().map(|row| position[row].rough()));
            }
            for (row, verdict) in rows().zip(verdicts).filter(|(_, verdict)| verdict.asks) {
                look::probe(factory, fleet, grids, row, verdict);
                self.asked += 1;
            }
        }
    }

    pub(super) fn carry_out(&self, timer: &mut [Timer], trip: &mut [Trip], log: &mut [Log]) {
        self.due.iter().for_each(|&row| prefetch(trip, row.into()));
        for (row, verdict) in self.due.iter().map(|&row| usize::from(row)).zip(&self.verdicts) {
            verdict.carry_out(&mut timer[row], &mut trip[row], &mut log[row]);
        }
    }
}
