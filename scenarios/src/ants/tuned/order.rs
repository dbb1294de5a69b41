//! Keeps ants in the order of the tiles that they stand on, band by band and west to east.

use std::ops::Range;

use super::Ants;
use crate::ants::{Ground, ground::MIN_WINDOW_TICKS, layout::Layout};

/// Ants are sorted by cells of so many tiles. Between two sorts they stray about as far as a band
/// is high, so finer cells would gain nothing.
const BAND_ROWS: u32 = 16;
const CELL_COLUMNS: u32 = 64;

#[derive(Debug, Default)]
pub(super) struct Order {
    /// The first ant of each band at the last sort, and then the number of ants.
    band_starts: Vec<u32>,
    /// The steps since, which is the farthest that any ant can have strayed.
    steps: usize,
}

impl Order {
    /// A sort falls halfway between two decay passes, so that no tick has both, and at the same
    /// place in every window, so that each window has its fair share.
    pub(super) const fn is_due(ground: &Ground) -> bool {
        ground.tick % ground.window_ticks() % MIN_WINDOW_TICKS == MIN_WINDOW_TICKS / 2
    }

    pub(super) fn sort(&mut self, ants: &mut Ants, layout: &Layout) {
        let cells_across = (layout.width() as u32).div_ceil(CELL_COLUMNS);
        let bands = (layout.height() as u32).div_ceil(BAND_ROWS);
        let starts = ants.sort_by_key(
            (bands * cells_across) as usize,
            #[inline(always)]
            move |ants, row| {
                u32::from(ants.y[row]) / BAND_ROWS * cells_across + u32::from(ants.x[row]) / CELL_COLUMNS
            },
        );
        self.band_starts.clear();
        self.band_starts.extend(starts.iter().step_by(cells_across as usize));
        self.steps = 0;
    }

    pub(super) fn note_step(&mut self) {
        self.steps += 1;
    }

    /// The ants that may be on these `rows` of tiles.
    pub(super) fn ants_near(&self, rows: Range<usize>) -> Range<usize> {
        let first = rows.start.saturating_sub(self.steps) / BAND_ROWS as usize;
        let end = (rows.end + self.steps).div_ceil(BAND_ROWS as usize).min(self.band_starts.len() - 1);
        self.band_starts[first] as usize..self.band_starts[end] as usize
    }
}
