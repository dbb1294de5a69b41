//! A grid of nearly square cells, laid over a box.

use std::ops::Range;

use glam::{DVec2, Vec2};

use super::Bounds;
use crate::spatial::point::{confine, round_wrapping};

/// At 4 points a cell, the 2×2 cells around a seeker settle most searches, and two cells seldom hold more than
/// one block.
const POINTS_PER_CELL: usize = 4;

/// With this many cells, a crowded cell is divided at least fourfold along its longer side.
const LEAST_CELLS: usize = 16;

/// The cells at the edges reach out for ever. A greater coordinate never has a lesser cell.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Layout {
    origin: DVec2,
    cells_per_tile: DVec2,
    last: DVec2,
    pub(crate) columns: usize,
    pub(crate) rows: usize,
}

/// A rectangle of cells, both corners included.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Window {
    pub(crate) left: usize,
    pub(crate) top: usize,
    pub(crate) right: usize,
    pub(crate) bottom: usize,
}

impl Window {
    #[inline(always)]
    pub(crate) fn rows(self) -> Range<usize> {
        self.top..self.bottom + 1
    }

    #[inline(always)]
    pub(crate) fn contains(self, other: Self) -> bool {
        (self.left <= other.left)
            & (self.top <= other.top)
            & (other.right <= self.right)
            & (other.bottom <= self.bottom)
    }
}

impl Layout {
    /// A layout for `points` points that puts the two ends of their box in different cells, or a
    /// single cell if the box has no size to divide.
    pub(crate) fn over(bounds: Bounds, points: usize) -> Self {
        let origin = bounds.low().as_dvec2();
        let size = bounds.high().as_dvec2() - bounds.low().as_dvec2();
        if !size.is_finite() || size == DVec2::ZERO {
            return Self { columns: 1, rows: 1, ..Self::default() };
        }
        let cells = (points / POINTS_PER_CELL).max(LEAST_CELLS);
        let columns = ((cells as f64 * size.x / size.y).sqrt() as usize).clamp(1, cells);
        let rows = cells / columns;
        let counts = DVec2::new(columns as f64, rows as f64);
        let cells_per_tile = DVec2::select(size.cmpgt(DVec2::ZERO), counts / size, DVec2::ZERO);
        Self { origin, cells_per_tile, last: counts - 1.0, columns, rows }
    }

    pub(crate) fn cells(&self) -> usize {
        self.columns * self.rows
    }

    /// The number of the cell that holds `position`, counted row after row.
    #[inline(always)]
    pub(crate) fn cell(&self, position: Vec2) -> u32 {
        let (x, y) = self.locate(position, 0.0);
        y * self.columns as u32 + x
    }

    /// The number of the first cell of [`Self::around`].
    #[inline(always)]
    pub(crate) fn corner(&self, centre: Vec2) -> usize {
        let (x, y) = self.locate(centre, -0.5);
        y as usize * self.columns + x as usize
    }

    /// `window`, and a ring of cells around it.
    #[inline(always)]
    pub(crate) fn widen(&self, window: Window) -> Window {
        Window {
            left: window.left.saturating_sub(1),
            top: window.top.saturating_sub(1),
            right: (window.right + 1).min(self.columns - 1),
            bottom: (window.bottom + 1).min(self.rows - 1),
        }
    }

    /// The 2×2 cells nearest to `centre`, or fewer at an edge.
    #[inline(always)]
    pub(crate) fn around(&self, centre: Vec2) -> Window {
        Self::window(self.locate(centre, -0.5), self.locate(centre, 0.5))
    }

    /// The cells that hold every point within `reach` of `centre` along both axes.
    #[inline(always)]
    pub(crate) fn within(&self, centre: Vec2, reach: f32) -> Window {
        Self::window(self.locate(centre - reach, 0.0), self.locate(centre + reach, 0.0))
    }

    #[inline(always)]
    fn window((left, top): (u32, u32), (right, bottom): (u32, u32)) -> Window {
        Window { left: left as usize, top: top as usize, right: right as usize, bottom: bottom as usize }
    }

    #[inline(always)]
    fn locate(&self, position: Vec2, shift: f64) -> (u32, u32) {
        let cells = (DVec2::new(position.x.into(), position.y.into()) - self.origin) * self.cells_per_tile;
        let round = |cells: f64, last: f64| round_wrapping(confine(cells + (shift - 0.5), 0.0, last));
        (round(cells.x, self.last.x), round(cells.y, self.last.y))
    }
}
