//! An A* made for rooms. It expands the same nodes in the same order as the
//! [`Planner`](crate::creeps::planner::Planner), because a player is charged for each.
//!
//! A tile's record is one number: the least cost of stepping onto it, without its own terrain. So the
//! eight neighbours are tested with no look at the ground and no branch.

mod flood;
mod queue;
#[cfg(test)]
mod tests;

use std::{array, hint::select_unpredictable, sync::LazyLock};

use swarmbench_engine::{ones, prefetch};

use self::queue::{Entry, Queue};
use super::columns::Columns;
use crate::creeps::{
    ground::{Ground, SWAMP},
    leg::{Leg, Outcome, Plan, UNIT},
    tile::{Direction, LAST, OFFSETS, ROOM_TILES, Tile},
    zone::Zone,
};

/// The cost of the dearest step.
const MOST_STEP_COST: u32 = UNIT * SWAMP as u32 + 1;

/// A detour that has expanded so many nodes is checked by a flood, which costs as much as some 50 nodes.
const FLOOD_AFTER_NODES: u64 = 160;

/// The rows that are prefetched beyond those between the start and the ends.
const MARGIN_ROWS: i32 = 3;

/// The cost of a tile's byte, or 0 if it is barred: in another's room, and in the player's own.
static TERRAIN_COSTS: LazyLock<[[u8; 256]; 2]> = LazyLock::new(|| {
    let cost =
        |byte: usize, is_owner| Ground::move_cost_of(byte as u8, || is_owner).unwrap_or(0) * UNIT as u8;
    [false, true].map(|is_owner| array::from_fn(|byte| cost(byte, is_owner)))
});

/// The room in which a search expands nodes.
#[derive(Clone, Copy)]
struct RoomView<'a> {
    /// The room's number among the nodes.
    number: u8,
    ground: &'a [u8; ROOM_TILES],
    terrain_costs: &'a [u8; 256],
}

/// What a search has expanded so far.
struct Tally {
    nodes: u64,
    /// The goal once it is found, and until then the first node with the least estimate.
    nearest: u32,
    least_estimate: u32,
}

impl Tally {
    #[inline(always)]
    fn add(&mut self, node: u32, estimate: u32) {
        self.nodes += 1;
        self.nearest = select_unpredictable(estimate < self.least_estimate, node, self.nearest);
        self.least_estimate = self.least_estimate.min(estimate);
    }
}

#[derive(Debug)]
pub(super) struct Search {
    /// By node, `closed` for one that is expanded or barred, and else `closed + 1 + cost`. Each search
    /// lowers `closed` by more than any cost, so what earlier ones left reads as not yet reached.
    records: Vec<u32>,
    closed: u32,
    /// By node, the direction of the step that reached it.
    headings: Vec<Direction>,
    /// The set of the rooms that this search has entered.
    entered: u128,
    /// In the room of the last node, the steps from each column and from each row to the ends.
    distances: [[u16; 64]; 2],
    queue: Queue,
    trail: Vec<Direction>,
}

impl Search {
    /// A search for zones of up to so many `rooms`.
    pub(super) fn new(room_routing: bool, rooms: usize) -> Self {
        let rooms = if room_routing { 1 } else { rooms.next_power_of_two() };
        Self {
            records: vec![0; rooms * ROOM_TILES],
            closed: 0,
            headings: vec![0; rooms * ROOM_TILES],
            distances: [[0; 64]; 2],
            entered: 0,
            queue: Queue::new(),
            trail: Vec::with_capacity(ROOM_TILES),
        }
    }

    /// Starts loading the roster and the ground that a search of `leg` most likely reads.
    pub(super) fn prefetch(zone: &Zone<Columns>, leg: &Leg) {
        let from = leg.request.from;
        let corner = Tile::new(from.room(), 0, 0);
        let row = from.y() as i32;
        let [top, bottom] = leg.ends[1].map(|end| end - leg.position(&zone.land, corner)[1]);
        let end = row.clamp(top, bottom);
        for row in (row.min(end) - MARGIN_ROWS).max(0)..=(row.max(end) + MARGIN_ROWS).min(LAST as i32) {
            prefetch(&zone.ground.0, Tile::new(from.room(), from.x(), row as u32).index());
        }
        prefetch(zone.roster(from.room()), 0);
        prefetch(zone.roster(from.room()), 16);
    }

    pub(super) fn plan(&mut self, zone: &Zone<Columns>, leg: &Leg) -> Plan {
        let budget = leg.budget(zone.parameters.max_nodes);
        let from = leg.request.from;
        self.forget(budget);
        self.enter(zone, leg, from.room());
        self.records[leg.node(from) as usize] = self.closed + 1;
        self.queue.start(Entry::new(leg.estimate_at(&zone.land, from), leg.node(from), 0, 0));

        let mut tally = Tally { nodes: 0, nearest: leg.node(from), least_estimate: u32::MAX };
        let first_budget = if leg.is_routed_detour() { budget.min(FLOOD_AFTER_NODES) } else { budget };
        let mut outcome = self.resume(zone, leg, &mut tally, first_budget);
        if outcome == Outcome::GaveUp && first_budget < budget {
            // A search that cannot end expands each tile within reach, in whatever order.
            if let Some(tiles) = flood::tiles_if_shut_in(zone, leg) {
                let outcome = if tiles < budget { Outcome::NoPath } else { Outcome::GaveUp };
                return leg.plan(outcome, tiles.min(budget), std::iter::empty());
            }
            outcome = self.resume(zone, leg, &mut tally, budget);
        }

        self.trail.clear();
        let mut tile = leg.tile(tally.nearest);
        while tile != from {
            let heading = self.headings[leg.node(tile) as usize];
            self.trail.push(heading);
            tile = zone.land.step(tile, (heading + 3) % 8 + 1);
        }
        leg.plan(outcome, tally.nodes, self.trail.iter().rev().copied())
    }

    /// Makes every node unreached, for a search of up to `budget` nodes.
    fn forget(&mut self, budget: u64) {
        let most_steps = budget.min(self.records.len() as u64) as u32;
        let span = MOST_STEP_COST * (most_steps + 1);
        if self.closed < span {
            self.records.fill(u32::MAX);
            self.closed = u32::MAX;
        }
        self.closed -= span;
        self.entered = 0;
    }

    /// Bars the tiles of the creeps that are seen in `room`, unless this search has been there.
    fn enter(&mut self, zone: &Zone<Columns>, leg: &Leg, room: u8) {
        let is_new = self.entered >> room & 1 == 0;
        self.entered |= 1 << room;
        if is_new && leg.request.around_creeps && zone.look(leg.request.player, room).is_some() {
            for entry in zone.roster(room) {
                self.records[leg.node(zone.creeps.settled_tile(entry.id)) as usize] = self.closed;
            }
        }
    }

    /// Expands nodes until the search ends, or `tally` has `budget` of them.
    #[inline(never)]
    fn resume(&mut self, zone: &Zone<Columns>, leg: &Leg, tally: &mut Tally, budget: u64) -> Outcome {
        let mut room = self.turn_to(zone, leg, 0);
        while tally.nodes < budget {
            let Some(entry) = self.queue.pop() else { return Outcome::NoPath };
            let node = entry.node();
            let record = std::mem::replace(&mut self.records[node as usize], self.closed);
            if record == self.closed {
                continue;
            }
            self.headings[node as usize] = entry.heading();
            let record = record + entry.terrain_cost();
            let estimate = entry.key() - (record - self.closed - 1);
            if estimate == 0 && leg.ends_at(leg.tile(node)) {
                tally.nearest = node;
                return Outcome::Found;
            }
            tally.add(node, estimate);
            let tile = Tile(node);
            if tile.x().wrapping_sub(1).max(tile.y().wrapping_sub(1)) >= LAST - 1 {
                self.expand_edge(zone, leg, node, record);
                continue;
            }
            if tile.room() != room.number {
                room = self.turn_to(zone, leg, tile.room());
            }
            self.expand(room, node, record);
        }
        Outcome::GaveUp
    }

    /// Prepares to expand nodes in the room that has this `number` among the nodes.
    fn turn_to<'a>(&mut self, zone: &'a Zone<Columns>, leg: &Leg, number: u8) -> RoomView<'a> {
        let corner = leg.tile(Tile::new(number, 0, 0).0);
        let position = leg.position(&zone.land, corner);
        for (axis, distances) in self.distances.iter_mut().enumerate() {
            let [least, most] = leg.ends[axis].map(|end| (end - position[axis]) as i16);
            for (at, distance) in (0..).zip(distances) {
                *distance = (least - at).max(at - most).max(0) as u16;
            }
        }
        let is_owned = zone.room(corner.room()).owner == Some(leg.request.player);
        RoomView {
            number,
            ground: &zone.ground.0.as_chunks().0[usize::from(corner.room())],
            terrain_costs: &TERRAIN_COSTS[usize::from(is_owned)],
        }
    }

    /// Steps on from `node`, which lies on no edge. `record` counts its terrain too.
    #[inline(always)]
    fn expand(&mut self, room: RoomView, node: u32, record: u32) {
        let closed = self.closed;
        let records = &mut self.records.as_chunks_mut::<ROOM_TILES>().0[usize::from(room.number)];
        let around: &[u32; 131] =
            records[node as usize % ROOM_TILES - 65..].first_chunk().expect("it is no edge");
        let mut improved = 0;
        for turn in (0..OFFSETS.len()).rev() {
            let is_better = record + turn as u32 % 2 < around[(65 + OFFSETS[turn]) as usize];
            improved = 2 * improved + u64::from(is_better);
        }
        for turn in ones(improved) {
            let next = Tile(node.wrapping_add_signed(OFFSETS[turn % 8]));
            let terrain_cost = room.terrain_costs[usize::from(room.ground[next.index() % ROOM_TILES])];
            let record = record + turn as u32 % 2;
            records[next.index() % ROOM_TILES] = select_unpredictable(terrain_cost == 0, closed, record);
            let [across, down] = &self.distances;
            let estimate = Leg::estimate(across[next.x() as usize].into(), down[next.y() as usize].into());
            let key = record - closed - 1 + u32::from(terrain_cost) + estimate;
            let entry = Entry::new(key, next.0, turn as u8 + 1, terrain_cost);
            self.queue.push(entry, terrain_cost != 0);
        }
    }

    #[inline(never)]
    fn expand_edge(&mut self, zone: &Zone<Columns>, leg: &Leg, node: u32, record: u32) {
        let tile = leg.tile(node);
        let across = zone.land.across(tile).filter(|_| !leg.request.room_routing).zip(tile.outward());
        if let Some((facing, _)) = across {
            self.enter(zone, leg, facing.room());
        }
        for (next, direction) in
            tile.ways().map(|direction| (tile.beside(direction), direction)).chain(across)
        {
            let node = leg.node(next);
            let record = record + u32::from(direction.is_multiple_of(2));
            if record < self.records[node as usize]
                && let Some(move_cost) = zone.move_cost(next, leg.request.player)
            {
                self.records[node as usize] = record;
                let terrain_cost = move_cost * UNIT as u8;
                let key =
                    record - self.closed - 1 + u32::from(terrain_cost) + leg.estimate_at(&zone.land, next);
                self.queue.push(Entry::new(key, node, direction, terrain_cost), true);
            }
        }
    }
}
