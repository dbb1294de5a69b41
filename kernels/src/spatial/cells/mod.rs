//! Points sorted into the cells of a layout: enough to search among points that are spread evenly.

mod block;
mod bounds;
mod layout;

use std::ops::Range;

use block::BLOCK;
pub(crate) use block::Best;
pub(crate) use bounds::Bounds;
use glam::Vec2;
pub(crate) use layout::{Layout, Window};
use swarmbench_engine::{prefetch, vectorised};

use crate::spatial::{
    point::{Point, Rank},
    slot_sort::{SlotSort, Slots, resize_exactly},
};

/// The most rows, and the most points in a row, that are read before a search is left to a tree.
const MOST_ROWS: usize = 6;
const LONGEST_RUN: usize = 96;

/// Fewer points are one job of the sort's first step.
const LEAST_SHARED: usize = 1 << 16;

/// How many searches ahead the cells, and then their points, are prefetched.
const CELLS_AHEAD: usize = 16;
const POINTS_AHEAD: usize = 8;

/// Points that can be searched and removed, but not added.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cells {
    /// The points in the order of their cells, and then a block of padding. Removed points keep their place.
    pub(crate) points: Vec<Point>,
    /// The number of points that have not been removed.
    pub(crate) live: usize,
    pub(crate) layout: Layout,
    /// Where each cell starts in `points`, and after them where the last one ends.
    pub(crate) starts: Vec<u32>,
    sort: SlotSort,
}

impl Cells {
    /// Replaces the points with `count` others, of which `points` gives any range.
    pub(crate) fn rebuild<I: Iterator<Item = Point>>(
        &mut self,
        count: usize,
        points: impl Fn(Range<usize>) -> I + Sync,
    ) {
        self.rebuild_with(count, points, false);
    }

    /// As [`Self::rebuild`], but many points are sorted by the threads of the current pool.
    pub(crate) fn rebuild_in_parallel<I: Iterator<Item = Point>>(
        &mut self,
        count: usize,
        points: impl Fn(Range<usize>) -> I + Sync,
    ) {
        self.rebuild_with(count, points, count >= LEAST_SHARED);
    }

    fn rebuild_with<I: Iterator<Item = Point>>(
        &mut self,
        count: usize,
        points: impl Fn(Range<usize>) -> I + Sync,
        is_parallel: bool,
    ) {
        let bounds = vectorised(
            #[inline(always)]
            || Bounds::around(points(0..count)),
        );
        let layout = Layout::over(bounds, count);
        self.layout = layout;
        self.live = count;
        resize_exactly(&mut self.points, count + BLOCK);
        self.points[count..].fill(Point::REMOVED);
        let cell = move |position| layout.cell(position);
        let slots = if is_parallel {
            Slots::in_parallel(layout.cells(), cell)
        } else {
            Slots::on_this_thread(layout.cells(), cell)
        };
        self.sort.fill(count, points, slots);
        self.sort.drain(slots, &mut self.points, 0, &mut self.starts);
        self.starts.truncate(layout.cells() + 1);
    }

    /// Sorts the points of one cell by the cells of `layout`, and returns where those start.
    pub(crate) fn divide(&mut self, cell: Range<usize>, layout: Layout) -> Vec<u32> {
        let first = cell.start as u32;
        let points = &mut self.points[cell];
        let mut starts = Vec::new();
        let slots = Slots::on_this_thread(layout.cells(), move |position| layout.cell(position));
        self.sort.fill(points.len(), |range| points[range].iter().copied(), slots);
        self.sort.drain(slots, points, first, &mut starts);
        starts.truncate(layout.cells() + 1);
        starts
    }

    /// Improves `best` from up to `tries` ever larger windows around `centre`, and says whether that
    /// settles the search.
    #[inline(always)]
    pub(crate) fn search(&self, centre: Vec2, except: u32, best: &mut Best, tries: usize) -> bool {
        let mut window = self.layout.around(centre);
        for _ in 0..tries {
            if !self.is_small(window) {
                return false;
            }
            for y in window.rows() {
                block::search(&self.points, self.run(window, y), centre, except, best);
            }
            let reach = best.rank.reach();
            if !reach.is_finite() {
                window = self.layout.widen(window);
                continue;
            }
            let needed = self.layout.within(centre, reach);
            if window.contains(needed) {
                return true;
            }
            // At an edge, a block that runs on into the next row can find a point on the far side.
            window = if self.is_small(needed) { needed } else { self.layout.widen(window) };
        }
        false
    }

    /// The best point of `window` or just after it, if two blocks hold that window. Otherwise there is none.
    #[inline(always)]
    pub(crate) fn search_two_blocks(&self, centre: Vec2, window: Window) -> Best {
        match self.two_blocks(window) {
            Some(starts) => block::search_two(&self.points, starts, centre),
            None => Best::within(Rank::ANYWHERE),
        }
    }

    /// Removes the points that beat `limit` from `centre`, which all lie in `window`, and says whether it
    /// did. It does not where that means reading many.
    #[inline(always)]
    pub(crate) fn remove_nearby(&mut self, centre: Vec2, limit: Rank, window: Window) -> bool {
        if let Some(starts) = self.two_blocks(window) {
            self.live -= block::remove_in_two(&mut self.points, starts, centre, limit);
            return true;
        }
        let small = self.is_small(window);
        if small {
            for y in window.rows() {
                self.remove_among(self.run(window, y), centre, limit, |_| true);
            }
        }
        small
    }

    /// Removes the points of `run` no further from `centre` than `limit` whose id `should_remove` passes.
    #[inline(always)]
    pub(crate) fn remove_among(
        &mut self,
        run: Range<usize>,
        centre: Vec2,
        limit: Rank,
        should_remove: impl FnMut(u32) -> bool,
    ) {
        self.live -= block::remove(&mut self.points, run, centre, limit, should_remove);
    }

    /// Improves `best` from the points of `run`, and perhaps a few after it.
    #[inline(always)]
    pub(crate) fn search_among(&self, run: Range<usize>, centre: Vec2, except: u32, best: &mut Best) {
        block::search(&self.points, run, centre, except, best);
    }

    /// The run of all points, those that have been removed among them.
    #[inline(always)]
    pub(crate) fn all(&self) -> Range<usize> {
        0..self.points.len().saturating_sub(BLOCK)
    }

    /// The box around the points of `run`.
    #[inline(always)]
    pub(crate) fn bounds(&self, run: Range<usize>) -> Bounds {
        block::bounds(&self.points, run)
    }

    /// Starts loading what later searches will read. `centre` gives the centre so many searches ahead.
    #[inline(always)]
    pub(crate) fn prefetch(&self, centre: impl Fn(usize) -> Option<Vec2>) {
        let (Some(far), Some(near)) = (centre(CELLS_AHEAD), centre(POINTS_AHEAD)) else { return };
        let far = self.layout.corner(far);
        let near = self.layout.corner(near);
        let columns = self.layout.columns;
        for row in [0, columns] {
            prefetch(&self.starts, far + row);
            prefetch(&self.starts, far + row + 2);
            self.prefetch_block(near + row);
        }
    }

    /// Starts loading the first and the last row of `window`.
    #[inline(always)]
    pub(crate) fn prefetch_window(&self, window: Window) {
        for y in [window.top, window.bottom] {
            self.prefetch_block(y * self.layout.columns + window.left);
        }
    }

    /// Starts loading a block of points from `cell` on. A run is seldom longer.
    #[inline(always)]
    fn prefetch_block(&self, cell: usize) {
        let start = self.starts.get(cell).map_or(0, |&start| start as usize);
        // Five points to a cache line, and the block may start anywhere in one.
        for point in [0, 5, 10, 15, BLOCK] {
            prefetch(&self.points, start + point);
        }
    }

    /// Where two blocks start that hold all of `window`, as they nearly always do for 2×2 cells.
    #[inline(always)]
    fn two_blocks(&self, window: Window) -> Option<[usize; 2]> {
        let top = self.run(window, window.top);
        let bottom = self.run(window, window.bottom);
        let fits = (window.bottom <= window.top + 1) & (top.len().max(bottom.len()) <= BLOCK);
        fits.then_some([top.start, bottom.start])
    }

    #[inline(always)]
    fn is_small(&self, window: Window) -> bool {
        window.rows().len() <= MOST_ROWS && window.rows().all(|y| self.run(window, y).len() <= LONGEST_RUN)
    }

    /// The points in row `y` of `window`.
    #[inline(always)]
    fn run(&self, window: Window, y: usize) -> Range<usize> {
        let row = y * self.layout.columns;
        self.starts[row + window.left] as usize..self.starts[row + window.right + 1] as usize
    }
}
