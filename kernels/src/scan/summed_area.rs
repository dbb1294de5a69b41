//! Count what a window holds from four corners of a table, whatever its size.

use rayon::prelude::*;
use swarmbench_engine::Grid;

use super::{BYTE_SPLIT, Layers, window};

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
    let stride = width + 1;
    let job_rows = BYTE_SPLIT.rows(height, width);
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
        let top = &corners[rows.start * stride..];
        let bottom = &corners[rows.end * stride..];
        mark_row(&top[..stride], &bottom[..stride], radius, row);
        for ((chunk, &charted), &water) in row.iter_mut().zip(layers.charted.row(y)).zip(layers.water.row(y))
        {
            *chunk &= charted & !water;
        }
    });
}

/// Marks the chunks whose window, between the corners `top` and `bottom`, holds both kinds of chunk.
fn mark_row(top: &[u64], bottom: &[u64], radius: usize, row: &mut [bool]) {
    let width = row.len();
    let holds_both = |counts: u64| (counts as u32 != 0) & ((counts >> 32) as u32 != 0);
    // The windows of the chunks from `start` to `end` need no clipping.
    let start = radius.min(width);
    let end = start.max(width - start);
    for x in (0..start).chain(end..width) {
        let columns = window(x, radius, width);
        row[x] = holds_both(
            (bottom[columns.end] - top[columns.end]) - (bottom[columns.start] - top[columns.start]),
        );
    }
    let to_edge = bottom.iter().zip(top).map(|(bottom, top)| bottom - top);
    for ((chunk, left), right) in
        row[start..end].iter_mut().zip(to_edge.clone()).zip(to_edge.skip(2 * start + 1))
    {
        *chunk = holds_both(right - left);
    }
}
