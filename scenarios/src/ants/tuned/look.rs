//! Copies what a batch of ants sees out of the grids and into columns, for vectors to decide on.
//!
//! The loads are scalar. Gather instructions were slower, since a prefetch cannot be slipped
//! between their lanes.

use std::ops::Range;

use swarmbench_engine::{prefetch, prefetch_far};

use super::{ColumnsMut, Sight, batches::BATCH};
use crate::ants::Ground;

pub(super) struct Views {
    /// For each heading, the chemical on the tile that way.
    pub(super) chemical: [[u16; BATCH]; 4],
    /// 1 where there is food in view.
    pub(super) sees_food: [u16; BATCH],
    /// The index of the tile north of each ant, in this batch and in the next.
    north: [[u32; BATCH]; 2],
    sight_words: [u32; BATCH],
}

impl Views {
    pub(super) const fn new() -> Self {
        Self {
            chemical: [[0; BATCH]; 4],
            sees_food: [0; BATCH],
            north: [[0; BATCH]; 2],
            sight_words: [0; BATCH],
        }
    }

    /// Makes `rows` the next batch, and the one that was next the current one.
    #[inline(always)]
    pub(super) fn advance(&mut self, ants: &ColumnsMut, rows: Range<usize>, width: u32) {
        self.north[0] = self.north[1];
        let ants = ants.x[rows.clone()].iter().zip(&ants.y[rows.clone()]).zip(&ants.mind[rows]);
        for (north, ((&x, &y), mind)) in self.north[1].iter_mut().zip(ants) {
            // An ant that has no use for a view is shown the first tile, which is always in cache.
            let is_searching = !(mind.is_carrying() | mind.is_underground());
            *north = if is_searching { (u32::from(y) - 1) * width + u32::from(x) } else { 0 };
        }
    }

    /// Fills in the views of the current batch of `count`. Past its last ant they mean nothing.
    #[inline(always)]
    pub(super) fn look(&mut self, ground: &Ground, sight: &Sight, count: usize) {
        let width = ground.chemical.width();
        self.load(ground.chemical.cells(), &sight.bits, width, count);
        for ((sees_food, word), north) in self.sees_food.iter_mut().zip(&self.sight_words).zip(&self.north[0])
        {
            *sees_food = (word >> ((north + width as u32) % 32) & 1) as u16;
        }
    }

    /// Not inlined, so that its five pointers stay in registers.
    #[inline(never)]
    fn load(&mut self, cells: &[u16], sight: &[u32], width: usize, count: usize) {
        // Slices of one length need one bounds check between them.
        let shifted = |by: usize| &cells[by..][..cells.len() - 2 * width];
        let beside = [shifted(0), shifted(width + 1), shifted(2 * width), shifted(width - 1)];
        for ant in 0..count.min(BATCH) {
            let (index, next) = (self.north[0][ant] as usize, self.north[1][ant] as usize);
            beside[..3].iter().for_each(|cells| prefetch_far(cells, next));
            prefetch(sight, (next + width) / 32);
            for (chemical, cells) in self.chemical.iter_mut().zip(beside) {
                chemical[ant] = cells[index];
            }
            self.sight_words[ant] = sight[(index + width) / 32];
        }
    }
}
