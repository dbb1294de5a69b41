//! Square windows over layers of bits, a word at a time.

use std::ops::Range;

use swarmbench_engine::{BitGrid, ones};

/// The bits within some radius of one bit, across and down, clipped at the edge of a square layer.
#[derive(Clone, Debug)]
pub(super) struct Window {
    pub(super) columns: Range<usize>,
    pub(super) rows: Range<usize>,
}

impl Window {
    #[inline]
    pub(super) fn around((x, y): (usize, usize), radius: usize, side: usize) -> Self {
        let span = |centre: usize| centre.saturating_sub(radius)..side.min(centre + radius + 1);
        Self { columns: span(x), rows: span(y) }
    }

    pub(super) fn places(self) -> impl Iterator<Item = (usize, usize)> {
        self.rows.flat_map(move |y| self.columns.clone().map(move |x| (x, y)))
    }

    #[inline]
    pub(super) fn has_any(&self, layer: &BitGrid) -> bool {
        masks(self.columns.clone())
            .any(|(word, mask)| self.down(layer, word).fold(0, |a, b| a | b) & mask != 0)
    }

    pub(super) fn is_full(&self, layer: &BitGrid) -> bool {
        masks(self.columns.clone()).all(|(word, mask)| self.down(layer, word).all(|bits| !bits & mask == 0))
    }

    pub(super) fn fill(&self, layer: &mut BitGrid) {
        let stride = layer.words_per_row();
        for (word, mask) in masks(self.columns.clone()) {
            self.rows.clone().for_each(|y| layer.words_mut()[y * stride + word] |= mask);
        }
    }

    #[inline]
    pub(super) fn for_each_one(&self, layer: &BitGrid, mut visit: impl FnMut((usize, usize))) {
        for (word, mask) in masks(self.columns.clone()) {
            for (y, bits) in self.rows.clone().zip(self.down(layer, word)) {
                ones(bits & mask).for_each(|bit| visit((word * 64 + bit, y)));
            }
        }
    }

    #[inline]
    fn down(&self, layer: &BitGrid, word: usize) -> impl Iterator<Item = u64> {
        let words = layer.words();
        let stride = layer.words_per_row();
        self.rows.clone().map(move |y| words[y * stride + word])
    }
}

/// The words that hold `bits`, each with a mask of those that it holds.
#[inline]
pub(super) fn masks(bits: Range<usize>) -> impl Iterator<Item = (usize, u64)> {
    (bits.start / 64..bits.end.div_ceil(64)).map(move |word| {
        let skipped = bits.start.saturating_sub(word * 64);
        let unused = (word * 64 + 64).saturating_sub(bits.end);
        (word, (u64::MAX << skipped) & (u64::MAX >> unused))
    })
}

/// The column and row of each bit that is set, row after row.
pub(super) fn all_ones(layer: &BitGrid) -> impl Iterator<Item = (usize, usize)> {
    let stride = layer.words_per_row();
    let words = layer.words().iter().enumerate().filter(|&(_, &word)| word != 0);
    words.flat_map(move |(at, &word)| ones(word).map(move |bit| (at % stride * 64 + bit, at / stride)))
}

/// Word `word` of a row of cells, from the row of their chunks: each bit comes twice.
#[inline(always)]
pub(super) fn doubled(chunks: u64, word: usize) -> u64 {
    let mut bits = chunks >> (word % 2 * 32) & 0xffff_ffff;
    bits = (bits | bits << 16) & 0x0000_ffff_0000_ffff;
    bits = (bits | bits << 8) & 0x00ff_00ff_00ff_00ff;
    bits = (bits | bits << 4) & 0x0f0f_0f0f_0f0f_0f0f;
    bits = (bits | bits << 2) & 0x3333_3333_3333_3333;
    bits = (bits | bits << 1) & 0x5555_5555_5555_5555;
    bits | bits << 1
}
