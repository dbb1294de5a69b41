//! The definition: each chunk looks at its neighbours in the old map.

use rayon::prelude::*;

use super::{JOB_CHUNKS, Rule};
use crate::jobs;

/// Writes to `result` what `pollution`, a map `width` chunks wide, becomes.
///
/// # Panics
///
/// If `pollution` is not whole rows of `width`, or `result` has another length.
pub fn reference(pollution: &[u32], width: usize, rule: Rule, result: &mut [u32]) {
    let height = jobs::height(pollution.len(), width);
    assert_eq!(pollution.len(), result.len(), "the result does not match the map");
    let rows = result.par_chunks_mut(width.max(1)).with_min_len(jobs::length(height, width, JOB_CHUNKS));
    rows.enumerate().for_each(|(y, row)| {
        for (x, chunk) in row.iter_mut().enumerate() {
            let here = y * width + x;
            let gift = u64::from(rule.gift(pollution[here]));
            let mut sum = u64::from(pollution[here]);
            let mut trade = |neighbour: usize| sum = sum - gift + u64::from(rule.gift(pollution[neighbour]));
            if x > 0 {
                trade(here - 1);
            }
            if x + 1 < width {
                trade(here + 1);
            }
            if y > 0 {
                trade(here - width);
            }
            if y + 1 < height {
                trade(here + width);
            }
            *chunk = u32::try_from(sum).unwrap_or(u32::MAX).saturating_sub(rule.absorb);
        }
    });
}
