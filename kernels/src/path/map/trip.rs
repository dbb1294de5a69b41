//! One query on one map, as a graph for any A*.

use glam::IVec2;

use super::Map;
use crate::path::{Query, Space, cost};

/// A [`Space`] whose nodes are a map's tiles and whose goal is a query's.
///
/// Its costs are integers in a private unit; [`Trip::length`] turns a sum of them into tiles.
#[derive(Clone, Copy, Debug)]
pub struct Trip<'a> {
    map: &'a Map,
    start: u32,
    goal: u32,
    goal_tile: IVec2,
}

impl<'a> Trip<'a> {
    /// The cost of a straight step onto plain ground.
    pub const STEP_COST: u64 = cost::STRAIGHT;

    /// The trip that `query` asks for, unless one of its ends is blocked.
    #[inline]
    pub fn new(map: &'a Map, query: Query) -> Option<Self> {
        Some(Self { map, start: map.node(query.start)?, goal: map.node(query.goal)?, goal_tile: query.goal })
    }

    /// The node to search from.
    #[inline]
    pub fn start(&self) -> u32 {
        self.start
    }

    #[inline]
    pub(in crate::path) fn goal(&self) -> u32 {
        self.goal
    }

    /// A sum of step costs as `straight + diagonal × √2`.
    #[inline]
    pub fn length(&self, cost: u64) -> f64 {
        cost::length(cost)
    }
}

impl Space for Trip<'_> {
    #[inline]
    fn for_each_step(&self, node: u32, visit: impl FnMut(u32, u64)) {
        self.map.for_each_step(node, visit);
    }

    #[inline]
    fn estimate(&self, node: u32) -> u64 {
        let offset = self.goal_tile - self.map.tile(node);
        if self.map.is_grid() {
            cost::octile(offset)
        } else {
            offset.abs().max_element() as u64 * cost::STRAIGHT
        }
    }

    #[inline]
    fn is_goal(&self, node: u32) -> bool {
        node == self.goal
    }
}
