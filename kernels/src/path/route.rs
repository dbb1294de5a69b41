//! Where a planner writes its path.

use glam::IVec2;

use super::{
    Arena,
    leg::{DOWN, LEFT, Leg, RIGHT, UP, diagonal_first},
    paths::Row,
};

/// The path of the query in hand, written from start to goal, and a count of the work done.
#[derive(Debug, Default)]
pub struct Route {
    /// The legs of a whole block of queries. Those from `first` on are the current path's.
    pub(super) legs: Vec<Leg>,
    pub(super) first: usize,
    pub(super) expanded: u64,
    /// Straight scans, links read and the like: what takes time besides expanding nodes.
    pub(super) lookups: u64,
    /// The nodes that jump point search, or the entry to a hierarchy, has queued.
    pub(super) queued: u64,
}

impl Route {
    /// Extends the path by `offset`: its diagonal steps first, then its straight ones.
    #[inline]
    pub fn advance(&mut self, offset: IVec2) {
        for (direction, steps) in diagonal_first(offset) {
            self.go(direction, steps);
        }
    }

    /// The way that [`Self::advance`] would take from the other end.
    #[inline]
    pub(super) fn advance_straight_first(&mut self, offset: IVec2) {
        for (direction, steps) in diagonal_first(offset).into_iter().rev() {
            self.go(direction, steps);
        }
    }

    /// Extends the path by `offset` without a diagonal step: first up or down, then across.
    #[inline]
    pub(super) fn advance_vertical_first(&mut self, offset: IVec2) {
        self.go(if offset.y < 0 { UP } else { DOWN }, offset.y.unsigned_abs());
        self.go(if offset.x < 0 { LEFT } else { RIGHT }, offset.x.unsigned_abs());
    }

    /// Extends the path through `tiles`, of which the first is where the path ends now.
    #[inline]
    pub fn follow(&mut self, tiles: impl IntoIterator<Item = IVec2>) {
        tiles.into_iter().reduce(|from, to| {
            self.advance(to - from);
            to
        });
    }

    /// As [`Self::follow`], for tiles that come from the goal back to the start.
    #[inline]
    pub fn follow_backwards(&mut self, tiles: impl Iterator<Item = IVec2>, arena: &Arena) {
        self.follow(bumpalo::collections::Vec::from_iter_in(tiles, arena).iter().rev().copied());
    }

    /// Adds to the `nodes_expanded` metric.
    #[inline]
    pub fn count_expanded(&mut self, nodes: u64) {
        self.expanded += nodes;
    }

    /// Forgets all paths and counts.
    #[inline]
    pub(super) fn clear(&mut self) {
        self.legs.clear();
        *self = Self { legs: std::mem::take(&mut self.legs), ..Self::default() };
    }

    /// Has `plan` write the next path, and keeps its legs only if it gives a cost.
    #[inline]
    pub(super) fn write_row(&mut self, plan: impl FnOnce(&mut Self) -> Option<f64>) -> Row {
        self.first = self.legs.len();
        let cost = plan(self);
        if cost.is_none() {
            self.legs.truncate(self.first);
        }
        Row { cost: cost.unwrap_or(f64::INFINITY), end_leg: self.legs.len() }
    }

    #[inline]
    fn go(&mut self, direction: usize, mut steps: u32) {
        if steps == 0 {
            return;
        }
        if let Some(last) = self.legs[self.first..].last().filter(|last| last.direction() == direction) {
            steps += last.steps();
            self.legs.pop();
        }
        while steps > Leg::MAX_STEPS {
            self.legs.push(Leg::new(direction, Leg::MAX_STEPS));
            steps -= Leg::MAX_STEPS;
        }
        self.legs.push(Leg::new(direction, steps));
    }
}
