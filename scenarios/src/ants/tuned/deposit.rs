//! The phase `deposit`, without a lock or an atomic: each job owns some rows of the field, goes
//! through every ant that can have reached them, and passes over those that stand elsewhere.

use std::ops::Range;

use rayon::prelude::*;
use swarmbench_engine::{Phase, prefetch_far, vectorised};

use super::{
    Columns, Order,
    batches::{self, BATCH},
};
use crate::ants::{Ground, parameters::Parameters};

/// The fewest ants worth waking a worker for.
const JOB_ANTS: usize = 8192;

/// Two jobs both read the ants within about 32 rows of their seam, so threads get more jobs than
/// one each, for balance, only where each still has this many rows.
const BALANCED_JOB_ROWS: usize = 1024;

pub(super) fn deposit(ants: Columns, ground: &mut Ground, order: &Order, phase: Phase) {
    let (width, height, parameters) = (ground.chemical.width(), ground.chemical.height(), ground.parameters);
    let threads = rayon::current_num_threads().min(ants.id.len() / JOB_ANTS).max(1);
    let jobs_each = if threads == 1 { 1 } else { (height / (threads * BALANCED_JOB_ROWS)).max(1) };
    let job_rows = height.div_ceil(threads * jobs_each);
    // Each tile has one owner, and a capped sum is the same in any order.
    ground.chemical.cells_mut().par_chunks_mut(job_rows * width).enumerate().for_each(|(job, cells)| {
        let rows = job * job_rows..(job + 1) * job_rows;
        let job = Job { ants, width: width as u32, first_cell: (rows.start * width) as u32, parameters };
        phase.job(|| {
            vectorised(
                #[inline(always)]
                || job.run(order.ants_near(rows), cells),
            );
        });
    });
}

#[derive(Clone, Copy)]
struct Job<'a> {
    ants: Columns<'a>,
    width: u32,
    first_cell: u32,
    parameters: Parameters,
}

impl Job<'_> {
    #[inline(always)]
    fn run(self, near: Range<usize>, cells: &mut [u16]) {
        let (mut next_places, mut outputs) = ([0; BATCH], [0; BATCH]);
        self.locate(batches::at(near.start, near.end), &mut next_places);
        for (rows, next) in batches::with_next(near) {
            let places = next_places;
            self.locate(next, &mut next_places);
            for (output, &mind) in outputs.iter_mut().zip(&self.ants.mind[rows.clone()]) {
                *output = self.parameters.output(mind);
            }
            add(cells, &places, &outputs[..rows.len()], &next_places, self.parameters);
        }
    }

    /// Where each ant is among the job's cells. One that stands above them wraps past their end.
    #[inline(always)]
    fn locate(self, rows: Range<usize>, places: &mut [u32; BATCH]) {
        for ((place, &x), &y) in places.iter_mut().zip(&self.ants.x[rows.clone()]).zip(&self.ants.y[rows]) {
            *place = (u32::from(y) * self.width + u32::from(x)).wrapping_sub(self.first_cell);
        }
    }
}

/// Not inlined, so that its pointers stay in registers.
#[inline(never)]
fn add(
    cells: &mut [u16],
    places: &[u32; BATCH],
    outputs: &[u16],
    next: &[u32; BATCH],
    parameters: Parameters,
) {
    for ((&place, &output), &next) in places.iter().zip(outputs).zip(next) {
        prefetch_far(cells, next as usize);
        if let Some(cell) = cells.get_mut(place as usize) {
            *cell = parameters.with_deposit(*cell, output);
        }
    }
}
