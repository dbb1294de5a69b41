//! The ways in which [`Tuned`](super::Tuned) answers one query on its own.

use super::{
    components::Components, landmarks::Landmarks, subgoal_hierarchy::SubgoalHierarchy,
    tile_hierarchy::TileHierarchy,
};
use crate::path::{
    AStar, Arena, Directions, JumpPoints, Map, Planner, Query, Route, Trip, astar,
    hierarchy::Climb,
    jump_points,
    jumps::{Jumps, Reached},
};

#[derive(Debug)]
pub(super) enum Method {
    Subgoals(SubgoalHierarchy),
    /// For rooms, and for weighted grids with four directions.
    Tiles(TileHierarchy<1>),
    /// For weighted grids with eight directions.
    DirectedTiles(TileHierarchy<2>),
    Landmarks(Landmarks),
    JumpPoints(JumpPoints),
    AStar(AStar),
}

/// The memory of each method, taken when that method first runs.
#[derive(Default)]
pub(super) struct MethodScratch {
    climb: Climb,
    jump_points: Option<jump_points::Scratch>,
    astar: Option<astar::Scratch>,
}

impl Method {
    /// A hierarchy, unless the map's graph is too large or too dense for one, or it would not pay.
    pub(super) fn hierarchy(
        map: &Map,
        jumps: Option<&Jumps>,
        components: &Components,
        core_limit: usize,
    ) -> Option<Self> {
        match jumps {
            Some(jumps) => SubgoalHierarchy::new(jumps, components, core_limit).map(Self::Subgoals),
            None if map.is_grid() && map.movement().directions == Directions::Eight => {
                TileHierarchy::new(map, core_limit).map(Self::DirectedTiles)
            }
            None => TileHierarchy::new(map, core_limit).map(Self::Tiles),
        }
    }

    /// Landmarks, for a weighted grid whose table fits.
    pub(super) fn landmarks(map: &Map, components: &Components) -> Option<Self> {
        (!map.is_plain_grid()).then(|| Landmarks::new(map, components).map(Self::Landmarks))?
    }

    pub(super) fn without_tables(map: &Map, jumps: Option<&Jumps>, slack: f64) -> Self {
        match jumps {
            Some(jumps) => Self::JumpPoints(JumpPoints::over(jumps.clone())),
            None => Self::AStar(AStar::with_slack(map, slack)),
        }
    }

    pub(super) fn scratch(&self, map: &Map) -> MethodScratch {
        let mut scratch = MethodScratch::default();
        match self {
            Self::Subgoals(method) => method.fit(&mut scratch.climb),
            Self::Tiles(method) => method.fit(&mut scratch.climb),
            Self::DirectedTiles(method) => method.fit(&mut scratch.climb),
            Self::JumpPoints(method) => scratch.jump_points = Some(method.scratch()),
            Self::Landmarks(_) | Self::AStar(_) => scratch.astar = Some(astar::Scratch::new(map)),
        }
        scratch
    }

    /// For a hierarchy, some path must join the `ends`.
    #[inline]
    pub(super) fn plan(
        &self,
        map: &Map,
        ends: [Reached; 2],
        scratch: &mut MethodScratch,
        arena: &Arena,
        route: &mut Route,
    ) -> Option<f64> {
        let MethodScratch { climb, jump_points, astar } = scratch;
        let query = Query { start: ends[0].tile, goal: ends[1].tile };
        let new_astar = || astar::Scratch::new(map);
        match self {
            Self::Subgoals(method) => Some(map.length(method.plan(ends, climb, arena, route))),
            Self::Tiles(method) => Some(map.length(method.plan(ends, climb, arena, route))),
            Self::DirectedTiles(method) => Some(map.length(method.plan(ends, climb, arena, route))),
            Self::Landmarks(method) => {
                method.plan(Trip::new(map, query)?, astar.get_or_insert_with(new_astar), arena, route)
            }
            Self::JumpPoints(method) => {
                method.look_or_plan(query, jump_points.get_or_insert_with(|| method.scratch()), arena, route)
            }
            Self::AStar(method) => method.plan(query, astar.get_or_insert_with(new_astar), arena, route),
        }
    }
}
