//! Three vector instructions for a register of cells: multiply-high, subtract, saturating subtract.

use std::hint::black_box;

use rayon::prelude::*;
use swarmbench_engine::{job, prefetch, vectorised};

use super::{Rule, SPLIT};

/// Decays every cell with the widest vectors that the processor has.
pub fn vectors(field: &mut [u16], rule: Rule) {
    field.par_chunks_mut(SPLIT.length(field.len())).for_each(|cells| {
        job(|| {
            vectorised(
                #[inline(always)]
                || Lanes::new(rule).decay(cells),
            );
        });
    });
}

/// The cells decayed by one turn of the outer loop. Their rates take eight cache lines.
const BLOCK: usize = 256;

/// The hardware stops prefetching at the end of each page. A page ahead covers the gap.
const CELLS_AHEAD: usize = 2048;

/// A [`Rule`] with its rate repeated for each cell of a block.
///
/// Given one rate, LLVM widens it to 32 bits ahead of the loop and then no longer sees a 16-bit
/// multiply-high inside it, intrinsic or not. A rate that is loaded for each cell keeps the whole
/// pattern in the loop, and the load folds into the multiply.
#[repr(C, align(64))]
pub(super) struct Lanes {
    rates: [u16; BLOCK],
    amount: u16,
}

impl Lanes {
    #[inline(always)]
    pub(super) fn new(rule: Rule) -> Self {
        Self { rates: [rule.rate; BLOCK], amount: rule.amount }
    }

    /// Decays a long run of cells.
    #[inline(always)]
    pub(super) fn decay(&self, cells: &mut [u16]) {
        // A vector that straddles two cache lines costs two loads and two stores.
        let (head, cells) = cells.split_at_mut(cells.as_ptr().align_offset(64).min(cells.len()));
        let (blocks, rest) = cells.as_chunks_mut::<BLOCK>();
        self.decay_block(head);
        for block in blocks {
            (0..BLOCK).step_by(32).for_each(|cell| prefetch(block, CELLS_AHEAD + cell));
            self.decay_block(block);
        }
        self.decay_block(rest);
    }

    /// Decays a run that is too short to gain from alignment or prefetching.
    #[inline(always)]
    pub(super) fn decay_cached(&self, cells: &mut [u16]) {
        let (blocks, rest) = cells.as_chunks_mut::<BLOCK>();
        for block in blocks {
            self.decay_block(block);
        }
        self.decay_block(rest);
    }

    #[inline(always)]
    pub(super) fn rule(&self) -> Rule {
        Rule::new(self.rates[0], self.amount)
    }

    /// Decays up to [`BLOCK`] cells.
    #[inline(always)]
    pub(super) fn decay_block(&self, cells: &mut [u16]) {
        let amount = self.amount;
        for (cell, &rate) in cells.iter_mut().zip(black_box(&self.rates)) {
            *cell = Rule::new(rate, amount).apply(*cell);
        }
    }
}
