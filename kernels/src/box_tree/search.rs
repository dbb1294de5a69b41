//! Find the nearest point.

use glam::Vec2;
use swarmbench_engine::vectorised;

use super::{BoxTree, node::Child};
use crate::{
    cells::Best,
    point::{Point, Rank},
    sixteen::{ALL, Sixteen},
};

impl BoxTree {
    /// The point nearest to `centre` with its rank, if it beats `limit`.
    #[inline(always)]
    pub(crate) fn nearest_point(&self, centre: Vec2, limit: Rank) -> Option<(Rank, Point)> {
        let best = self.nearest(centre, limit, Rank::NOBODY);
        (best.rank < limit).then(|| (best.rank, self.cells.points[best.index]))
    }

    /// The point nearest to `centre` that beats `limit`, leaving out the id `except`.
    #[inline(always)]
    pub(crate) fn nearest(&self, centre: Vec2, limit: Rank, except: u32) -> Best {
        let mut best = Best::within(limit);
        if self.len() > 0 && !self.cells.search(centre, except, &mut best, 1) {
            self.descend(self.root, centre, except, &mut best);
        }
        best
    }

    /// Opens the boxes of `node`, the nearest first, while one could hold a better point.
    fn descend(&self, node: u32, centre: Vec2, except: u32, best: &mut Best) {
        vectorised(
            #[inline(always)]
            || {
                let node = &self.nodes[node as usize];
                let mut open = ALL;
                while let Some((_, lane)) = Sixteen::Boxes(&node.boxes).nearest(centre, open, best.rank) {
                    open &= !(1 << lane);
                    match node.children[lane] {
                        Child::Leaf { start, length } => {
                            self.cells.search_among(Child::points(start, length), centre, except, best);
                        }
                        Child::Node(child) => self.descend(child, centre, except, best),
                    }
                }
            },
        );
    }
}
