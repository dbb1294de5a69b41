//! Remove points, and shrink the boxes that held them.

use glam::Vec2;
use swarmbench_engine::{ones, vectorised};

use super::{
    BoxTree,
    node::{Child, NodeLane},
};
use crate::spatial::{lanes16::Lanes16, point::Rank};

/// Up to this many cells are opened one by one. Beyond that the tree skips the empty ones sooner.
const MOST_CELLS: usize = 9;

impl BoxTree {
    /// Removes each point that beats `limit` from `centre` and whose id `should_remove` passes. It may also
    /// offer `should_remove` points that lose to `limit` by id alone.
    #[inline(always)]
    pub(crate) fn remove(&mut self, centre: Vec2, limit: Rank, should_remove: &mut impl FnMut(u32) -> bool) {
        if self.len() == 0 {
            return;
        }
        let window = self.cells.layout.within(centre, limit.reach());
        let columns = window.left..window.right + 1;
        let rows = window.rows();
        if columns.len() * rows.len() > MOST_CELLS {
            self.remove_under(Child::Node(self.root), centre, limit, should_remove);
            return;
        }
        for y in rows {
            for x in columns.clone() {
                let place = NodeLane::of(x, y, self.cells.layout.columns, 0);
                let child = self.nodes[place.node as usize].children[usize::from(place.lane)];
                if self.remove_under(child, centre, limit, should_remove) {
                    self.shrink(place, child);
                }
            }
        }
    }

    /// Says whether it removed any point. The boxes below `child` are then tight, but not its own.
    #[inline(always)]
    fn remove_under(
        &mut self,
        child: Child,
        centre: Vec2,
        limit: Rank,
        should_remove: &mut impl FnMut(u32) -> bool,
    ) -> bool {
        let before = self.len();
        match child {
            Child::Leaf { start, length } => {
                self.cells.remove_among(Child::points(start, length), centre, limit, should_remove)
            }
            Child::Node(node) => self.remove_in_node(node as usize, centre, limit, should_remove),
        }
        self.len() < before
    }

    fn remove_in_node(
        &mut self,
        node: usize,
        centre: Vec2,
        limit: Rank,
        should_remove: &mut impl FnMut(u32) -> bool,
    ) {
        vectorised(
            #[inline(always)]
            || {
                for lane in ones(Lanes16::Boxes(&self.nodes[node].boxes).within(centre, limit).into()) {
                    if Lanes16::Boxes(&self.nodes[node].boxes).rank(lane, centre) >= limit {
                        continue;
                    }
                    let child = self.nodes[node].children[lane];
                    if self.remove_under(child, centre, limit, should_remove) {
                        let bounds = self.bounds(child);
                        self.nodes[node].set(lane, bounds);
                    }
                }
            },
        );
    }

    /// Fits the box at `place` to `child`, and each box above it that this changes.
    #[inline(always)]
    fn shrink(&mut self, mut place: NodeLane, mut child: Child) {
        loop {
            let bounds = self.bounds(child);
            let node = &mut self.nodes[place.node as usize];
            if node.get(place.lane.into()) == bounds {
                return;
            }
            node.set(place.lane.into(), bounds);
            let Some(parent) = node.parent else { return };
            child = Child::Node(place.node);
            place = parent;
        }
    }
}
