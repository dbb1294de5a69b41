//! A hierarchy over the subgoals of a plain grid.

use bumpalo::collections::Vec as ArenaVec;
use swarmbench_engine::Random;

use super::{components::Components, subgoals::Subgoals};
use crate::path::{
    Arena, Directions, JumpPoints, Planner, Query, Route,
    cost::{self, Metric},
    hierarchy::{Climb, Costs, GOAL, MapHierarchy, START},
    jumps::{Jumps, Reached, Scan},
};

/// Past this, set-up would take minutes or gigabytes.
const MAX_SUBGOALS: usize = 1 << 21;

/// Random queries by which set-up judges whether a hierarchy will pay.
const TRIALS: usize = 64;

/// The jump points that the two ends of a query see. Moving AI's maps have 5 to 50, and open ground
/// with 0.3 to 3% of scattered obstacles has over 100.
const MANY_SEEN: u64 = 100;

#[derive(Debug)]
pub(super) struct SubgoalHierarchy {
    entrance: Entrance,
    subgoals: MapHierarchy<1>,
}

/// What finds the subgoals by which a path can leave a tile.
#[derive(Debug)]
enum Entrance {
    Eight(Jumps),
    Four(Subgoals),
}

impl SubgoalHierarchy {
    /// `None` if the graph of subgoals is too large or too dense to contract, or would not pay.
    pub(super) fn new(jumps: &Jumps, components: &Components, core_limit: usize) -> Option<Self> {
        let map = &jumps.map;
        let graph = Subgoals::new(map);
        let nodes: Vec<u32> =
            map.open_nodes().filter(|&node| graph.contains(map.tile(node))).take(MAX_SUBGOALS + 1).collect();
        if nodes.len() > MAX_SUBGOALS
            || (nodes.len() > core_limit
                && is_open_scatter(jumps, components, nodes.len() / core_limit.max(1)))
        {
            return None;
        }
        let for_each_link = |node: u32, visit: &mut dyn FnMut(u32, Costs<1>)| {
            graph.for_each_link(map.tile(node), |to, cost| visit(to, Costs([cost])));
        };
        let subgoals = MapHierarchy::new(map, map.metric(), &nodes, for_each_link, core_limit)?;
        let entrance = match map.movement().directions {
            Directions::Eight => Entrance::Eight(jumps.clone()),
            Directions::Four => Entrance::Four(graph),
        };
        Some(Self { entrance, subgoals })
    }

    #[inline]
    pub(super) fn fit(&self, climb: &mut Climb) {
        climb.fit(&self.subgoals.hierarchy);
    }

    /// Writes a shortest path between two ends that some path joins, and gives its cost.
    #[inline]
    pub(super) fn plan(
        &self,
        ends: [Reached; 2],
        climb: &mut Climb,
        arena: &Arena,
        route: &mut Route,
    ) -> u64 {
        self.fit(climb);
        match &self.entrance {
            Entrance::Eight(jumps) => self.plan_eight(jumps, ends, climb, arena, route),
            Entrance::Four(graph) => self.plan_four(graph, ends, climb, arena, route),
        }
    }

    /// Enters the hierarchy by the jump points that each end sees. Every jump point is a subgoal,
    /// and they are several times fewer than the subgoals in sight.
    fn plan_eight(
        &self,
        jumps: &Jumps,
        ends: [Reached; 2],
        climb: &mut Climb,
        arena: &Arena,
        route: &mut Route,
    ) -> u64 {
        let [start, goal] = ends.map(|end| end.tile);
        if let Some(cost) = jumps.write_if_in_sight(start, goal, route) {
            return cost;
        }
        climb.start([start, goal], cost::octile);
        let mut seen = JumpPointsSeen { jumps, points: ArenaVec::with_capacity_in(64, arena) };
        for end in [GOAL, START] {
            seen.points.clear();
            jumps.all_around(ends[end], &mut seen);
            for point in &seen.points {
                climb.seed(end, self.subgoals.vertex(point.node), point.cost, cost::octile);
            }
        }
        let meeting = climb.meet(&self.subgoals.hierarchy, cost::octile, arena, route);

        // A path with one bend may pass no jump point of the goal after the start's.
        let mut best = meeting.cost;
        let mut bend = None;
        for point in &seen.points {
            let cost = point.cost + cost::octile(goal - point.tile);
            if cost < best && jumps.in_sight(goal, point.tile) {
                best = cost;
                bend = Some(point.tile);
            }
        }
        match bend {
            Some(bend) => {
                route.advance(bend - start);
                route.advance_straight_first(goal - bend);
            }
            None => climb.write_path(&self.subgoals.hierarchy, meeting, arena, route),
        }
        best
    }

    fn plan_four(
        &self,
        graph: &Subgoals,
        ends: [Reached; 2],
        climb: &mut Climb,
        arena: &Arena,
        route: &mut Route,
    ) -> u64 {
        let estimate = |offset| Metric::MANHATTAN.cost(offset);
        let [start, goal] = ends.map(|end| end.tile);
        if graph.is_clear_vertical_first(start, goal) {
            route.advance_vertical_first(goal - start);
            return estimate(goal - start);
        }
        climb.start([start, goal], estimate);
        for end in [START, GOAL] {
            let mut seed = |node, cost| climb.seed(end, self.subgoals.vertex(node), cost, estimate);
            match graph.contains(ends[end].tile) {
                true => seed(ends[end].node, 0),
                false => graph.for_each_link(ends[end].tile, seed),
            }
        }
        let meeting = climb.meet(&self.subgoals.hierarchy, estimate, arena, route);
        climb.write_path(&self.subgoals.hierarchy, meeting, arena, route);
        meeting.cost
    }
}

/// Whether the map is open ground with scattered obstacles. There the ends of a query see about as
/// many jump points as a whole search expands, so a hierarchy is slow to build and slower to use.
/// It loses by more, the more `cores` the graph would fill.
fn is_open_scatter(jumps: &Jumps, components: &Components, cores: usize) -> bool {
    let map = &jumps.map;
    if map.movement().directions == Directions::Four {
        return false;
    }
    let open: Vec<u32> = map.open_nodes().collect();
    let mut random = Random::new(0, 0, 0);
    let pairs = (0..TRIALS).map(|_| [(); 2].map(|()| open[random.below(open.len() as u64) as usize]));
    let pairs: Vec<[u32; 2]> = pairs.filter(|&[start, goal]| components.joined(start, goal)).collect();
    let arena = Arena::new();
    let mut seen = JumpPointsSeen { jumps, points: ArenaVec::new_in(&arena) };
    for &node in pairs.as_flattened() {
        jumps.all_around(Reached { tile: map.tile(node), node, cost: 0 }, &mut seen);
    }
    let seen = seen.points.len() as u64;
    if seen <= MANY_SEEN * pairs.len() as u64 {
        return false;
    }
    let search = JumpPoints::over(jumps.clone());
    let mut scratch = search.scratch();
    let mut route = Route::default();
    for [start, goal] in pairs {
        search.plan(Query { start: map.tile(start), goal: map.tile(goal) }, &mut scratch, &arena, &mut route);
    }
    // Fitted to where the two methods tie, at sides of 512 and 1,024.
    route.expanded < seen * (48 + cores as u64) / 32
}

struct JumpPointsSeen<'a> {
    jumps: &'a Jumps,
    points: ArenaVec<'a, Reached>,
}

impl Scan for JumpPointsSeen<'_> {
    #[inline(always)]
    fn stopped(&mut self, from: Reached, direction: usize, steps: u32) {
        if let Some(point) = self.jumps.land(from, direction, steps) {
            self.points.push(point);
        }
    }
}
