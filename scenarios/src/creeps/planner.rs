//! The one planner of all variants: A* over tiles, to a goal or to the next exit of a route.

use std::cell::Cell;

use swarmbench_kernels::path::{Progress, Search, Space};

use super::{
    creep::Goal,
    ground::PLAIN,
    land::{Exit, Land},
    path::Path,
    tile::{LAST, MAX_ROOMS, ROOM_TILES, Tile},
    zone::Zone,
};

/// The cost of a point of fatigue. A diagonal step costs 1 more, which keeps paths straight.
const UNIT: u64 = 16;

/// The estimate counts every step as plain, though roads cost half. Like the game's weighted
/// estimate, that gives up the very best path for a search that is several times smaller.
const STEP_ESTIMATE: u64 = UNIT * PLAIN as u64;

/// Makes the queue's buckets half a point of fatigue wide.
const QUEUE_STEP: u64 = 8 * UNIT;

/// One search to make.
#[derive(Clone, Copy, Debug)]
pub(super) struct Request {
    pub(super) player: u8,
    pub(super) from: Tile,
    pub(super) goal: Goal,
    pub(super) room_routing: bool,
    pub(super) around_creeps: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Plan {
    /// Unless the search found its end, the way to the tile that seemed nearest to it.
    pub(super) path: Path,
    pub(super) progress: Progress,
    pub(super) nodes: u64,
}

#[derive(Debug)]
pub(super) struct Planner {
    search: Search,
    /// A bit for each tile where the player sees a creep, during a search around creeps.
    creeps: Vec<u64>,
    trail: Vec<Tile>,
}

impl Planner {
    pub(super) fn new(room_routing: bool) -> Self {
        let mut search =
            Search::dense(if room_routing { ROOM_TILES } else { MAX_ROOMS * ROOM_TILES }, QUEUE_STEP);
        search.reserve(ROOM_TILES, 0);
        Self { search, creeps: vec![0; MAX_ROOMS * ROOM_TILES / 64], trail: Vec::with_capacity(ROOM_TILES) }
    }

    pub(super) fn plan(&mut self, zone: &Zone, request: Request) -> Plan {
        let Request { player, from, goal, room_routing, around_creeps } = request;
        let exit = room_routing.then(|| zone.land.exit(from, goal.tile)).flatten();
        let rooms = if room_routing { from.room()..from.room() + 1 } else { 0..zone.rooms.len() as u8 };
        let in_sight = rooms.filter(|&room| around_creeps && zone.look(player, room).is_some());
        let seen = in_sight.flat_map(|room| zone.roster(room)).map(|entry| zone.creep(entry.id).tile.index());
        seen.clone().for_each(|tile| self.creeps[tile / 64] |= 1 << (tile % 64));

        let mut leg = Leg::new(zone, request, exit, &self.creeps);
        leg.nearest = Cell::new((u64::MAX, leg.node(from)));
        self.search.start(&leg, leg.node(from));
        // One room bounds a leg of a route, and without creeps in the way it must not fail.
        let budget = if room_routing && !around_creeps { u64::MAX } else { zone.rules.max_nodes };
        let progress = self.search.resume(&leg, budget);
        let (end, crossing) = match progress {
            Progress::Found { goal, .. } => (goal, exit.map(|exit| exit.outward)),
            _ => (leg.nearest.get().1, None),
        };
        self.trail.clear();
        self.trail.extend(self.search.trace(end).map(|node| leg.tile(node)));
        seen.for_each(|tile| self.creeps[tile / 64] = 0);
        let path =
            self.trail.windows(2).rev().map(|step| step[1].direction_to(step[0])).chain(crossing).collect();
        Plan { path, progress, nodes: self.search.expanded() }
    }
}

/// A search's view of a zone.
struct Leg<'a> {
    zone: &'a Zone,
    land: &'a Land,
    request: Request,
    exit: Option<Exit>,
    creeps: &'a [u64],
    /// The least and the most column and row of the tiles that can end the search.
    ends: [[i32; 2]; 2],
    /// The least estimate of any node taken from the queue, and that node.
    nearest: Cell<(u64, u32)>,
}

impl<'a> Leg<'a> {
    fn new(zone: &'a Zone, request: Request, exit: Option<Exit>, creeps: &'a [u64]) -> Self {
        let mut leg = Self {
            zone,
            land: &zone.land,
            request,
            exit,
            creeps,
            ends: [[0; 2]; 2],
            nearest: Cell::default(),
        };
        leg.ends = match exit {
            None => {
                let range = request.goal.range as i32;
                leg.position(request.goal.tile).map(|middle| [middle - range, middle + range])
            }
            Some(Exit { outward, tiles, .. }) => {
                let along = [tiles.trailing_zeros() as i32, tiles.ilog2() as i32];
                let edge = [if matches!(outward, 3 | 5) { LAST as i32 } else { 0 }; 2];
                if outward % 4 == 1 { [along, edge] } else { [edge, along] }
            }
        };
        leg
    }

    /// The first room's tiles are the lowest nodes, so that all routed searches use the same few records.
    fn node(&self, tile: Tile) -> u32 {
        tile.0 ^ Tile::new(self.request.from.room(), 0, 0).0
    }

    fn tile(&self, node: u32) -> Tile {
        Tile(self.node(Tile(node)))
    }

    fn position(&self, tile: Tile) -> [i32; 2] {
        if self.request.room_routing { [tile.x(), tile.y()] } else { self.land.position(tile) }
            .map(|at| at as i32)
    }
}

impl Space for Leg<'_> {
    #[inline]
    fn for_each_step(&self, node: u32, mut visit: impl FnMut(u32, u64)) {
        let tile = self.tile(node);
        let (ways, inner) = (tile.ways(), tile.ways().len());
        let across = if self.request.room_routing { None } else { self.land.across(tile) };
        // One call of `visit`, so that it is inlined.
        for (turn, direction) in ways.chain(across.and(tile.outward())).enumerate() {
            let next = across.filter(|_| turn == inner).unwrap_or(tile.beside(direction));
            if let Some(toll) = self.zone.toll(next, self.request.player)
                && self.creeps[next.index() / 64] >> (next.index() % 64) & 1 == 0
            {
                visit(self.node(next), UNIT * u64::from(toll) + u64::from(direction % 2 == 0));
            }
        }
    }

    #[inline]
    fn estimate(&self, node: u32) -> u64 {
        let at = self.position(self.tile(node));
        let [x, y] = [0, 1]
            .map(|axis| (self.ends[axis][0] - at[axis]).max(at[axis] - self.ends[axis][1]).max(0) as u64);
        STEP_ESTIMATE * x.max(y) + x.min(y)
    }

    #[inline]
    fn is_goal(&self, node: u32) -> bool {
        let (tile, estimate) = (self.tile(node), self.estimate(node));
        if estimate < self.nearest.get().0 {
            self.nearest.set((estimate, node));
        }
        let is_exit = |exit: Exit| exit.tiles >> Exit::place_along(exit.outward, tile) & 1 == 1;
        estimate == 0 && self.exit.map_or(self.request.goal.holds(tile), is_exit)
    }
}
