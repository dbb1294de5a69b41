//! What we would ship for a map that stays as it is.

use bumpalo::Bump;

use super::{
    AStar, JumpPoints, Map, Planner, Query, Route, astar, components::Components,
    contracted_map::ContractedMap, cost, hierarchy::Climb, jump_points, jumps::Spot,
};

/// Vertices in the hierarchy's table for each 512 tiles of a map's side. At ten bytes a pair this
/// is 24 MB for 512×512, which leaves room within 64 MB for the links of the noisiest such map.
const CORE_PER_512: usize = 1536;

/// The table stops growing at 168 MB.
const MAX_CORE: usize = 4096;

/// The fastest planner once it is set up: a contraction hierarchy, and component labels that answer
/// a query with no path at once.
///
/// Where a hierarchy would take minutes to build, it keeps the labels and searches with
/// [`JumpPoints`] or [`AStar`]. That is past two million wall corners or four million open tiles of
/// weighted terrain, or where thousands of corners all see each other.
#[derive(Debug)]
pub struct Tuned {
    map: Map,
    components: Components,
    method: Method,
}

#[derive(Debug)]
enum Method {
    Contracted(Box<ContractedMap>),
    JumpPoints(JumpPoints),
    AStar(AStar),
}

impl Tuned {
    /// Sets up a planner for `map`, on all threads of the current rayon pool.
    pub fn new(map: &Map) -> Self {
        let core_limit = (CORE_PER_512 * (map.node_count().isqrt() / 512)).clamp(CORE_PER_512, MAX_CORE);
        Self::around(map, ContractedMap::new(map, core_limit))
    }

    pub(super) fn around(map: &Map, contracted: Option<ContractedMap>) -> Self {
        let method = match contracted {
            Some(contracted) => Method::Contracted(Box::new(contracted)),
            None => JumpPoints::new(map).map_or_else(|| Method::AStar(AStar::new(map)), Method::JumpPoints),
        };
        Self { map: map.clone(), components: Components::new(map), method }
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
            Method::AStar(planner) => MethodScratch::AStar(planner.scratch()),
        })
    }

    fn plan(&self, query: Query, scratch: &mut Scratch, arena: &Bump, route: &mut Route) -> Option<f64> {
        let spot = |tile| Some(Spot { tile, node: self.map.node(tile)?, cost: 0 });
        let ends = [spot(query.start)?, spot(query.goal)?];
        if !self.components.joined(ends[0].node, ends[1].node) {
            return None;
        }
        match (&self.method, &mut scratch.0) {
            (Method::Contracted(planner), MethodScratch::Contracted(climb)) => {
                Some(cost::length(planner.plan(ends, climb, arena, route)))
            }
            (Method::JumpPoints(planner), MethodScratch::JumpPoints(scratch)) => {
                planner.plan(query, scratch, arena, route)
            }
            (Method::AStar(planner), MethodScratch::AStar(scratch)) => {
                planner.plan(query, scratch, arena, route)
            }
            _ => panic!("the scratch was made by another planner"),
        }
    }
}
