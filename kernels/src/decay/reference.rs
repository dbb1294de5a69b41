//! The definition, cell by cell.

use rayon::prelude::*;
use swarmbench_engine::job;

use super::{Rule, SPLIT};

/// Decays every cell in a plain loop.
pub fn reference(field: &mut [u16], rule: Rule) {
    field.par_chunks_mut(SPLIT.length(field.len())).for_each(|cells| {
        job(|| cells.iter_mut().for_each(|cell| *cell = rule.apply(*cell)));
    });
}
