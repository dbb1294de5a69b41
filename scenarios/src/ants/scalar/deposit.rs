//! The phase `deposit`: each job owns some rows of the field, and passes over the ants that stand elsewhere.

use std::ops::Range;

use rayon::prelude::*;
use swarmbench_engine::{Phase, Split};

use super::order::Order;
use crate::ants::{ant::Ant, ground::Ground};

/// The fewest ants worth waking a worker for. Two jobs both read the ants near their seam.
const DEPOSIT: Split = Split::at_least(8192).per_thread(1);

/// Leaves the output of all ants, of which `ants` gives any run of rows.
pub(super) fn deposit<I: Iterator<Item = Ant>>(
    ants: impl Fn(Range<usize>) -> I + Sync,
    ground: &mut Ground,
    order: &Order,
    phase: Phase,
) {
    let Ground { parameters, tick, layout, .. } = *ground;
    let ants = &ants;
    let width = layout.width();
    let job_rows = layout.height().div_ceil(DEPOSIT.count(layout.ants));
    // Each tile has one owner, and a capped sum is the same in any order.
    ground.chemical.cells_mut().par_chunks_mut(job_rows * width).enumerate().for_each(|(job, cells)| {
        phase.job(move || {
            let first_row = job * job_rows;
            for ant in ants(order.ants_near(first_row..first_row + job_rows, tick)) {
                let index = usize::from(ant.tile.y) * width + usize::from(ant.tile.x);
                if let Some(cell) = cells.get_mut(index.wrapping_sub(first_row * width)) {
                    *cell = parameters.with_deposit(*cell, parameters.output(ant.mind));
                }
            }
        });
    });
}
