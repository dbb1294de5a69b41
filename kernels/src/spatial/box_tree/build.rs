//! Stack the boxes over the cells.

use std::{mem, ops::Range};

use swarmbench_engine::vectorised;

use super::{
    BoxTree, LEAF_POINTS,
    node::{Child, Node, NodeLane, SIDE},
};
use crate::spatial::{cells::Layout, lanes16::LANES, point::Point};

impl BoxTree {
    /// Replaces the tree's points, reusing its memory.
    pub(crate) fn rebuild(&mut self, points: &[Point]) {
        self.cells.rebuild(points.len(), |range| points[range].iter().copied());
        self.stack_boxes();
    }

    /// Replaces the boxes with ones that fit the cells as they are now.
    pub(crate) fn stack_boxes(&mut self) {
        self.nodes.clear();
        let starts = mem::take(&mut self.cells.starts);
        self.root = self.stack(self.cells.layout.columns, &starts);
        self.cells.starts = starts;
    }

    /// Adds the nodes over a grid of cells, the lowest level first, and returns their root.
    fn stack(&mut self, mut columns: usize, starts: &[u32]) -> u32 {
        let mut rows = (starts.len() - 1) / columns;
        let mut level = self.add_level(columns, rows);
        vectorised(
            #[inline(always)]
            || {
                for y in 0..rows {
                    for x in 0..columns {
                        let start = starts[y * columns + x];
                        let end = starts[y * columns + x + 1];
                        let child = match (end - start) as usize {
                            length @ ..=LEAF_POINTS => Child::Leaf { start, length: length as u8 },
                            _ => Child::Node(self.subdivide(start..end)),
                        };
                        self.attach(NodeLane::of(x, y, columns, level), child);
                    }
                }
            },
        );
        loop {
            columns = columns.div_ceil(SIDE);
            rows = rows.div_ceil(SIDE);
            if columns * rows == 1 {
                return level as u32;
            }
            let below = mem::replace(&mut level, self.add_level(columns, rows));
            for node in 0..columns * rows {
                let place = NodeLane::of(node % columns, node / columns, columns, level);
                self.attach(place, Child::Node((below + node) as u32));
            }
        }
    }

    /// Gives a crowded cell a grid of its own. The longer side of a box shrinks at least fourfold
    /// each time, so the range of `f32` bounds the depth.
    fn subdivide(&mut self, Range { start, end }: Range<u32>) -> u32 {
        let cell = start as usize..end as usize;
        let layout = Layout::over(self.cells.bounds(cell.clone()), cell.len());
        if layout.cells() == 1 {
            // No grid parts points on one spot, but any cut will do: boxes know their lowest id.
            let share = (end - start).div_ceil(LANES as u32).max(LEAF_POINTS as u32);
            let starts: [u32; LANES + 1] = std::array::from_fn(|lane| end.min(start + lane as u32 * share));
            return self.stack(SIDE, &starts);
        }
        let starts = self.cells.divide(cell, layout);
        self.stack(layout.columns, &starts)
    }

    fn add_level(&mut self, columns: usize, rows: usize) -> usize {
        let first = self.nodes.len();
        self.nodes.resize(first + columns.div_ceil(SIDE) * rows.div_ceil(SIDE), Node::EMPTY);
        first
    }

    #[inline(always)]
    fn attach(&mut self, place: NodeLane, child: Child) {
        if let Child::Node(node) = child {
            self.nodes[node as usize].parent = Some(place);
        }
        let bounds = self.bounds(child);
        let node = &mut self.nodes[place.node as usize];
        node.children[usize::from(place.lane)] = child;
        node.set(place.lane.into(), bounds);
    }
}
