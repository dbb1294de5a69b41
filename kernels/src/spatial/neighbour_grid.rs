//! A grid over moving points, cheap enough to rebuild every tick.

use std::{hint::select_unpredictable, ops::Range};

use glam::Vec2;
use swarmbench_engine::{ones, prefetch, vectorised};

use crate::spatial::{
    lanes16::{LANES, Lanes16},
    point::{Point, Rank, assert_ids_fit},
    slot_sort::{SlotSort, Slots, resize_exactly},
    wrapped_grid::WrappedGrid,
};

/// The points whose tests are gathered in one mask.
const WORD: usize = u64::BITS as usize;

/// Points sorted by cell, in about 30 bytes each however far apart they lie.
///
/// A point is within a radius when `dx² + dy² ≤ radius²` in `f32`. A query takes time in proportion
/// to the points in the cells that it touches. Where it could touch thousands and only the nearest
/// matters, use a [`TargetIndex`](crate::nearest::TargetIndex). Where all points ask about each other,
/// [`Neighbours`](crate::neighbours::Neighbours) is several times faster.
#[derive(Clone, Debug)]
pub struct NeighbourGrid {
    grid: WrappedGrid,
    points: Vec<Point>,
    /// Where each slot starts in `points`, and after them where the last one ends.
    starts: Vec<u32>,
    sort: SlotSort,
}

/// A grid with no points.
impl Default for NeighbourGrid {
    fn default() -> Self {
        let grid = WrappedGrid::new(0, 0.0);
        Self { grid, points: Vec::new(), starts: vec![0; grid.slots() + 1], sort: SlotSort::default() }
    }
}

impl NeighbourGrid {
    /// Replaces the points with `positions`, in parallel, reusing the grid's memory. A point's id is
    /// its index. Queries may have any radius, and are fastest at `usual_radius` or a little below.
    ///
    /// # Panics
    ///
    /// If there are 2³¹ positions or more.
    pub fn rebuild(&mut self, positions: &[Vec2], usual_radius: f32) {
        assert_ids_fit(positions.len());
        let grid = WrappedGrid::new(positions.len(), usual_radius);
        self.grid = grid;
        let slots = Slots::in_parallel(grid.slots(), move |position| grid.slot(position));
        self.sort.fill(
            positions.len(),
            |range| Point::numbered(range.start, positions[range].iter().copied()),
            slots,
        );
        resize_exactly(&mut self.points, positions.len());
        self.sort.drain(slots, &mut self.points, 0, &mut self.starts);
    }

    /// Empties the grid, and makes room for so many `points`. For a number of points that varies, it
    /// keeps later rebuilds on the same thread from allocating.
    pub fn clear_and_reserve(&mut self, points: usize) {
        // The points lie on one spot, because a sorter's buffers are as long as its fullest band.
        self.rebuild(&vec![Vec2::ZERO; points], 0.0);
        self.rebuild(&[], 0.0);
    }

    /// Calls `visit` with the id and squared distance of each point within `radius` of `centre`.
    /// The order means nothing, but is the same at any thread count.
    #[inline]
    pub fn for_each_within(&self, centre: Vec2, radius: f32, mut visit: impl FnMut(u32, f32)) {
        let limit = Rank::limit(radius);
        self.for_each_run(centre, limit, |run| {
            if run.len() < LANES {
                for point in &self.points[run] {
                    let rank = point.rank(centre);
                    if rank < limit {
                        visit(point.id, rank.distance_squared());
                    }
                }
                return;
            }
            // In a crowd, a branch on each point would often be guessed wrong.
            for first in run.clone().step_by(WORD) {
                for index in ones(self.within(first..run.end.min(first + WORD), centre, limit)) {
                    let point = self.points[first + index];
                    visit(point.id, point.rank(centre).distance_squared());
                }
            }
        });
    }

    /// Starts loading what queries of the usual radius around `centres` will read. Give it some tens
    /// at a time, just before asking: their cache misses then overlap, which pays when only a few of
    /// many agents ask.
    #[inline]
    pub fn prefetch(&self, centres: impl Iterator<Item = Vec2> + Clone) {
        let mask = self.grid.slots() - 1;
        let pitch = self.grid.pitch();
        let corners = centres.map(|centre| self.grid.corner_slot(centre) as usize);
        let slots = corners.flat_map(|corner| [corner, (corner + pitch) & mask]);
        slots.clone().for_each(|slot| prefetch(&self.starts, slot));
        slots.map(|slot| self.starts[slot] as usize).for_each(|start| {
            // Five points to a cache line, and two cells seldom hold more than two lines.
            prefetch(&self.points, start);
            prefetch(&self.points, start + 5);
        });
    }

    /// The nearest point within `radius` of `centre` that `accept` passes, given its id and squared
    /// distance. Ties go to the lowest id.
    #[inline]
    pub fn nearest(
        &self,
        centre: Vec2,
        radius: f32,
        mut accept: impl FnMut(u32, f32) -> bool,
    ) -> Option<u32> {
        let mut best = Rank::LAST;
        self.for_each_within(centre, radius, |id, distance_squared| {
            let rank = Rank::new(distance_squared, id);
            if rank < best && accept(id, distance_squared) {
                best = rank;
            }
        });
        best.id()
    }

    /// As [`Self::nearest`], for a test that is cheap and often fails, such as "is an enemy". It is put
    /// to every point in the cells nearby, within `radius` or not, so that nothing branches on a point.
    #[inline]
    pub fn nearest_among(&self, centre: Vec2, radius: f32, is_wanted: impl Fn(u32) -> bool) -> Option<u32> {
        let mut best = Rank::limit(radius);
        self.for_each_run(centre, best, |run| {
            for point in &self.points[run] {
                best = best.min(select_unpredictable(is_wanted(point.id), point.rank(centre), Rank::LAST));
            }
        });
        best.id()
    }

    /// A bit for each of up to [`WORD`] `points` whose rank from `centre` beats `limit`. They are measured
    /// sixteen at a time, so there must be as many up to their end.
    fn within(&self, points: Range<usize>, centre: Vec2, limit: Rank) -> u64 {
        vectorised(
            #[inline(always)]
            || {
                let mut within = 0;
                for first in points.clone().step_by(LANES) {
                    let end = points.end.min(first + LANES);
                    let lanes = self.points[..end].last_chunk().expect("a long run ends here");
                    let new = Lanes16::Points(lanes).within(centre, limit) >> (first + LANES - end);
                    within |= u64::from(new) << (first - points.start);
                }
                within
            },
        )
    }

    /// Visits once each run of points in the cells that can hold one whose rank from `centre` beats `limit`.
    #[inline(always)]
    fn for_each_run(&self, centre: Vec2, limit: Rank, mut visit: impl FnMut(Range<usize>)) {
        let low = centre - limit.reach();
        let high = centre + limit.reach();
        let slots = self.grid.slots();
        let pitch = self.grid.pitch();
        // Rows that would overlap in the table are read as one, so that no point is seen twice.
        let (columns, rows) = match self.grid.extent(low, high) {
            Some((columns, rows)) if columns <= pitch && rows * pitch <= slots => (columns, rows),
            Some((columns, rows)) => (slots.min(columns + (rows - 1) * pitch), 1),
            None => (slots, 1),
        };
        let first = self.grid.slot(low) as usize;
        for run in (0..rows).flat_map(|row| self.runs(first + row * pitch, columns)) {
            visit(run);
        }
    }

    /// The points of `count` slots from `first` on: up to the table's end, and then from its start.
    #[inline(always)]
    fn runs(&self, first: usize, count: usize) -> [Range<usize>; 2] {
        let slots = self.grid.slots();
        let first = first & (slots - 1);
        let end = first + count.min(slots);
        let start = |slot: usize| self.starts[slot] as usize;
        [start(first)..start(end.min(slots)), 0..start(end.saturating_sub(slots))]
    }
}
