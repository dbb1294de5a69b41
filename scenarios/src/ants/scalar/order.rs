//! Sorts all ants every few ticks: by bands of rows, and within a band by cells from west to east.

use std::ops::Range;

use crate::ants::{ant::Ant, counting_sort::CountingSort, ground::Ground};

/// The size of a cell in tiles, and the ticks between two sorts. Bands of 1 to 32 rows, cells of 8 to 64
/// columns and 2 to 16 ticks were tried at 1M ants, and none was faster.
const BAND_ROWS: u32 = 4;
const CELL_COLUMNS: u32 = 16;
const SORT_TICKS: u64 = 4;

#[derive(Debug, Default)]
pub(super) struct Order {
    sort: CountingSort,
    bands: usize,
    cells_across: usize,
    /// The tick of the last sort. No ant has strayed more tiles than ticks have passed since.
    sorted_at: u64,
}

impl Order {
    /// A sort falls at the same places in every window, so that each window has its fair share, and
    /// not on a tick with decay at the default interval.
    pub(super) const fn is_due(ground: &Ground) -> bool {
        ground.tick % ground.window_ticks() % SORT_TICKS == SORT_TICKS / 2
    }

    /// Gives `put` each of `ants` with its new row.
    #[inline]
    pub(super) fn sort(
        &mut self,
        ground: &Ground,
        ants: impl Iterator<Item = Ant> + Clone,
        put: impl FnMut(usize, Ant),
    ) {
        let across = (ground.layout.width() as u32).div_ceil(CELL_COLUMNS);
        self.bands = ground.layout.height().div_ceil(BAND_ROWS as usize);
        self.cells_across = across as usize;
        self.sorted_at = ground.tick;
        let cell =
            |ant: Ant| u32::from(ant.tile.y) / BAND_ROWS * across + u32::from(ant.tile.x) / CELL_COLUMNS;
        self.sort.sort(ants, self.bands * self.cells_across, cell, put);
    }

    /// The ants that may be on these `rows` of tiles once they have walked in `tick`.
    pub(super) fn ants_near(&self, rows: Range<usize>, tick: u64) -> Range<usize> {
        let steps = (tick + 1 - self.sorted_at) as usize;
        let first = rows.start.saturating_sub(steps) / BAND_ROWS as usize;
        let end = (rows.end + steps).div_ceil(BAND_ROWS as usize).min(self.bands);
        self.sort.start(first * self.cells_across)..self.sort.start(end * self.cells_across)
    }
}
