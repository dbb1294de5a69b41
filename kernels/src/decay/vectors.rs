//! Three vector instructions for a register of cells: multiply-high, subtract, saturating subtract.

use std::hint::black_box;

use rayon::prelude::*;
use swarmbench_engine::vectorised;

use super::{JOB_CELLS, Rule, TILE};
use crate::jobs;

/// Decays every cell with the widest vectors that the processor has.
pub fn vectors(field: &mut [u16], rule: Rule) {
    field.par_chunks_mut(jobs::length(field.len(), 1, JOB_CELLS)).for_each(|cells| {
        vectorised(
            #[inline(always)]
            || Lanes::new(rule).decay(cells),
        );
    });
}

/// A [`Rule`] with its rate repeated for each cell of a tile's row.
pub(super) struct Lanes {
    rates: [u16; TILE],
    amount: u16,
}

impl Lanes {
    #[inline(always)]
    pub(super) fn new(rule: Rule) -> Self {
        Self { rates: [rule.rate; TILE], amount: rule.amount }
    }

    #[inline(always)]
    pub(super) fn decay(&self, cells: &mut [u16]) {
        let (blocks, rest) = cells.as_chunks_mut::<TILE>();
        for block in blocks {
            // Given a rate that is the same on every turn, LLVM widens it to 32 bits ahead of the
            // loop and then no longer sees a 16-bit multiply-high inside it, intrinsic or not.
            // Hiding the rates keeps the load, and so the whole pattern, in the loop.
            let rates = *black_box(&self.rates);
            for (cell, rate) in block.iter_mut().zip(rates) {
                *cell = Rule::new(rate, self.amount).apply(*cell);
            }
        }
        for cell in rest {
            *cell = Rule::new(self.rates[0], self.amount).apply(*cell);
        }
    }
}
