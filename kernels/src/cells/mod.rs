//! Points sorted into the cells of a frame: enough to search among points that are spread evenly.

mod block;
mod bounds;
mod frame;

use std::ops::Range;

use block::BLOCK;
pub(crate) use block::Best;
pub(crate) use bounds::Bounds;
pub(crate) use frame::{Frame, Window};
use glam::Vec2;
use swarmbench_engine::{prefetch, vectorised};

use crate::{
    point::{Point, Rank},
    slot_sort::{SlotSort, Slots, resize_exactly},
};

/// The most rows, and the most points in a row, that are read before a search is left to a tree.
const MOST_ROWS: usize = 6;
const LONGEST_RUN: usize = 96;

/// How many searches ahead the cells, and then their points, are prefetched.
const CELLS_AHEAD: usize = 6;
const POINTS_AHEAD: usize = 3;

/// Points that can be searched and removed, but not added.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cells {
    /// In the order of their cells, and then a block of padding. Removed points keep their place.
    pub(crate) points: Vec<Point>,
    /// The number of points that have not been removed.
    pub(crate) live: usize,
    pub(crate) frame: Frame,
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
        let bounds = vectorised(
            #[inline(always)]
            || Bounds::around(points(0..count)),
        );
        let frame = Frame::over(bounds, count);
        (self.frame, self.live) = (frame, count);
        resize_exactly(&mut self.points, count + BLOCK);
        self.points[count..].fill(Point::REMOVED);
        let slots = Slots::on_this_thread(frame.cells(), move |position| frame.cell(position));
        self.sort.fill(count, points, slots);
        self.sort.drain(slots, &mut self.points, 0, &mut self.starts);
        self.starts.truncate(frame.cells() + 1);
    }

    /// Sorts the points of one cell by the cells of `frame`, and returns where those start.
    pub(crate) fn divide(&mut self, cell: Range<usize>, frame: Frame) -> Vec<u32> {
        let (first, points, mut starts) = (cell.start as u32, &mut self.points[cell], Vec::new());
        let slots = Slots::on_this_thread(frame.cells(), move |position| frame.cell(position));
        self.sort.fill(points.len(), |range| points[range].iter().copied(), slots);
        self.sort.drain(slots, points, first, &mut starts);
        starts.truncate(frame.cells() + 1);
        starts
    }

    /// Improves `best` from up to `tries` ever larger windows around `centre`, and says whether that
    /// settles the search.
    #[inline(always)]
    pub(crate) fn search(&self, centre: Vec2, except: u32, best: &mut Best, tries: usize) -> bool {
        let mut window = self.frame.around(centre);
        for _ in 0..tries {
            if !self.is_small(window) {
                return false;
            }
            for y in window.rows() {
                block::search(&self.points, self.run(window, y), centre, except, best);
            }
            let reach = best.rank.reach();
            if !reach.is_finite() {
                window = self.frame.widen(window);
                continue;
            }
            let needed = self.frame.within(centre, reach);
            if window.contains(needed) {
                return true;
            }
            window = needed;
        }
        false
    }

    /// Removes the points that beat `limit` from `centre`, unless that means reading many. Says which.
    #[inline(always)]
    pub(crate) fn remove_nearby(&mut self, centre: Vec2, limit: Rank) -> bool {
        let window = self.frame.within(centre, limit.reach());
        let small = self.is_small(window);
        if small {
            for y in window.rows() {
                self.remove_among(self.run(window, y), centre, limit, |_| true);
            }
        }
        small
    }

    /// Removes the points of `run` no further from `centre` than `limit` whose id `doomed` passes.
    #[inline(always)]
    pub(crate) fn remove_among(
        &mut self,
        run: Range<usize>,
        centre: Vec2,
        limit: Rank,
        doomed: impl FnMut(u32) -> bool,
    ) {
        self.live -= block::remove(&mut self.points, run, centre, limit, doomed);
    }

    /// Improves `best` from the points of `run`, and perhaps a few after it.
    #[inline(always)]
    pub(crate) fn search_among(&self, run: Range<usize>, centre: Vec2, except: u32, best: &mut Best) {
        block::search(&self.points, run, centre, except, best);
    }

    /// The box around the points of `run`.
    #[inline(always)]
    pub(crate) fn bounds(&self, run: Range<usize>) -> Bounds {
        block::bounds(&self.points, run)
    }

    /// Starts loading what later searches will read. `centre` gives the one that many searches on.
    #[inline(always)]
    pub(crate) fn prefetch(&self, centre: impl Fn(usize) -> Option<Vec2>) {
        let (Some(far), Some(near)) = (centre(CELLS_AHEAD), centre(POINTS_AHEAD)) else { return };
        let (far, near, columns) = (self.frame.corner(far), self.frame.corner(near), self.frame.columns);
        for row in [0, columns] {
            prefetch(&self.starts, far + row);
            let start = self.starts.get(near + row).map_or(0, |&start| start as usize);
            // Five points to a cache line, and a run is seldom longer than a block.
            (0..4).for_each(|line| prefetch(&self.points, start + 5 * line + 1));
        }
    }

    #[inline(always)]
    fn is_small(&self, window: Window) -> bool {
        window.rows().len() <= MOST_ROWS && window.rows().all(|y| self.run(window, y).len() <= LONGEST_RUN)
    }

    /// The points in row `y` of `window`.
    #[inline(always)]
    fn run(&self, window: Window, y: usize) -> Range<usize> {
        let row = y * self.frame.columns;
        self.starts[row + window.left] as usize..self.starts[row + window.right + 1] as usize
    }
}
