//! The definition: each chunk looks at its neighbours in the old map.

use rayon::prelude::*;
use swarmbench_engine::job;

use super::{Rule, SPLIT};
use crate::rows;

/// Writes to `result` what `pollution`, a map `width` chunks wide, becomes.
///
/// # Panics
///
/// If `pollution` is not whole rows of `width`, or `result` has another length.
pub fn reference(pollution: &[u32], width: usize, rule: Rule, result: &mut [u32]) {
    let height = rows::height(pollution.len(), width);
    assert_eq!(pollution.len(), result.len(), "the result does not match the map");
    let rows = result.par_chunks_mut(width.max(1)).with_min_len(SPLIT.rows(height, width));
    rows.enumerate().for_each(|(y, row)| {
        job(|| {
            for (x, chunk) in row.iter_mut().enumerate() {
                let here = y * width + x;
                let outflow = u64::from(rule.outflow(pollution[here]));
                let mut sum = u64::from(pollution[here]);
                let mut exchange =
                    |neighbour: usize| sum = sum - outflow + u64::from(rule.outflow(pollution[neighbour]));
                if x > 0 {
                    exchange(here - 1);
                }
                if x + 1 < width {
                    exchange(here + 1);
                }
                if y > 0 {
                    exchange(here - width);
                }
                if y + 1 < height {
                    exchange(here + width);
                }
                *chunk = u32::try_from(sum).unwrap_or(u32::MAX).saturating_sub(rule.absorb);
            }
        })
    });
}
