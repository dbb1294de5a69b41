//! What we would ship.

use bumpalo::Bump;

use super::{
    AStar, JumpPoints, Map, Planner, Query, Route, Trip, astar, components::Components,
    contracted_map::ContractedMap, cost, hierarchy::Climb, jump_points, jumps::Spot, landmarks::Landmarks,
};

/// Vertices in the hierarchy's table for each 512 tiles of a map's side. At ten bytes a pair this
/// is 24 MB for 512×512, which leaves room within 64 MB for the links of the noisiest such map.
const CORE_PER_512: usize = 1536;

/// The table stops growing at 168 MB.
const MAX_CORE: usize = 4096;

/// The queries from which tables pay for their set-up against a search without them. On Moving AI's
/// maps that is 600 to 19,000, and the highest is taken so that no batch loses by them.
const PLAIN_GRID_QUERIES: usize = 20_000;
const ROOMS_QUERIES: usize = 2000;
const WEIGHTED_GRID_QUERIES: usize = 100;

/// The fastest planner once it is set up: a contraction hierarchy, and component labels that answer
/// a query with no path at once. A weighted grid gets landmarks in place of the hierarchy.
///
/// Where a hierarchy would take minutes to build, it keeps the labels and searches with
/// [`JumpPoints`] or [`AStar`]. That is past two million wall corners or four million open tiles of
/// rooms, or where thousands of corners all see each other. Landmarks stop at 16 million tiles.
#[derive(Debug)]
pub struct Tuned {
    map: Map,
    components: Option<Components>,
    method: Method,
}

#[derive(Debug)]
enum Method {
    Contracted(Box<ContractedMap>),
    JumpPoints(JumpPoints),
    Landmarks(Landmarks),
    AStar(AStar),
}

impl Tuned {
    /// Sets up a planner for `map`, on all threads of the current rayon pool.
    pub fn new(map: &Map) -> Self {
        let core_limit = (CORE_PER_512 * (map.node_count().isqrt() / 512)).clamp(CORE_PER_512, MAX_CORE);
        Self::around(map, ContractedMap::new(map, core_limit))
    }

    /// A planner for a map that changes again after so many `queries`. It builds tables only if
    /// they pay by then. Without them it may use the `slack` of [`AStar::with_slack`].
    pub fn for_batch(map: &Map, queries: usize, slack: f64) -> Self {
        let enough = match (map.is_grid(), map.is_plain_grid()) {
            (_, true) => PLAIN_GRID_QUERIES,
            (true, _) => WEIGHTED_GRID_QUERIES,
            _ => ROOMS_QUERIES,
        };
        if queries >= enough {
            return Self::new(map);
        }
        let plain = || Method::AStar(AStar::with_slack(map, slack));
        Self {
            map: map.clone(),
            components: None,
            method: JumpPoints::new(map).map_or_else(plain, Method::JumpPoints),
        }
    }

    pub(super) fn around(map: &Map, contracted: Option<ContractedMap>) -> Self {
        let components = Components::new(map);
        let method = contracted
            .map(|contracted| Method::Contracted(Box::new(contracted)))
            .or_else(|| JumpPoints::new(map).map(Method::JumpPoints))
            .or_else(|| Landmarks::new(map, &components).map(Method::Landmarks))
            .unwrap_or_else(|| Method::AStar(AStar::new(map)));
        Self { map: map.clone(), components: Some(components), method }
    }
}

pub struct Scratch(MethodScratch);

enum MethodScratch {
    Contracted(Climb),
    JumpPoints(jump_points::Scratch),
    AStar(astar::Scratch),
}

impl Planner for Tuned {
    type Scratch = Scratch;

    fn scratch(&self) -> Scratch {
        Scratch(match &self.method {
            Method::Contracted(planner) => MethodScratch::Contracted(planner.scratch()),
            Method::JumpPoints(planner) => MethodScratch::JumpPoints(planner.scratch()),
            Method::Landmarks(_) | Method::AStar(_) => MethodScratch::AStar(astar::Scratch::new(&self.map)),
        })
    }

    fn plan(&self, query: Query, scratch: &mut Scratch, arena: &Bump, route: &mut Route) -> Option<f64> {
        let spot = |tile| Some(Spot { tile, node: self.map.node(tile)?, cost: 0 });
        let ends = [spot(query.start)?, spot(query.goal)?];
        if self.components.as_ref().is_some_and(|components| !components.joined(ends[0].node, ends[1].node)) {
            return None;
        }
        match (&self.method, &mut scratch.0) {
            (Method::Contracted(planner), MethodScratch::Contracted(climb)) => {
                Some(cost::length(planner.plan(ends, climb, arena, route)))
            }
            (Method::JumpPoints(planner), MethodScratch::JumpPoints(scratch)) => {
                planner.plan(query, scratch, arena, route)
            }
            (Method::Landmarks(planner), MethodScratch::AStar(scratch)) => {
                planner.plan(Trip::new(&self.map, query)?, scratch, arena, route)
            }
            (Method::AStar(planner), MethodScratch::AStar(scratch)) => {
                planner.plan(query, scratch, arena, route)
            }
            _ => panic!("the scratch was made by another planner"),
        }
    }
}
