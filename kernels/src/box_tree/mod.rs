//! A grid under a hierarchy of boxes: nearest-point search that survives any spread of points.
//!
//! Most searches read the 2×2 cells around them and stop. The others descend a 16-way tree whose
//! boxes shrink as points are removed, so a hole costs nothing to cross. A crowded cell holds a grid
//! of its own. Each box knows its lowest id, so that ties are pruned too: on one spot, or seen from
//! a billion tiles away in `f32`, thousands of points are equally near.

mod build;
mod frame;
mod node;
mod remove;
mod search;

use std::ops::Range;

use frame::{Frame, Window};
use node::{Bounds, Child, Node};

use crate::point::{Point, Rank};

/// A cell with more points gets a grid of its own. An even spread puts about 8 in a cell.
const LEAF_POINTS: usize = 32;

/// Points that can be searched and removed, but not added.
#[derive(Clone, Debug, Default)]
pub(crate) struct BoxTree {
    /// In the order of their cells. Removed points keep their place.
    points: Vec<Point>,
    live: usize,
    frame: Frame,
    /// Where each cell of `frame` starts in `points`, and after them where the last one ends.
    starts: Vec<u32>,
    /// The level just over the cells of `frame` comes first.
    nodes: Vec<Node>,
    root: u32,
    /// Working memory of the sort: each point's cell.
    cells: Vec<u32>,
}

impl BoxTree {
    /// The number of points that have not been removed.
    pub(crate) fn len(&self) -> usize {
        self.live
    }

    /// The points that have not been removed.
    pub(crate) fn points(&self) -> impl Iterator<Item = Point> {
        self.points.iter().copied().filter(|point| point.id != Rank::NOBODY)
    }

    /// The points in row `y` of `window`.
    #[inline(always)]
    fn run(&self, window: Window, y: usize) -> Range<usize> {
        let row = &self.starts[y * self.frame.columns..];
        row[window.left] as usize..row[window.right + 1] as usize
    }

    #[inline(always)]
    fn bounds(&self, child: Child) -> Bounds {
        match child {
            Child::Leaf { start, length } => {
                Bounds::around(self.points[Child::points(start, length)].iter().copied())
            }
            Child::Node(node) => self.nodes[node as usize].bounds(),
        }
    }
}
