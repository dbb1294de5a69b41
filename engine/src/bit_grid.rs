//! A rectangle of bits.

use crate::Grid;

/// A rectangle of bits. Each row starts a new word, and column `x` is bit `x % 64` of word `x / 64`.
///
/// The bits past the end of a row are 0, so that words can be counted and compared as they are.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BitGrid {
    width: usize,
    words: Grid<u64>,
}

impl BitGrid {
    /// A grid with no bit set.
    pub fn new(width: usize, height: usize) -> Self {
        Self { width, words: Grid::filled(width.div_ceil(64), height, 0) }
    }

    /// The number of columns.
    pub const fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    pub const fn height(&self) -> usize {
        self.words.height()
    }

    /// The length of a row in words.
    pub const fn words_per_row(&self) -> usize {
        self.words.width()
    }

    /// The bits of a row's last word that are columns of the grid.
    pub const fn last_word_mask(&self) -> u64 {
        u64::MAX >> (self.width.wrapping_neg() % 64)
    }

    /// The bit at column `x` of row `y`. Panics off the grid.
    #[inline]
    pub fn get(&self, x: usize, y: usize) -> bool {
        assert!(x < self.width, "column {x} is off a grid {} wide", self.width);
        self.words[(x / 64, y)] >> (x % 64) & 1 == 1
    }

    /// Changes the bit at column `x` of row `y`. Panics off the grid.
    #[inline]
    pub fn set(&mut self, x: usize, y: usize, value: bool) {
        assert!(x < self.width, "column {x} is off a grid {} wide", self.width);
        let word = &mut self.words[(x / 64, y)];
        *word = *word & !(1 << (x % 64)) | u64::from(value) << (x % 64);
    }

    /// The words of row `y`. Panics if there is none.
    #[inline]
    pub fn row(&self, y: usize) -> &[u64] {
        self.words.row(y)
    }

    /// Every word, row after row.
    pub fn words(&self) -> &[u64] {
        self.words.cells()
    }

    /// Every word, row after row, to change. Leave the bits outside [`Self::last_word_mask`] at 0.
    pub fn words_mut(&mut self) -> &mut [u64] {
        self.words.cells_mut()
    }

    /// The number of bits set.
    pub fn count_ones(&self) -> usize {
        self.words().iter().map(|word| word.count_ones() as usize).sum()
    }
}

impl From<&Grid<bool>> for BitGrid {
    fn from(bytes: &Grid<bool>) -> Self {
        let mut bits = Self::new(bytes.width(), bytes.height());
        let groups = bytes.cells().chunks(bytes.width().max(1)).flat_map(|row| row.chunks(64));
        for (word, group) in bits.words_mut().iter_mut().zip(groups) {
            *word = group.iter().rev().fold(0, |word, &bit| word << 1 | u64::from(bit));
        }
        bits
    }
}

impl From<&BitGrid> for Grid<bool> {
    fn from(bits: &BitGrid) -> Self {
        let mut bytes = Self::filled(bits.width(), bits.height(), false);
        let groups = bytes.cells_mut().chunks_mut(bits.width().max(1)).flat_map(|row| row.chunks_mut(64));
        for (word, group) in bits.words().iter().zip(groups) {
            for (bit, cell) in group.iter_mut().enumerate() {
                *cell = word >> bit & 1 == 1;
            }
        }
        bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bits_and_bytes_agree_around_a_word_border() {
        for width in [1, 63, 64, 65, 128, 130] {
            let cells = (0..width * 3).map(|cell| cell % 7 < 3).collect();
            let bytes = Grid::from_cells(width, 3, cells).unwrap();
            let bits = BitGrid::from(&bytes);
            assert!((0..3).all(|y| (0..width).all(|x| bits.get(x, y) == bytes[(x, y)])));
            assert_eq!(Grid::from(&bits), bytes);
            assert_eq!(bits.last_word_mask().count_ones() as usize, (width - 1) % 64 + 1);
        }
    }

    #[test]
    fn set_changes_one_bit() {
        let mut bits = BitGrid::from(&Grid::filled(65, 2, true));
        bits.set(64, 0, false);
        assert_eq!((bits.get(64, 0), bits.count_ones()), (false, 129));
        bits.set(64, 0, true);
        assert_eq!(bits.count_ones(), 130);
    }
}
