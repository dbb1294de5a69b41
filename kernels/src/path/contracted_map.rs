//! A map as a [`Hierarchy`]: over the subgoals of a grid, or over all open tiles of rooms.

use bumpalo::{Bump, collections::Vec as ArenaVec};
use glam::IVec2;
use rayon::prelude::*;

use super::{
    Map, Route,
    cost::{self, STRAIGHT},
    hierarchy::{Climb, DENSE_LINKS, Hierarchy, Link},
    jumps::{Jumps, Scan, Spot},
    subgoals::Subgoals,
};

/// Past these, set-up would take minutes or gigabytes. Subgoals have more links than tiles do.
const MAX_SUBGOALS: usize = 1 << 21;
const MAX_TILES: usize = 1 << 22;

#[derive(Debug)]
pub(super) struct ContractedMap {
    map: Map,
    /// On a grid, finds the subgoals by which a path can leave a tile.
    jumps: Option<Jumps>,
    /// The hierarchy's vertex at each node that has one.
    vertices: Vec<u32>,
    hierarchy: Hierarchy,
}

impl ContractedMap {
    /// `None` if the map's graph is too large or too dense to contract, or is a weighted grid. There
    /// a link's two ways cannot be made to cost the same, because steps differ in length.
    pub(super) fn new(map: &Map, core_limit: usize) -> Option<Self> {
        if map.is_grid() && !map.is_plain_grid() {
            return None;
        }
        let subgoals = map.is_grid().then(|| Subgoals::new(map));
        let is_vertex =
            |&node: &u32| subgoals.as_ref().is_none_or(|subgoals| subgoals.contains(map.tile(node)));
        let for_each_link = |node: u32, visit: &mut dyn FnMut(u32, u64)| match &subgoals {
            Some(subgoals) => subgoals.for_each_link(map.tile(node), visit),
            // Charging both ends makes a link cost the same both ways. A path then pays twice for
            // each tile but its ends, which `plan_on_tiles` undoes.
            None => map.for_each_step(node, |to, cost| visit(to, cost + map.weight(node) * STRAIGHT)),
        };
        let limit = if map.is_grid() { MAX_SUBGOALS } else { MAX_TILES };
        let nodes: Vec<u32> = map.open_nodes().filter(is_vertex).take(limit + 1).collect();
        if nodes.len() > limit {
            return None;
        }
        let degree = |&node: &u32| {
            let mut links = 0;
            for_each_link(node, &mut |_, _| links += 1);
            links
        };
        let degrees: Vec<usize> = nodes.par_iter().map(degree).collect();
        if nodes.len() > core_limit
            && degrees.iter().filter(|&&links| links > DENSE_LINKS).count() > core_limit / 2
        {
            return None;
        }

        let mut vertices = vec![0; map.node_count()];
        nodes.iter().zip(0..).for_each(|(&node, vertex)| vertices[node as usize] = vertex);
        let links_of = |(&node, degree): (&u32, usize)| {
            let mut links = Vec::with_capacity(degree);
            for_each_link(node, &mut |to, cost| links.push(Link::direct(vertices[to as usize], cost)));
            links
        };
        let graph = nodes.par_iter().zip(degrees).map(links_of).collect();
        let (hierarchy, numbers) =
            Hierarchy::new(graph, |vertex| map.tile(nodes[vertex as usize]), core_limit);
        nodes.iter().zip(numbers).for_each(|(&node, number)| vertices[node as usize] = number);
        Some(Self { map: map.clone(), jumps: Jumps::new(map), vertices, hierarchy })
    }

    pub(super) fn scratch(&self) -> Climb {
        Climb::new(&self.hierarchy)
    }

    /// Writes a shortest path between two ends that some path joins, and gives its cost.
    #[inline]
    pub(super) fn plan(&self, ends: [Spot; 2], climb: &mut Climb, arena: &Bump, route: &mut Route) -> u64 {
        match &self.jumps {
            Some(jumps) => self.plan_on_grid(jumps, ends, climb, arena, route),
            None => self.plan_on_tiles(ends, climb, arena, route),
        }
    }

    /// Enters the hierarchy by the jump points that each end sees. Every jump point is a subgoal,
    /// and they are several times fewer than the subgoals in sight.
    fn plan_on_grid(
        &self,
        jumps: &Jumps,
        ends: [Spot; 2],
        climb: &mut Climb,
        arena: &Bump,
        route: &mut Route,
    ) -> u64 {
        let [start, goal] = ends.map(|end| end.tile);
        if jumps.in_sight(start, goal) {
            route.advance(goal - start);
            return cost::octile(goal - start);
        }
        if jumps.in_sight(goal, start) {
            route.advance_straight_first(goal - start);
            return cost::octile(goal - start);
        }
        climb.start([start, goal], cost::octile);
        let mut seen = JumpPointsSeen { jumps, spots: ArenaVec::with_capacity_in(64, arena) };
        for end in [1, 0] {
            seen.spots.clear();
            jumps.all_around(ends[end], &mut seen);
            for spot in &seen.spots {
                climb.seed(end, self.vertices[spot.node as usize], spot.cost, cost::octile);
            }
        }
        let meeting = climb.meet(&self.hierarchy, cost::octile, arena, route);

        // A path with one bend may pass no jump point of the goal after the start's.
        let (mut best, mut bend) = (meeting.cost, None);
        for spot in &seen.spots {
            let cost = spot.cost + cost::octile(goal - spot.tile);
            if cost < best && jumps.in_sight(goal, spot.tile) {
                (best, bend) = (cost, Some(spot.tile));
            }
        }
        match bend {
            Some(bend) => {
                route.advance(bend - start);
                route.advance_straight_first(goal - bend);
            }
            None => climb.write_path(&self.hierarchy, meeting, arena, route),
        }
        best
    }

    fn plan_on_tiles(&self, ends: [Spot; 2], climb: &mut Climb, arena: &Bump, route: &mut Route) -> u64 {
        let estimate = |offset: IVec2| offset.abs().max_element() as u64 * 2 * STRAIGHT;
        climb.start(ends.map(|end| end.tile), estimate);
        for end in [0, 1] {
            climb.seed(end, self.vertices[ends[end].node as usize], 0, estimate);
        }
        let meeting = climb.meet(&self.hierarchy, estimate, arena, route);
        climb.write_path(&self.hierarchy, meeting, arena, route);
        let [start, goal] = ends.map(|end| self.map.weight(end.node) * STRAIGHT);
        (meeting.cost + goal - start) / 2
    }
}

struct JumpPointsSeen<'a> {
    jumps: &'a Jumps,
    spots: ArenaVec<'a, Spot>,
}

impl Scan for JumpPointsSeen<'_> {
    #[inline(always)]
    fn stopped(&mut self, from: Spot, direction: usize, steps: u32) {
        if let Some(spot) = self.jumps.land(from, direction, steps) {
            self.spots.push(spot);
        }
    }
}
