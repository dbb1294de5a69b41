//! Sort the points into cells, and stack the boxes over them.

use std::{mem, ops::Range};

use swarmbench_engine::{prefetch, vectorised};

use super::{
    BoxTree, LEAF_POINTS,
    frame::Frame,
    node::{Bounds, Child, LANES, Node, Place, SIDE},
};
use crate::{
    counting::{counts_to_starts, take_place},
    point::Point,
};

/// How many points ahead a write is prefetched: enough to cover a miss to main memory.
const WRITES_AHEAD: usize = 24;

impl BoxTree {
    /// Replaces the tree's points, reusing its memory.
    pub(crate) fn rebuild(&mut self, points: impl ExactSizeIterator<Item = Point> + Clone) {
        self.live = points.len();
        self.points.resize(points.len(), Point::default());
        self.nodes.clear();
        self.frame = Frame::over(Bounds::around(points.clone()), points.len());
        let mut starts = mem::take(&mut self.starts);
        self.sort(self.frame, points, 0, &mut starts);
        self.root = self.stack(self.frame.columns, &starts);
        self.starts = starts;
    }

    /// Stores `points` from `first` on in the order of their cells, and writes where each cell
    /// starts, and the last one ends, to `starts`.
    fn sort(
        &mut self,
        frame: Frame,
        points: impl Iterator<Item = Point> + Clone,
        first: u32,
        starts: &mut Vec<u32>,
    ) {
        starts.clear();
        starts.resize(frame.cells() + 1, 0);
        starts[0] = first;
        let (ends, cells, sorted) = (&mut starts[1..], &mut self.cells, &mut self.points[..]);
        cells.resize(points.size_hint().0, 0);
        vectorised(
            #[inline(always)]
            || {
                let frame = { frame };
                for (cell, point) in cells.iter_mut().zip(points.clone()) {
                    *cell = frame.cell(point.position);
                }
            },
        );
        cells.iter().for_each(|&cell| ends[cell as usize] += 1);
        counts_to_starts(ends, first);
        for (index, (point, &cell)) in points.zip(&*cells).enumerate() {
            if let Some(&later) = cells.get(index + WRITES_AHEAD) {
                prefetch(sorted, ends[later as usize] as usize);
            }
            sorted[take_place(&mut ends[cell as usize])] = point;
        }
    }

    /// Adds the nodes over a grid of cells, the lowest level first, and returns their root.
    fn stack(&mut self, mut columns: usize, starts: &[u32]) -> u32 {
        let mut rows = (starts.len() - 1) / columns;
        let mut level = self.add_level(columns, rows);
        for (y, x) in (0..rows).flat_map(|y| (0..columns).map(move |x| (y, x))) {
            let (start, end) = (starts[y * columns + x], starts[y * columns + x + 1]);
            let child = match (end - start) as usize {
                length @ ..=LEAF_POINTS => Child::Leaf { start, length: length as u8 },
                _ => Child::Node(self.nest(start..end)),
            };
            self.adopt(Place::of(x, y, columns, level), child);
        }
        loop {
            (columns, rows) = (columns.div_ceil(SIDE), rows.div_ceil(SIDE));
            if columns * rows == 1 {
                return level as u32;
            }
            let below = mem::replace(&mut level, self.add_level(columns, rows));
            for node in 0..columns * rows {
                let place = Place::of(node % columns, node / columns, columns, level);
                self.adopt(place, Child::Node((below + node) as u32));
            }
        }
    }

    /// Gives a crowded cell a grid of its own. The longer side of a box shrinks at least fourfold
    /// each time, so the range of `f32` bounds the depth.
    fn nest(&mut self, Range { start, end }: Range<u32>) -> u32 {
        let points = &self.points[start as usize..end as usize];
        let frame = Frame::over(Bounds::around(points.iter().copied()), points.len());
        if frame.cells() == 1 {
            // No grid parts points on one spot, but any cut will do: boxes know their lowest id.
            let share = (end - start).div_ceil(LANES as u32).max(LEAF_POINTS as u32);
            let starts: [u32; LANES + 1] = std::array::from_fn(|lane| end.min(start + lane as u32 * share));
            return self.stack(SIDE, &starts);
        }
        let (unsorted, mut starts) = (points.to_vec(), Vec::new());
        self.sort(frame, unsorted.iter().copied(), start, &mut starts);
        drop(unsorted);
        self.stack(frame.columns, &starts)
    }

    fn add_level(&mut self, columns: usize, rows: usize) -> usize {
        let first = self.nodes.len();
        self.nodes.resize(first + columns.div_ceil(SIDE) * rows.div_ceil(SIDE), Node::EMPTY);
        first
    }

    #[inline(always)]
    fn adopt(&mut self, place: Place, child: Child) {
        if let Child::Node(node) = child {
            self.nodes[node as usize].parent = Some(place);
        }
        let bounds = self.bounds(child);
        let node = &mut self.nodes[place.node as usize];
        node.children[usize::from(place.lane)] = child;
        node.set(place.lane.into(), bounds);
    }
}
