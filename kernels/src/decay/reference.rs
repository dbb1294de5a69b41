//! The definition, cell by cell.

use rayon::prelude::*;

use super::{JOB_CELLS, Rule};
use crate::jobs;

/// Decays every cell in a plain loop.
pub fn reference(field: &mut [u16], rule: Rule) {
    field.par_chunks_mut(jobs::length(field.len(), 1, JOB_CELLS)).for_each(|cells| {
        for cell in cells {
            *cell = rule.apply(*cell);
        }
    });
}
