//! The planner that defines every path: the kernels' A*, over tiles.

use std::cell::Cell;

use swarmbench_kernels::path::{Progress, Search, Space};

use super::{
    leg::{BUCKET_WIDTH, Leg, Outcome, Plan, Request, UNIT},
    tile::{Direction, MAX_ROOMS, ROOM_TILES, Tile},
    zone::Zone,
};

/// The step that gives the queue buckets of [`BUCKET_WIDTH`].
const QUEUE_STEP: u64 = 16 * BUCKET_WIDTH as u64;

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
        let Request { player, from, room_routing, around_creeps, .. } = request;
        let rooms = if room_routing { from.room()..from.room() + 1 } else { 0..zone.rooms.len() as u8 };
        let in_sight = rooms.filter(|&room| around_creeps && zone.look(player, room).is_some());
        let seen = in_sight.flat_map(|room| zone.roster(room)).map(|entry| zone.tile_of(entry.id).index());
        seen.clone().for_each(|tile| self.creeps[tile / 64] |= 1 << (tile % 64));

        let leg = Leg::new(&zone.land, request);
        let nearest = Cell::new(Nearest { estimate: u64::MAX, node: leg.node(from) });
        let tiles = Tiles { zone, leg, creeps: &self.creeps, nearest };
        self.search.start(&tiles, leg.node(from));
        let (outcome, end) = match self.search.resume(&tiles, leg.budget(zone.parameters.max_nodes)) {
            Progress::Found { goal, .. } => (Outcome::Found, goal),
            Progress::Paused => (Outcome::GaveUp, tiles.nearest.get().node),
            Progress::NoPath => (Outcome::NoPath, tiles.nearest.get().node),
        };
        self.trail.clear();
        self.trail.extend(self.search.trace(end).map(|node| leg.tile(node)));
        seen.for_each(|tile| self.creeps[tile / 64] = 0);
        let steps = self.trail.windows(2).rev().map(|step| step[1].direction_to(step[0]));
        leg.plan(outcome, self.search.expanded(), steps)
    }
}

/// Of the nodes taken from the queue, the one with the least estimate.
#[derive(Clone, Copy)]
struct Nearest {
    estimate: u64,
    node: u32,
}

/// A search's view of a zone.
struct Tiles<'a> {
    zone: &'a Zone,
    leg: Leg,
    creeps: &'a [u64],
    nearest: Cell<Nearest>,
}

impl Tiles<'_> {
    /// The cost of a step in `direction` onto `next`, unless that is barred.
    #[inline]
    fn step_cost(&self, next: Tile, direction: Direction) -> Option<u64> {
        let move_cost = self.zone.move_cost(next, self.leg.request.player)?;
        let is_free = self.creeps[next.index() / 64] >> (next.index() % 64) & 1 == 0;
        is_free.then(|| u64::from(UNIT) * u64::from(move_cost) + u64::from(direction.is_multiple_of(2)))
    }
}

impl Space for Tiles<'_> {
    #[inline]
    fn for_each_step(&self, node: u32, mut visit: impl FnMut(u32, u64)) {
        let tile = self.leg.tile(node);
        let mut steps: [(Tile, Direction); 8] =
            std::array::from_fn(|turn| (tile.beside(turn as u8 + 1), turn as u8 + 1));
        let mut count = steps.len();
        if let Some(outward) = tile.outward() {
            let across = self.zone.land.across(tile).filter(|_| !self.leg.request.room_routing);
            let inward = tile.ways().map(|direction| (tile.beside(direction), direction));
            count = 0;
            for step in inward.chain(across.map(|facing| (facing, outward))) {
                steps[count] = step;
                count += 1;
            }
        }
        // One call of `visit`, so that it is inlined.
        for &(next, direction) in &steps[..count] {
            if let Some(cost) = self.step_cost(next, direction) {
                visit(self.leg.node(next), cost);
            }
        }
    }

    #[inline]
    fn estimate(&self, node: u32) -> u64 {
        self.leg.estimate_at(&self.zone.land, self.leg.tile(node)).into()
    }

    #[inline]
    fn is_goal(&self, node: u32) -> bool {
        let estimate = self.estimate(node);
        if estimate < self.nearest.get().estimate {
            self.nearest.set(Nearest { estimate, node });
        }
        estimate == 0 && self.leg.ends_at(self.leg.tile(node))
    }
}
