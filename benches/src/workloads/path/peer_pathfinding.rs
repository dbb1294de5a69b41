//! The `pathfinding` crate's A*, given every advantage that its interface allows: nodes are single
//! integers, costs are exact integers, and successors stay on the stack.

use arrayvec::ArrayVec;
use bumpalo::Bump;
use swarmbench_kernels::path::{Map, Planner, Query, Route, Space, Trip};

pub(super) struct Pathfinding {
    map: Map,
}

impl Pathfinding {
    pub(super) fn new(map: &Map) -> Self {
        Self { map: map.clone() }
    }
}

impl Planner for Pathfinding {
    type Scratch = ();

    fn scratch(&self) {}

    fn plan(&self, query: Query, (): &mut (), _: &Bump, route: &mut Route) -> Option<f64> {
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
}
