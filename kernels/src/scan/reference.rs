//! The definition: look through each window until both kinds of chunk are found.

use rayon::prelude::*;
use swarmbench_engine::Grid;

use super::{BYTE_SPLIT, Layers, window};

/// Marks the frontier by searching each chunk's window. The cost grows with the radius squared.
///
/// # Panics
///
/// If the four grids differ in size.
pub fn reference(layers: Layers<'_, Grid<bool>>, radius: usize, frontier: &mut Grid<bool>) {
    let (width, height) = layers.size(frontier, |grid| (grid.width(), grid.height()));
    let rows = frontier.cells_mut().par_chunks_mut(width.max(1));
    rows.with_min_len(BYTE_SPLIT.rows(height, width)).enumerate().for_each(|(y, row)| {
        for (x, chunk) in row.iter_mut().enumerate() {
            *chunk = layers.is_on_frontier(x, y, radius);
        }
    });
}

impl Layers<'_, Grid<bool>> {
    /// Whether one chunk is on the frontier. Panics off the map.
    #[inline]
    pub fn is_on_frontier(self, x: usize, y: usize, radius: usize) -> bool {
        let mut unknown = false;
        let mut cloud = false;
        self.can_be_visited(x, y)
            && self.any_in_window(x, y, radius, |charted, polluted| {
                unknown |= !charted;
                cloud |= charted && polluted;
                unknown && cloud
            })
    }

    /// Whether the window around one chunk holds a chunk that is both charted and polluted.
    #[inline]
    pub fn is_near_cloud(self, x: usize, y: usize, radius: usize) -> bool {
        self.any_in_window(x, y, radius, |charted, polluted| charted && polluted)
    }

    #[inline(always)]
    fn any_in_window(
        self,
        x: usize,
        y: usize,
        radius: usize,
        mut test: impl FnMut(bool, bool) -> bool,
    ) -> bool {
        let columns = window(x, radius, self.charted.width());
        window(y, radius, self.charted.height()).any(|y| {
            let charted = &self.charted.row(y)[columns.clone()];
            let polluted = &self.polluted.row(y)[columns.clone()];
            charted.iter().zip(polluted).any(|(&charted, &polluted)| test(charted, polluted))
        })
    }
}
