//! The definition: look through each window until both kinds of chunk are found.

use rayon::prelude::*;
use swarmbench_engine::Grid;

use super::{JOB_BYTES, Layers, window};
use crate::jobs;

/// Marks the frontier by searching each chunk's window. The cost grows with the radius squared.
///
/// # Panics
///
/// If the four grids differ in size.
pub fn reference(layers: Layers<'_, Grid<bool>>, radius: usize, frontier: &mut Grid<bool>) {
    let (width, height) = layers.size(frontier, |grid| (grid.width(), grid.height()));
    let sees_both = |x: usize, y: usize| {
        let (mut unknown, mut cloud) = (false, false);
        window(y, radius, height).any(|y| {
            let (charted, polluted) = (layers.charted.row(y), layers.polluted.row(y));
            window(x, radius, width).any(|x| {
                unknown |= !charted[x];
                cloud |= charted[x] && polluted[x];
                unknown && cloud
            })
        })
    };
    let rows = frontier.cells_mut().par_chunks_mut(width.max(1));
    rows.with_min_len(jobs::length(height, width, JOB_BYTES)).enumerate().for_each(|(y, row)| {
        for (x, chunk) in row.iter_mut().enumerate() {
            *chunk = layers.can_be_visited(x, y) && sees_both(x, y);
        }
    });
}
