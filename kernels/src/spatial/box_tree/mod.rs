//! A grid under a hierarchy of boxes: nearest-point search that survives any spread of points.
//!
//! Most searches read the 2×2 cells around them and stop. The others descend a 16-way tree whose
//! boxes shrink as points are removed, so a hole costs nothing to cross. A crowded cell holds a grid
//! of its own. Each box knows its lowest id, so that ties are pruned too: on one spot, or seen from
//! a billion tiles away in `f32`, thousands of points are equally near.

mod build;
mod node;
mod remove;
mod search;

use node::{Child, Node};

use crate::spatial::{
    cells::{Bounds, Cells},
    point::{Point, Rank},
};

/// A cell with more points gets a grid of its own. An even spread puts about 6 in a cell.
const LEAF_POINTS: usize = 32;

/// Points that can be searched and removed, but not added.
#[derive(Clone, Debug, Default)]
pub(crate) struct BoxTree {
    /// After changing the cells, call [`Self::stack_boxes`].
    pub(crate) cells: Cells,
    /// The level just over `cells` comes first.
    nodes: Vec<Node>,
    root: u32,
}

impl BoxTree {
    /// The number of points that have not been removed.
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.cells.live
    }

    /// The points in cells that [`Self::stack_boxes`] must divide, which is most of its work if any.
    pub(crate) fn crowded_points(&self) -> usize {
        let lengths = self.cells.starts.array_windows().map(|[start, end]| end - start);
        lengths.filter(|&length| length as usize > LEAF_POINTS).sum::<u32>() as usize
    }

    /// The points that have not been removed.
    pub(crate) fn points(&self) -> impl Iterator<Item = Point> {
        self.cells.points.iter().copied().filter(|point| point.id != Rank::NO_ID)
    }

    #[inline(always)]
    fn bounds(&self, child: Child) -> Bounds {
        match child {
            Child::Leaf { start, length } => self.cells.bounds(Child::points(start, length)),
            Child::Node(node) => self.nodes[node as usize].bounds(),
        }
    }
}
