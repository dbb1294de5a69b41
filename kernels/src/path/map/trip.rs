//! One query on one map, as a graph for any A*.

use glam::IVec2;

use super::Map;
use crate::path::{
    Query, Space,
    cost::{self, Metric},
};

/// A [`Space`] whose nodes are a map's tiles and whose goal is a query's.
///
/// Its costs are integers in a private unit; [`Trip::length`] turns a sum of them into tiles.
#[derive(Clone, Copy, Debug)]
pub struct Trip<'a> {
    map: &'a Map,
    start: u32,
    goal: u32,
    goal_tile: IVec2,
    metric: Metric,
}

impl<'a> Trip<'a> {
    /// The cost of a straight step onto plain ground.
    pub const STEP_COST: u64 = cost::STRAIGHT;

    /// The trip that `query` asks for, unless one of its ends is blocked.
    #[inline]
    pub fn new(map: &'a Map, query: Query) -> Option<Self> {
        Some(Self {
            map,
            start: map.node(query.start)?,
            goal: map.node(query.goal)?,
            goal_tile: query.goal,
            metric: map.metric(),
        })
    }

    /// The node to search from.
    #[inline]
    pub fn start(&self) -> u32 {
        self.start
    }

    /// The node to search for.
    #[inline]
    pub fn goal(&self) -> u32 {
        self.goal
    }

    /// For a search from the goal: calls `visit` with each node from which one step reaches `node`,
    /// and the cost of that step.
    #[inline]
    pub fn for_each_step_onto(&self, node: u32, mut visit: impl FnMut(u32, u64)) {
        let weight = self.map.weight(node);
        self.map.for_each_neighbour(node, |previous, _, length| visit(previous, weight * length));
    }

    /// A sum of step costs as `straight + diagonal × √2`.
    #[inline]
    pub fn length(&self, cost: u64) -> f64 {
        self.map.length(cost)
    }
}

impl Space for Trip<'_> {
    #[inline]
    fn for_each_step(&self, node: u32, visit: impl FnMut(u32, u64)) {
        self.map.for_each_step(node, visit);
    }

    #[inline]
    fn estimate(&self, node: u32) -> u64 {
        self.metric.cost(self.goal_tile - self.map.tile(node))
    }

    #[inline]
    fn is_goal(&self, node: u32) -> bool {
        node == self.goal
    }
}
