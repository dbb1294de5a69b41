//! A byte of flags a chunk, ORed over the window's rows and then over its columns.

use rayon::prelude::*;
use swarmbench_engine::{Grid, PerJob, job};

use super::{BYTE_SPLIT, Layers, SummedAreas, summed_area, window};

/// From about this radius on, a summed-area table is the faster.
const LEAST_SUMMED_RADIUS: usize = 32;

const UNCHARTED: u8 = 1;
const CLOUD: u8 = 2;

/// Working memory for [`typical`]: a byte a chunk, or 8 at a large radius. Keep it between passes.
#[derive(Debug, Default)]
pub struct TypicalScratch {
    flags: Vec<u8>,
    /// For each job, one row ORed down the window, and the same ORed across it.
    rows: PerJob<[Vec<u8>; 2]>,
    table: SummedAreas,
}

/// Marks the frontier with plain loops over bytes. At a large radius it calls [`summed_area`].
///
/// # Panics
///
/// As [`summed_area`].
pub fn typical(
    layers: Layers<'_, Grid<bool>>,
    radius: usize,
    frontier: &mut Grid<bool>,
    scratch: &mut TypicalScratch,
) {
    let (width, height) = layers.size(frontier, |grid| (grid.width(), grid.height()));
    let TypicalScratch { flags, rows, table } = scratch;
    if radius >= LEAST_SUMMED_RADIUS || width == 0 {
        return summed_area(layers, radius, frontier, table);
    }
    let job_rows = BYTE_SPLIT.rows(height, width);
    let length = job_rows * width;
    flags.resize(width * height, 0);
    let sources = layers.charted.cells().par_chunks(length).zip(layers.polluted.cells().par_chunks(length));
    flags.par_chunks_mut(length).zip(sources).for_each(|(flags, (charted, polluted))| {
        job(|| {
            for ((flags, &charted), &polluted) in flags.iter_mut().zip(charted).zip(polluted) {
                *flags = u8::from(!charted) * UNCHARTED + u8::from(charted & polluted) * CLOUD;
            }
        });
    });

    rows.resize_with(height.div_ceil(job_rows), Default::default);
    let jobs = frontier.cells_mut().par_chunks_mut(length).zip(rows.par_iter_mut());
    jobs.enumerate().for_each(|(band, (frontier, [down, across]))| {
        job(|| {
            down.resize(width + 2 * radius, 0);
            across.resize(width, 0);
            for (y, row) in (band * job_rows..).zip(frontier.chunks_mut(width)) {
                down.fill(0);
                for y in window(y, radius, height) {
                    or_into(&mut down[radius..][..width], &flags[y * width..]);
                }
                across.copy_from_slice(&down[..width]);
                for shift in 1..=2 * radius {
                    or_into(across, &down[shift..]);
                }
                let ground = layers.charted.row(y).iter().zip(layers.water.row(y));
                for ((chunk, &seen), (&charted, &water)) in row.iter_mut().zip(&*across).zip(ground) {
                    *chunk = charted & !water & (seen == UNCHARTED | CLOUD);
                }
            }
        });
    });
}

fn or_into(row: &mut [u8], flags: &[u8]) {
    for (seen, flags) in row.iter_mut().zip(flags) {
        *seen |= flags;
    }
}
