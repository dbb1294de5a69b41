//! Two maps, a row at a time, with the edges kept out of the inner loop.

use std::mem;

use rayon::prelude::*;
use swarmbench_engine::{PerJob, job};

use super::{LEAST_BAND_ROWS, Rule, SPLIT};
use crate::rows;

/// Working memory for [`typical`]: what three rows give, for each job. Keep it between passes.
#[derive(Debug, Default)]
pub struct TypicalScratch {
    outflows: PerJob<[Vec<u32>; 3]>,
}

/// Writes to `result` what `pollution`, a map `width` chunks wide, becomes.
///
/// # Panics
///
/// If `pollution` is not whole rows of `width`, or `result` has another length.
pub fn typical(
    pollution: &[u32],
    width: usize,
    rule: Rule,
    result: &mut [u32],
    scratch: &mut TypicalScratch,
) {
    let height = rows::height(pollution.len(), width);
    assert_eq!(pollution.len(), result.len(), "the result does not match the map");
    if height == 0 {
        return;
    }
    // A neighbour off the map gives back what it gets, so it has the outflow of the chunk at the edge.
    let find_outflows = |y: usize, outflows: &mut Vec<u32>| {
        let row = &pollution[y.min(height - 1) * width..][..width];
        outflows.clear();
        outflows.reserve_exact(width + 2);
        outflows.push(rule.outflow(row[0]));
        outflows.extend(row.iter().map(|&held| rule.outflow(held)));
        outflows.push(outflows[width]);
    };
    let job_rows = SPLIT.rows(height, width).max(LEAST_BAND_ROWS);
    scratch.outflows.resize_with(height.div_ceil(job_rows), Default::default);
    let jobs = result.par_chunks_mut(job_rows * width).zip(scratch.outflows.par_iter_mut());
    jobs.enumerate().for_each(|(band, (rows, [above, level, below]))| {
        job(|| {
            let top = band * job_rows;
            find_outflows(top.saturating_sub(1), above);
            find_outflows(top, level);
            for (y, row) in (top..).zip(rows.chunks_mut(width)) {
                find_outflows(y + 1, below);
                spread_row(&pollution[y * width..][..width], [above, level, below], rule.absorb, row);
                mem::swap(above, level);
                mem::swap(level, below);
            }
        });
    });
}

fn spread_row(held: &[u32], outflows: [&[u32]; 3], absorb: u32, result: &mut [u32]) {
    let width = held.len();
    let [above, own, below] = outflows.map(|row| &row[1..][..width]);
    let left = &outflows[1][..width];
    let right = &outflows[1][2..][..width];
    let result = &mut result[..width];
    for x in 0..width {
        let received = above[x] + below[x] + left[x] + right[x];
        result[x] = (held[x] - 4 * own[x]).saturating_add(received).saturating_sub(absorb);
    }
}
