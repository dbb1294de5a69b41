//! A* over tiles with a bucket queue and stamped records.

use super::{Arena, Edit, Map, MapError, Planner, Progress, Query, Repair, Route, Search, Space, Trip};

/// [`Search`] as a planner. It serves every map and needs no set-up.
#[derive(Clone, Debug)]
pub struct AStar {
    map: Map,
    /// The share by which estimates are raised, in units of 2⁻³².
    slack: u64,
}

impl AStar {
    /// A planner for `map`.
    pub fn new(map: &Map) -> Self {
        Self::with_slack(map, 0.0)
    }

    /// Weighted A*: it trusts the estimate `1 + slack` times as much, so it expands fewer tiles, and
    /// its paths cost up to that many times the least. `slack` is taken as 0 to 1,000.
    pub fn with_slack(map: &Map, slack: f64) -> Self {
        Self { map: map.clone(), slack: (slack.clamp(0.0, 1000.0) * (1_u64 << 32) as f64) as u64 }
    }

    pub(super) fn map(&self) -> &Map {
        &self.map
    }
}

pub struct Scratch(Search);

impl Scratch {
    pub(super) fn new(map: &Map) -> Self {
        Self(Search::dense(map.node_count(), Trip::STEP_COST))
    }

    /// Searches `trip` with `estimate` in place of its own.
    #[inline]
    pub(super) fn plan(
        &mut self,
        map: &Map,
        trip: Trip,
        estimate: impl Fn(u32) -> u64,
        arena: &Arena,
        route: &mut Route,
    ) -> Option<f64> {
        let Self(search) = self;
        let space = TripWithEstimate { trip, estimate };
        search.grow(map.node_count());
        search.start(&space, trip.start());
        let progress = search.resume(&space, u64::MAX);
        route.count_expanded(search.expanded());
        let Progress::Found { goal, cost } = progress else { return None };
        route.follow_backwards(search.trace(goal).map(|node| map.tile(node)), arena);
        Some(trip.length(cost))
    }
}

struct TripWithEstimate<'a, F> {
    trip: Trip<'a>,
    estimate: F,
}

impl<F: Fn(u32) -> u64> Space for TripWithEstimate<'_, F> {
    #[inline]
    fn for_each_step(&self, node: u32, visit: impl FnMut(u32, u64)) {
        self.trip.for_each_step(node, visit);
    }

    #[inline]
    fn estimate(&self, node: u32) -> u64 {
        (self.estimate)(node)
    }

    #[inline]
    fn is_goal(&self, node: u32) -> bool {
        self.trip.is_goal(node)
    }
}

impl Planner for AStar {
    type Scratch = Scratch;

    fn scratch(&self) -> Scratch {
        Scratch::new(&self.map)
    }

    fn plan(&self, query: Query, scratch: &mut Scratch, arena: &Arena, route: &mut Route) -> Option<f64> {
        let trip = Trip::new(&self.map, query)?;
        if self.slack == 0 {
            return scratch.plan(&self.map, trip, |node| trip.estimate(node), arena, route);
        }
        // The bound holds although no tile is expanded twice, because the plain estimate is consistent.
        let raised = |plain: u64| plain + ((u128::from(plain) * u128::from(self.slack)) >> 32) as u64;
        scratch.plan(&self.map, trip, |node| raised(trip.estimate(node)), arena, route)
    }
}

impl Repair for AStar {
    fn edit(&mut self, edits: &[Edit]) -> Result<(), MapError> {
        self.map.apply(edits)
    }
}
