//! One job's rows: moving them all, and listing the few that have something to decide.

use swarmbench_engine::vectorised;

use super::{BATCH_ROWS, fleet::Vehicles, grids::Grids};
use crate::carts::{
    factory::Factory,
    geometry::{Position, Step},
    rules::{
        look::{self, Verdict},
        points,
    },
    vehicle::{Log, Timer, Trip},
};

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
        self.near_points.clear();
        self.near_points.extend(self.due.iter().filter(|&&row| points::is_near(&trip[usize::from(row)])));
    }

    pub(super) fn near_points(&self) -> impl Iterator<Item = usize> {
        self.near_points.iter().map(|&row| row.into())
    }

    pub(super) fn look(&mut self, factory: &Factory, fleet: &Vehicles, grids: &Grids, first: usize) {
        let timer = &fleet.table.columns().timer[first..];
        self.due.retain(|&row| timer[usize::from(row)].is_due());
        self.verdicts.clear();
        for &row in &self.due {
            self.verdicts.push(look::decide(factory, fleet, grids, first + usize::from(row)));
        }
        self.asked = self.verdicts.iter().map(|verdict| u32::from(verdict.has_asked)).sum();
    }

    pub(super) fn carry_out(&self, timer: &mut [Timer], trip: &mut [Trip], log: &mut [Log]) {
        for (row, verdict) in self.due.iter().map(|&row| usize::from(row)).zip(&self.verdicts) {
            verdict.carry_out(&mut timer[row], &mut trip[row], &mut log[row]);
        }
    }
}
