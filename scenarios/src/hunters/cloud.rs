//! Pollution. A pass of the `spread` kernel takes 64 ticks, and sweeps down the map a slice a tick.

use std::ops::Range;

use swarmbench_engine::{BitGrid, Grid};
use swarmbench_kernels::spread::Rule;

use super::{geometry::Cell, round_robin::round_robin};

pub(super) const SPREAD_TICKS: u32 = 64;
/// The rule of `spread`. Pollution is kept in thousandths.
pub(super) const RULE: Rule = Rule::new(15_000, 20);

/// A factory, and the pollution that it emits in a pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Source {
    pub(super) cell: Cell,
    pub(super) emission: u32,
}

#[derive(Clone, Debug)]
pub(super) struct Cloud {
    pub(super) pollution: Grid<u32>,
    /// The chunks that hold any pollution.
    pub(super) polluted: BitGrid,
    /// The pollution that the last swept row held before the sweep reached it, which is what it spreads from.
    pub(super) carried: Vec<u32>,
    /// The sources, in the order of their cells.
    pub(super) sources: Vec<Source>,
    /// Scratch for two rows.
    edge_rows: [Vec<u32>; 2],
}

impl Cloud {
    pub(super) fn new(pollution: Grid<u32>, mut sources: Vec<Source>) -> Self {
        let side = pollution.width();
        sources.sort_unstable();
        let mut polluted = BitGrid::new(side, side);
        mark_plainly(pollution.cells(), side, polluted.words_mut());
        Self {
            pollution,
            polluted,
            carried: vec![0; side],
            sources,
            edge_rows: [vec![0; side], vec![0; side]],
        }
    }

    /// The rows that are swept in the tick `now`.
    pub(super) fn rows_due(&self, now: u32) -> Range<usize> {
        round_robin(self.pollution.height(), now, SPREAD_TICKS)
    }

    /// Sweeps this tick's rows, and says which they were. `spread` is the kernel over whole rows of
    /// some width.
    pub(super) fn sweep(&mut self, now: u32, spread: impl FnOnce(&mut [u32], usize)) -> Range<usize> {
        let side = self.pollution.width();
        let rows = self.rows_due(now);
        if rows.is_empty() {
            return rows;
        }
        // The rows on either side lend their old values to the kernel, and are then put back.
        let top = rows.start.saturating_sub(1);
        let bottom = rows.end.min(side - 1);
        let [above, below] = &mut self.edge_rows;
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

        emit(&self.sources, rows.clone(), side, &mut self.pollution.cells_mut()[rows.start * side..]);
        let stride = self.polluted.words_per_row();
        let bits = &mut self.polluted.words_mut()[rows.start * stride..rows.end * stride];
        mark_plainly(&self.pollution.cells()[rows.start * side..rows.end * side], side, bits);
        rows
    }
}

/// Adds what the `sources` in `rows` emit to `pollution`, which begins with those rows.
pub(super) fn emit(sources: &[Source], rows: Range<usize>, side: usize, pollution: &mut [u32]) {
    let first_in = |row| sources.partition_point(|source| source.cell.chunk_row() < row);
    for &Source { cell, emission } in &sources[first_in(rows.start)..first_in(rows.end)] {
        let held = &mut pollution[(cell.chunk_row() - rows.start) * side + cell.chunk_column()];
        *held = held.saturating_add(emission);
    }
}

/// Sets a bit for each chunk that holds pollution, in rows `side` long.
#[inline(always)]
pub(super) fn mark_plainly(pollution: &[u32], side: usize, bits: &mut [u64]) {
    for (word, group) in bits.iter_mut().zip(pollution.chunks(side).flat_map(|row| row.chunks(64))) {
        *word = group.iter().enumerate().fold(0, |word, (bit, &held)| word | u64::from(held > 0) << bit);
    }
}
