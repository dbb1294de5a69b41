//! A* over tiles with a bucket queue and stamped records.

use bumpalo::Bump;

use super::{Map, Planner, Progress, Query, Route, Search, Trip};

/// [`Search`] as a planner. It serves every map and needs no set-up.
#[derive(Clone, Debug)]
pub struct AStar {
    map: Map,
}

impl AStar {
    /// A planner for `map`.
    pub fn new(map: &Map) -> Self {
        Self { map: map.clone() }
    }
}

pub struct Scratch(Search);

impl Planner for AStar {
    type Scratch = Scratch;

    fn scratch(&self) -> Scratch {
        Scratch(Search::dense(self.map.node_count(), Trip::STEP_COST))
    }

    fn plan(
        &self,
        query: Query,
        Scratch(search): &mut Scratch,
        arena: &Bump,
        route: &mut Route,
    ) -> Option<f64> {
        let trip = Trip::new(&self.map, query)?;
        search.start(&trip, trip.start());
        let progress = search.resume(&trip, u64::MAX);
        route.count_expanded(search.expanded());
        let Progress::Found { goal, cost } = progress else { return None };
        route.follow_backwards(search.trace(goal).map(|node| self.map.tile(node)), arena);
        Some(trip.length(cost))
    }
}
