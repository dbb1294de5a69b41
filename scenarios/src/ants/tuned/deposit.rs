//! The phase `deposit`, without a lock or an atomic: each job owns some rows of the field, goes
//! through every ant that can have reached them, and passes over those that stand elsewhere.

use rayon::prelude::*;
use swarmbench_engine::{Phase, prefetch, vectorised};

use super::{Columns, Order};
use crate::ants::Ground;

const BATCH: usize = 256;
const JOB_ANTS: usize = 8192;

pub(super) fn deposit(ants: Columns, ground: &mut Ground, order: &Order, phase: Phase) {
    let (width, parameters) = (ground.chemical.width(), ground.parameters);
    let jobs = (ants.id.len() / JOB_ANTS).clamp(1, rayon::current_num_threads());
    let job_rows = ground.chemical.height().div_ceil(jobs);
    ground.chemical.cells_mut().par_chunks_mut(job_rows * width).enumerate().for_each(|(job, cells)| {
        let near = order.ants_near(job * job_rows..(job + 1) * job_rows);
        let base = (job * job_rows * width) as u32;
        phase.job(|| {
            vectorised(
                #[inline(always)]
                || {
                    let (mut index, mut output) = ([0_u32; BATCH], [0_u16; BATCH]);
                    for first in near.clone().step_by(BATCH) {
                        let rows = first..(first + BATCH).min(near.end);
                        for ((index, &x), &y) in
                            index.iter_mut().zip(&ants.x[rows.clone()]).zip(&ants.y[rows.clone()])
                        {
                            *index = (u32::from(y) * width as u32 + u32::from(x)).wrapping_sub(base);
                        }
                        for (output, &mind) in output.iter_mut().zip(&ants.mind[rows.clone()]) {
                            *output = if mind.is_underground() { 0 } else { parameters.output(mind) };
                        }
                        for (&index, &output) in index.iter().zip(&output).take(rows.len()) {
                            prefetch(cells, index as usize + 16 * width);
                            if let Some(cell) = cells.get_mut(index as usize) {
                                *cell = parameters.with_deposit(*cell, output);
                            }
                        }
                    }
                },
            )
        });
    });
}
