//! Find the nearest point.

use std::{hint::select_unpredictable, ops::Range};

use glam::Vec2;
use swarmbench_engine::{prefetch, vectorised};

use super::{
    BoxTree, LEAF_POINTS,
    node::{Child, LANES, lanes_below},
};
use crate::{
    bits::ones,
    point::{Point, Rank},
};

/// How many searches ahead the cells, and then their points, are prefetched.
const CELLS_AHEAD: usize = 8;
const POINTS_AHEAD: usize = 4;

/// A point, and how it ranks. While `rank` is still the limit of the search, there is no point.
#[derive(Clone, Copy, Debug)]
struct Best {
    rank: Rank,
    index: usize,
}

impl BoxTree {
    /// The lowest rank from `centre`, leaving out the id `except`, or `limit` if no point beats it.
    #[inline]
    pub(crate) fn nearest(&self, centre: Vec2, limit: Rank, except: u32) -> Rank {
        self.search(centre, limit, except).rank
    }

    /// The point nearest to `centre` with its rank, if it beats `limit`.
    #[inline]
    pub(crate) fn nearest_point(&self, centre: Vec2, limit: Rank) -> Option<(Rank, Point)> {
        let Best { rank, index } = self.search(centre, limit, Rank::NOBODY);
        (rank < limit).then(|| (rank, self.points[index]))
    }

    /// Starts loading what later searches will read. `centre` gives the one that many searches on.
    #[inline(always)]
    pub(crate) fn prefetch(&self, centre: impl Fn(usize) -> Option<Vec2>) {
        let (Some(far), Some(near), 1..) = (centre(CELLS_AHEAD), centre(POINTS_AHEAD), self.live) else {
            return;
        };
        let (far, near) = (self.frame.around(far), self.frame.around(near));
        for (far_row, near_row) in [(far.top, near.top), (far.bottom, near.bottom)] {
            prefetch(&self.starts, far_row * self.frame.columns + far.left);
            let start = self.run(near, near_row).start;
            // Five points to a cache line, and a run is rarely longer than 25.
            (0..5).for_each(|line| prefetch(&self.points, start + 5 * line));
        }
    }

    #[inline(always)]
    fn search(&self, centre: Vec2, limit: Rank, except: u32) -> Best {
        let mut best = Best { rank: limit, index: 0 };
        if self.live == 0 {
            return best;
        }
        let window = self.frame.around(centre);
        let (upper, lower) = (self.run(window, window.top), self.run(window, window.bottom));
        if upper.len() + lower.len() <= 4 * LEAF_POINTS && window.bottom - window.top <= 1 {
            self.scan(upper, centre, except, &mut best);
            self.scan(lower, centre, except, &mut best);
            let reach = best.rank.reach();
            if reach.is_finite() && window.contains(self.frame.within(centre, reach)) {
                return best;
            }
        }
        self.descend(self.root, centre, except, &mut best);
        best
    }

    /// Opens the boxes of `node`, the nearest first, while one could hold a better point.
    fn descend(&self, node: u32, centre: Vec2, except: u32, best: &mut Best) {
        vectorised(
            #[inline(always)]
            || {
                let node = &self.nodes[node as usize];
                let ranks = node.ranks(centre);
                let mut open = lanes_below(&ranks, best.rank);
                while open != 0 {
                    let lane = ones(open.into()).min_by_key(|&lane| ranks[lane % LANES]).unwrap_or(0);
                    match node.children[lane] {
                        Child::Leaf { start, length } => {
                            self.scan(Child::points(start, length), centre, except, best)
                        }
                        Child::Node(child) => self.descend(child, centre, except, best),
                    }
                    open &= !(1 << lane) & lanes_below(&ranks, best.rank);
                }
            },
        );
    }

    #[inline(always)]
    fn scan(&self, run: Range<usize>, centre: Vec2, except: u32, best: &mut Best) {
        let mut found = *best;
        for (index, point) in run.clone().zip(&self.points[run]) {
            let rank = select_unpredictable(point.id == except, Rank::LAST, point.rank(centre));
            found.index = select_unpredictable(rank < found.rank, index, found.index);
            found.rank = found.rank.min(rank);
        }
        *best = found;
    }
}
