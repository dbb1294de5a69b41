//! Find the nearest point.

use glam::Vec2;
use swarmbench_engine::vectorised;

use super::{BoxTree, node::Child};
use crate::spatial::{
    cells::Best,
    lanes16::{ALL, Lanes16},
    point::{Point, Rank},
};

/// Opening a box costs about as much as reading this many points in a row.
const POINTS_PER_STEP: usize = 64;

/// Fewer steps are never given up, so that small trees are searched as trees.
const LEAST_STEPS: usize = 16;

impl BoxTree {
    /// The point nearest to `centre` with its rank, if it beats `limit`.
    ///
    /// From the centre of a ring, every box is nearer than every point, and none can be ruled out. So a
    /// search that has cost as much as reading all points gives up, and reads them.
    #[inline(always)]
    pub(crate) fn nearest(&self, centre: Vec2, limit: Rank) -> Option<(Rank, Point)> {
        let mut best = Best::within(limit);
        let all = self.cells.all();
        let mut steps = LEAST_STEPS + all.len() / POINTS_PER_STEP;
        if !self.search(centre, Rank::NO_ID, &mut best, &mut steps) {
            self.cells.search_among(all, centre, Rank::NO_ID, &mut best);
        }
        (best.rank < limit).then(|| (best.rank, self.cells.points[best.index]))
    }

    /// The point nearest to `centre` that beats `limit`, leaving out the id `except`, or `None` if the search ran out of `steps`. Each box that it opens takes one.
    #[inline(always)]
    pub(crate) fn try_nearest(
        &self,
        centre: Vec2,
        limit: Rank,
        except: u32,
        steps: &mut usize,
    ) -> Option<Best> {
        let mut best = Best::within(limit);
        self.search(centre, except, &mut best, steps).then_some(best)
    }

    /// Improves `best`, and says whether it finished within `steps`.
    #[inline(always)]
    fn search(&self, centre: Vec2, except: u32, best: &mut Best, steps: &mut usize) -> bool {
        if self.len() > 0 && !self.cells.search(centre, except, best, 1) {
            *steps = self.descend(self.root, centre, except, best, *steps);
        }
        *steps > 0
    }

    /// Opens the boxes of `node`, the nearest first, while one could hold a better point and there
    /// are `steps`. Returns the steps that are left.
    fn descend(&self, node: u32, centre: Vec2, except: u32, best: &mut Best, mut steps: usize) -> usize {
        vectorised(
            #[inline(always)]
            move || {
                let node = &self.nodes[node as usize];
                let mut open = ALL;
                while steps > 0
                    && let Some((_, lane)) = Lanes16::Boxes(&node.boxes).nearest(centre, open, best.rank)
                {
                    open &= !(1 << lane);
                    steps -= 1;
                    match node.children[lane] {
                        Child::Leaf { start, length } => {
                            self.cells.search_among(Child::points(start, length), centre, except, best);
                        }
                        Child::Node(child) => steps = self.descend(child, centre, except, best, steps),
                    }
                }
                steps
            },
        )
    }
}
