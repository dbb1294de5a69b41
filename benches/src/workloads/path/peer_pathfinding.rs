//! The `pathfinding` crate, given every advantage that its interface allows: nodes are single
//! integers, costs are exact integers, successors stay on the stack, and a shared goal gets one
//! `dijkstra_all`.

use arrayvec::ArrayVec;
use swarmbench_kernels::path::{Arena, Map, Planner, Query, Route, SharedGoal, Space, Trip};

/// From so many queries to one goal, `dijkstra_all` beats the crate's A* on most Moving AI maps.
const SHARED_FROM: usize = 6;

pub(super) struct Pathfinding {
    map: Map,
}

impl Pathfinding {
    pub(super) fn new(map: &Map) -> Self {
        Self { map: map.clone() }
    }
}

impl Planner for Pathfinding {
    /// The next node towards a shared goal, which is faster to read than the crate's hash map.
    type Scratch = Vec<u32>;

    fn scratch(&self) -> Vec<u32> {
        Vec::new()
    }

    fn plan(&self, query: Query, _: &mut Vec<u32>, _: &Arena, route: &mut Route) -> Option<f64> {
        let trip = Trip::new(&self.map, query)?;
        let successors = |&node: &u32| {
            route.count_expanded(1);
            let mut steps = ArrayVec::<_, 8>::new();
            trip.for_each_step(node, |next, cost| steps.push((next, cost)));
            steps
        };
        let (nodes, cost) = pathfinding::prelude::astar(
            &trip.start(),
            successors,
            |&node| trip.estimate(node),
            |&node| trip.is_goal(node),
        )?;
        route.follow(nodes.into_iter().map(|node| self.map.tile(node)));
        Some(trip.length(cost))
    }

    fn least_shared(&self) -> Option<usize> {
        Some(SHARED_FROM)
    }

    fn plan_shared(&self, shared: SharedGoal<'_>, next_nodes: &mut Vec<u32>) {
        let goal = shared.group().goal();
        let Some(trip) = Trip::new(&self.map, Query { start: goal, goal }) else { return };
        let predecessors = |&node: &u32| {
            let mut steps = ArrayVec::<_, 8>::new();
            trip.for_each_step_onto(node, |previous, cost| steps.push((previous, cost)));
            steps
        };
        let reached = pathfinding::prelude::dijkstra_all(&trip.goal(), predecessors);
        next_nodes.resize(self.map.node_count(), 0);
        reached.iter().for_each(|(&node, &(next, _))| next_nodes[node as usize] = next);
        shared.answer(reached.len() as u64 + 1, |query, route| {
            let start = self.map.node(query.start)?;
            let cost = if trip.is_goal(start) { 0 } else { reached.get(&start)?.1 };
            let onward = |&node: &u32| (!trip.is_goal(node)).then(|| next_nodes[node as usize]);
            route.follow(std::iter::successors(Some(start), onward).map(|node| self.map.tile(node)));
            Some(trip.length(cost))
        });
    }
}
