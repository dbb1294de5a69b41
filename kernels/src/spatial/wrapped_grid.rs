//! An endless plane of square cells, wrapped onto a table of fixed size.
//!
//! Cell `(x, y)` has slot `(x + y × pitch) mod slots`. Its right neighbour is always the next slot
//! and its lower neighbour is always `pitch` slots on, so there is no edge to test and no bounding
//! box to find. Cells far apart may share a slot, which costs a distance test and never an answer.

use glam::Vec2;

use crate::spatial::point::{Rank, confine, round_wrapping};

/// The side of the smallest cell. It lets a radius of 0 tell points apart up to 2⁴⁰ tiles out.
const LEAST_SIDE: f64 = 1.0 / 1024.0;

/// Cells further out than this merge with the last one, so that rounding stays exact.
const FURTHEST_CELL: f64 = (1_u64 << 50) as f64;

/// The rule that gives each position a slot.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WrappedGrid {
    cells_per_tile: f64,
    furthest: f32,
    pitch: u32,
    mask: u32,
}

impl WrappedGrid {
    /// Cells a little wider than a circle of `radius`, on one slot for every one or two points.
    pub(crate) fn new(points: usize, radius: f32) -> Self {
        let side = (2.000_01 * f64::from(Rank::limit(radius).reach())).max(LEAST_SIDE);
        let slots = (points / 2).next_power_of_two().max(16);
        Self {
            cells_per_tile: side.recip(),
            furthest: ((FURTHEST_CELL * side) as f32).min(f32::MAX),
            // The pitch is odd, so that a column visits every slot, and is no round number, as the
            // spacing of a map's roads may be.
            pitch: (slots as f64 * 0.618).sqrt() as u32 | 1,
            mask: slots as u32 - 1,
        }
    }

    pub(crate) fn slots(self) -> usize {
        self.mask as usize + 1
    }

    pub(crate) fn pitch(self) -> usize {
        self.pitch as usize
    }

    /// The slot of the cell that holds `position`.
    #[inline(always)]
    pub(crate) fn slot(self, position: Vec2) -> u32 {
        self.slot_of_cell(self.scale(position.x), self.scale(position.y))
    }

    /// The slot of the first of the 2×2 cells that hold the circle around `centre`.
    #[inline(always)]
    pub(crate) fn corner_slot(self, centre: Vec2) -> u32 {
        self.slot_of_cell(self.scale(centre.x) - 0.5, self.scale(centre.y) - 0.5)
    }

    /// The columns and rows of cells from `low` to `high`, or `None` if they could fill the table.
    #[inline]
    pub(crate) fn extent(self, low: Vec2, high: Vec2) -> Option<(usize, usize)> {
        let cells = |low: f32, high: f32| {
            let low = self.scale(low);
            let high = self.scale(high);
            (high - low < f64::from(self.mask))
                .then(|| round_wrapping(high).wrapping_sub(round_wrapping(low)) as usize + 1)
        };
        cells(low.x, high.x).zip(cells(low.y, high.y))
    }

    #[inline(always)]
    fn scale(self, tiles: f32) -> f64 {
        f64::from(confine(tiles, -self.furthest, self.furthest)) * self.cells_per_tile
    }

    #[inline(always)]
    fn slot_of_cell(self, x: f64, y: f64) -> u32 {
        round_wrapping(y).wrapping_mul(self.pitch).wrapping_add(round_wrapping(x)) & self.mask
    }
}
