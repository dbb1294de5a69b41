//! Count what a window holds from four corners of a table, whatever its size.

use rayon::prelude::*;
use swarmbench_engine::Grid;

use super::{JOB_BYTES, Layers, window};
use crate::jobs;

/// Working memory for [`summed_area`]: 8 bytes a chunk. Keep it between passes.
#[derive(Debug, Default)]
pub struct SummedAreas {
    /// For each corner between chunks, the uncharted chunks above and left of it in the low half,
    /// and the charted, polluted ones in the high half. One addition serves both counts.
    corners: Vec<u64>,
}

/// Marks the frontier from a summed-area table.
///
/// # Panics
///
/// If the four grids differ in size, or have 2³² chunks or more.
pub fn summed_area(
    layers: Layers<'_, Grid<bool>>,
    radius: usize,
    frontier: &mut Grid<bool>,
    scratch: &mut SummedAreas,
) {
    let (width, height) = layers.size(frontier, |grid| (grid.width(), grid.height()));
    assert!(u32::try_from(width * height).is_ok(), "the counts would overflow");
    if width == 0 {
        return;
    }
    let (stride, job_rows) = (width + 1, jobs::length(height, width, JOB_BYTES));
    let corners = &mut scratch.corners;
    corners.resize(stride * (height + 1), 0);
    corners[..stride].fill(0);
    corners[stride..].par_chunks_mut(stride).with_min_len(job_rows).enumerate().for_each(|(y, row)| {
        row[0] = 0;
        let mut sum = 0;
        for ((corner, &charted), &polluted) in
            row[1..].iter_mut().zip(layers.charted.row(y)).zip(layers.polluted.row(y))
        {
            sum += u64::from(!charted) | u64::from(charted & polluted) << 32;
            *corner = sum;
        }
    });
    for y in 1..height {
        let (above, row) = corners[y * stride..][..2 * stride].split_at_mut(stride);
        row.iter_mut().zip(above).for_each(|(corner, above)| *corner += *above);
    }

    frontier.cells_mut().par_chunks_mut(width).with_min_len(job_rows).enumerate().for_each(|(y, row)| {
        let rows = window(y, radius, height);
        let (top, bottom) = (&corners[rows.start * stride..], &corners[rows.end * stride..]);
        for (x, chunk) in row.iter_mut().enumerate() {
            let columns = window(x, radius, width);
            let counts =
                (bottom[columns.end] - top[columns.end]) - (bottom[columns.start] - top[columns.start]);
            *chunk = layers.can_be_visited(x, y) && counts as u32 != 0 && counts >> 32 != 0;
        }
    });
}
