//! The cells from which a worm could reach a killer, read without a branch.

use glam::IVec2;
use swarmbench_engine::ones;

use crate::hunters::{
    enemies::{Enemies, LONGEST_RANGE_CELLS},
    geometry::Cell,
};

const SIDE: usize = 2 * LONGEST_RANGE_CELLS + 1;
const ROW_BITS: u64 = (1 << SIDE) - 1;
const _: () = assert!(SIDE <= 8, "a row of the square is a byte of a word");

/// The square of cells around a position. At the map's edge it is moved inwards, and not clipped.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Square {
    left: usize,
    top: usize,
}

impl Square {
    #[inline(always)]
    pub(super) fn around(position: IVec2, enemies: &Enemies) -> Self {
        let (x, y) = Cell::at(position).xy();
        let first = |centre: usize| centre.saturating_sub(LONGEST_RANGE_CELLS).min(enemies.side() - SIDE);
        Self { left: first(x), top: first(y) }
    }

    #[inline(always)]
    pub(super) fn has_enemy(self, enemies: &Enemies) -> bool {
        let [low, high] = self.rows(enemies).fold([0; 2], |all, row| [all[0] | row[0], all[1] | row[1]]);
        self.columns([low, high]) != 0
    }

    /// A byte for each row, with a bit for each enemy.
    #[inline(always)]
    pub(super) fn enemies(self, enemies: &Enemies) -> u64 {
        self.rows(enemies).enumerate().fold(0, |all, (y, row)| all | self.columns(row) << (8 * y))
    }

    /// The column and row on the map of each of `bits`.
    #[inline(always)]
    pub(super) fn places(self, bits: u64) -> impl Iterator<Item = (usize, usize)> {
        ones(bits).map(move |bit| (self.left + bit % 8, self.top + bit / 8))
    }

    /// For each row, the words that hold its first and its last cell.
    #[inline(always)]
    fn rows(self, enemies: &Enemies) -> impl Iterator<Item = [u64; 2]> {
        let stride = enemies.alive.words_per_row();
        let words = &enemies.alive.words()[self.top * stride..];
        let columns = [self.left / 64, (self.left + SIDE - 1) / 64];
        (0..SIDE).map(move |y| [words[y * stride + columns[0]], words[y * stride + columns[1]]])
    }

    #[inline(always)]
    fn columns(self, [low, high]: [u64; 2]) -> u64 {
        ((u128::from(high) << 64 | u128::from(low)) >> (self.left % 64)) as u64 & ROW_BITS
    }
}
