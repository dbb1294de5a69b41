//! Pollution. A pass of the `spread` kernel takes 64 ticks, and sweeps down the map a slice a tick.

use std::ops::Range;

use swarmbench_engine::{BitGrid, Grid};
use swarmbench_kernels::spread::Rule;

use super::{geometry::Cell, rota::turn};

pub(super) const SPREAD_TICKS: u32 = 64;
/// Pollution is kept in thousandths.
pub(super) const RULE: Rule = Rule::new(15_000, 20);

#[derive(Clone, Debug)]
pub(super) struct Cloud {
    pub(super) pollution: Grid<u32>,
    /// The chunks that hold any.
    pub(super) polluted: BitGrid,
    /// What the last row swept held before the sweep reached it, which is what it gives from.
    pub(super) carried: Vec<u32>,
    /// Each factory and what it emits in a pass, in the order of cells.
    sources: Vec<(Cell, u32)>,
    /// Scratch for two rows.
    spare: [Vec<u32>; 2],
}

impl Cloud {
    pub(super) fn new(pollution: Grid<u32>, mut sources: Vec<(Cell, u32)>) -> Self {
        let side = pollution.width();
        sources.sort_unstable();
        let mut polluted = BitGrid::new(side, side);
        mark_plainly(pollution.cells(), side, polluted.words_mut());
        Self { pollution, polluted, carried: vec![0; side], sources, spare: [vec![0; side], vec![0; side]] }
    }

    /// The most that `spread` is given in one tick.
    pub(super) fn most_rows_swept(&self) -> usize {
        self.pollution.height().div_ceil(SPREAD_TICKS as usize) + 2
    }

    /// Sweeps this tick's rows, and says which they were. `spread` is the kernel over whole rows of some width, and `mark`
    /// does what [`mark_plainly`] does.
    pub(super) fn sweep(
        &mut self,
        now: u32,
        spread: impl FnOnce(&mut [u32], usize),
        mark: impl FnOnce(&[u32], usize, &mut [u64]),
    ) -> Range<usize> {
        let side = self.pollution.width();
        let rows = turn(side, now, SPREAD_TICKS);
        if rows.is_empty() {
            return rows;
        }
        // The rows on either side lend their old values to the kernel, and are then put back.
        let (top, bottom) = (rows.start.saturating_sub(1), rows.end.min(side - 1));
        let [above, below] = &mut self.spare;
        above.copy_from_slice(self.pollution.row(top));
        below.copy_from_slice(self.pollution.row(bottom));
        if top < rows.start {
            self.pollution.row_mut(top).copy_from_slice(&self.carried);
        }
        self.carried.copy_from_slice(self.pollution.row(rows.end - 1));
        spread(&mut self.pollution.cells_mut()[top * side..(bottom + 1) * side], side);
        for (y, kept) in [(top, above), (bottom, below)] {
            if !rows.contains(&y) {
                self.pollution.row_mut(y).copy_from_slice(kept);
            }
        }

        let first_in = |row| self.sources.partition_point(|(cell, _)| cell.chunk().1 < row);
        for &(cell, emission) in &self.sources[first_in(rows.start)..first_in(rows.end)] {
            self.pollution[cell.chunk()] = self.pollution[cell.chunk()].saturating_add(emission);
        }
        let stride = self.polluted.words_per_row();
        let bits = &mut self.polluted.words_mut()[rows.start * stride..rows.end * stride];
        mark(&self.pollution.cells()[rows.start * side..rows.end * side], side, bits);
        rows
    }
}

/// Sets a bit for each chunk that holds pollution, in rows `side` long.
#[inline(always)]
pub(super) fn mark_plainly(pollution: &[u32], side: usize, bits: &mut [u64]) {
    for (word, group) in bits.iter_mut().zip(pollution.chunks(side).flat_map(|row| row.chunks(64))) {
        *word = group.iter().enumerate().fold(0, |word, (bit, &held)| word | u64::from(held > 0) << bit);
    }
}
