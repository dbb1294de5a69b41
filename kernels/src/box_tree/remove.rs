//! Remove points, and shrink the boxes that held them.

use glam::Vec2;

use super::{
    BoxTree,
    node::{Child, Place, lanes_below},
};
use crate::{
    bits::ones,
    point::{Point, Rank},
};

/// Its rank from anywhere is NaN, which beats nothing.
const REMOVED: Point = Point { position: Vec2::NAN, id: Rank::NOBODY };

/// Up to this many cells are opened one by one. Beyond that the tree skips the empty ones sooner.
const MOST_CELLS: usize = 9;

impl BoxTree {
    /// Removes each point that beats `limit` from `centre` and whose id `doomed` passes.
    #[inline]
    pub(crate) fn remove(&mut self, centre: Vec2, limit: Rank, doomed: &mut impl FnMut(u32) -> bool) {
        if self.live == 0 {
            return;
        }
        let window = self.frame.within(centre, limit.reach());
        let (columns, rows) = (window.left..window.right + 1, window.top..window.bottom + 1);
        if columns.len() * rows.len() > MOST_CELLS {
            self.remove_under(Child::Node(self.root), centre, limit, doomed);
            return;
        }
        for y in rows {
            for x in columns.clone() {
                let place = Place::of(x, y, self.frame.columns, 0);
                let child = self.nodes[place.node as usize].children[usize::from(place.lane)];
                if self.remove_under(child, centre, limit, doomed) {
                    self.shrink(place, child);
                }
            }
        }
    }

    /// Says whether it removed any. The boxes below `child` are then tight, but not its own.
    fn remove_under(
        &mut self,
        child: Child,
        centre: Vec2,
        limit: Rank,
        doomed: &mut impl FnMut(u32) -> bool,
    ) -> bool {
        let before = self.live;
        match child {
            Child::Leaf { start, length } => {
                let points = &mut self.points[Child::points(start, length)];
                let near = points
                    .iter()
                    .rev()
                    .fold(0, |near, point| near << 1 | u64::from(point.rank(centre) < limit));
                for index in ones(near) {
                    if doomed(points[index].id) {
                        points[index] = REMOVED;
                        self.live -= 1;
                    }
                }
            }
            Child::Node(node) => {
                let node = node as usize;
                for lane in ones(lanes_below(&self.nodes[node].ranks(centre), limit).into()) {
                    let child = self.nodes[node].children[lane];
                    if self.remove_under(child, centre, limit, doomed) {
                        let bounds = self.bounds(child);
                        self.nodes[node].set(lane, bounds);
                    }
                }
            }
        }
        self.live < before
    }

    /// Fits the box at `place` to `child`, and each box above it that this changes.
    fn shrink(&mut self, mut place: Place, mut child: Child) {
        loop {
            let bounds = self.bounds(child);
            let node = &mut self.nodes[place.node as usize];
            if node.get(place.lane.into()) == bounds {
                return;
            }
            node.set(place.lane.into(), bounds);
            let Some(parent) = node.parent else { return };
            (place, child) = (parent, Child::Node(place.node));
        }
    }
}
