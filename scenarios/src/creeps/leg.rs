//! What one search asks for, what it costs and estimates, and what it gives.

use super::{
    creep::Goal,
    ground::PLAIN,
    land::{Exit, Land},
    path::Path,
    tile::{Direction, LAST, Tile},
};

/// The cost of a point of fatigue. A diagonal step costs 1 more, which keeps paths straight.
pub(super) const UNIT: u32 = 16;

/// The estimate counts every step as plain, though roads cost half. Like the game's weighted
/// estimate, that gives up the very best path for a search that is several times smaller.
pub(super) const STEP_ESTIMATE: u32 = UNIT * PLAIN as u32;

/// The width of the queue's buckets, which is half a point of fatigue. It decides ties.
pub(super) const BUCKET_WIDTH: u32 = UNIT / 2;

/// One search to make.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Request {
    pub(super) player: u8,
    pub(super) from: Tile,
    pub(super) goal: Goal,
    pub(super) room_routing: bool,
    pub(super) around_creeps: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outcome {
    Found,
    /// The search expanded as many nodes as it may.
    GaveUp,
    NoPath,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Plan {
    pub(super) path: Path,
    pub(super) outcome: Outcome,
    pub(super) nodes: u64,
}

/// A request, and where its search ends: at the goal, or at the next exit of a route.
#[derive(Clone, Copy, Debug)]
pub(super) struct Leg {
    pub(super) request: Request,
    exit: Option<Exit>,
    /// The least and the most column and row of the tiles that can end the search.
    pub(super) ends: [[i32; 2]; 2],
}

impl Leg {
    pub(super) fn new(land: &Land, request: Request) -> Self {
        let exit = request.room_routing.then(|| land.exit(request.from, request.goal.tile)).flatten();
        let mut leg = Self { request, exit, ends: [[0; 2]; 2] };
        leg.ends = match exit {
            None => {
                let range = request.goal.range as i32;
                leg.position(land, request.goal.tile).map(|middle| [middle - range, middle + range])
            }
            Some(Exit { outward, tiles, .. }) => {
                let along = [tiles.trailing_zeros() as i32, tiles.ilog2() as i32];
                let edge = [if matches!(outward, 3 | 5) { LAST as i32 } else { 0 }; 2];
                if outward % 4 == 1 { [along, edge] } else { [edge, along] }
            }
        };
        leg
    }

    /// Whether the search is for a way round the creeps in one room. If it fails, it gives no path.
    pub(super) const fn is_routed_detour(&self) -> bool {
        self.request.room_routing && self.request.around_creeps
    }

    /// The nodes after which the search gives up. One room bounds a leg of a route, and without creeps
    /// in the way it must not fail.
    pub(super) const fn budget(&self, max_nodes: u64) -> u64 {
        if self.request.room_routing && !self.request.around_creeps { u64::MAX } else { max_nodes }
    }

    /// The first room's tiles are the lowest nodes, so that all routed searches use the same few records.
    #[inline]
    pub(super) const fn node(&self, tile: Tile) -> u32 {
        tile.0 ^ Tile::new(self.request.from.room(), 0, 0).0
    }

    #[inline]
    pub(super) const fn tile(&self, node: u32) -> Tile {
        Tile(self.node(Tile(node)))
    }

    /// The column and row of `tile`, counted as [`Self::ends`] are.
    #[inline]
    pub(super) fn position(&self, land: &Land, tile: Tile) -> [i32; 2] {
        if self.request.room_routing { [tile.x(), tile.y()] } else { land.position(tile) }.map(|at| at as i32)
    }

    /// The guess at the cost from `tile` to the ends.
    #[inline]
    pub(super) fn estimate_at(&self, land: &Land, tile: Tile) -> u32 {
        let at = self.position(land, tile);
        let distance =
            |axis: usize| (self.ends[axis][0] - at[axis]).max(at[axis] - self.ends[axis][1]).max(0);
        Self::estimate(distance(0) as u32, distance(1) as u32)
    }

    /// The estimate of a tile that lies at these distances from the ends.
    #[inline]
    pub(super) fn estimate(across: u32, down: u32) -> u32 {
        STEP_ESTIMATE * across.max(down) + across.min(down)
    }

    /// Whether `tile`, whose estimate is 0, ends the search.
    #[inline]
    pub(super) fn ends_at(&self, tile: Tile) -> bool {
        let is_exit = |exit: Exit| exit.tiles >> Exit::place_along(exit.outward, tile) & 1 == 1;
        self.exit.map_or(self.request.goal.holds(tile), is_exit)
    }

    /// The plan of a search that has ended. `steps` lead to its end or, if that was not found, to the tile
    /// that seemed nearest to it.
    pub(super) fn plan(&self, outcome: Outcome, nodes: u64, steps: impl Iterator<Item = Direction>) -> Plan {
        let path = match outcome {
            Outcome::Found => steps.chain(self.exit.map(|exit| exit.outward)).collect(),
            _ if self.is_routed_detour() => Path::EMPTY,
            _ => steps.collect(),
        };
        Plan { path, outcome, nodes }
    }
}
