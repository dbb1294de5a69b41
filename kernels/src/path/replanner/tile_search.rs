//! A* on the tiles of a weighted grid. Among tiles of one weight it follows only the path that goes
//! diagonally first, as jump point search does, and so tries two steps from a tile and not eight.

use swarmbench_engine::vectorised;

use super::{
    landmarks::{Graph, Landmarks},
    tile_graph::TileGraph,
    units::Units,
};
use crate::path::{
    Arena, Directions, Map, Query, Route,
    cost::STRAIGHT,
    leg::STEPS,
    search::{Queue, Records},
};

/// As for [`Search`](crate::path::Search).
const BUCKET_WIDTH: u64 = STRAIGHT / 16;

/// A bit for each of the four straight directions.
const STRAIGHTS: u8 = 0b0101_0101;

pub(super) struct TileSearch {
    records: Records,
    open: Queue,
}

impl TileSearch {
    pub(super) fn new(graph: &TileGraph) -> Self {
        Self { records: Records::new(graph.map.node_count()), open: Queue::new(BUCKET_WIDTH) }
    }

    /// The length of a shortest path between two open tiles that some path joins, unless it is too long
    /// for `units`.
    #[inline]
    pub(super) fn plan(
        &mut self,
        graph: &TileGraph,
        query: Query,
        landmarks: &Landmarks,
        units: Units,
        arena: &Arena,
        route: &mut Route,
    ) -> Option<f64> {
        let map = &graph.map;
        let cost = vectorised(
            #[inline(always)]
            || self.search(map, query, landmarks, units, route),
        );
        let counts = units.counts(cost?)?;
        route.follow_backwards(
            self.records.trace(map.grid_node(query.goal)).map(|node| map.tile(node)),
            arena,
        );
        Some(counts.length())
    }

    #[inline(always)]
    fn search(
        &mut self,
        map: &Map,
        query: Query,
        landmarks: &Landmarks,
        units: Units,
        route: &mut Route,
    ) -> Option<u64> {
        let Self { records, open } = self;
        let directions = map.movement().directions;
        let start = map.grid_node(query.start);
        let goal = map.grid_node(query.goal);
        let goal_row = landmarks.row(goal);
        let scale = units.straight / landmarks.units().straight;
        records.grow(map.node_count());
        records.forget();
        records.improve(start, 0, start, 0);
        open.reset(0);
        open.push(0, start);
        loop {
            let (_, node) = open.pop()?;
            let record = records.get_mut(node);
            if !record.close() {
                continue;
            }
            let so_far = record.cost;
            if node == goal {
                return Some(so_far);
            }
            route.count_expanded(1);
            let to_goal = query.goal - map.tile(node);
            let mut steps = steps_to_try(map, node, (node != start).then(|| record.heading()));
            while steps != 0 {
                let direction = steps.trailing_zeros() as usize % 8;
                steps &= steps - 1;
                let next = map.beside(node, direction);
                let through = so_far + map.weight(next) * [units.straight, units.diagonal][direction % 2];
                if records.improve(next, through, node, direction) {
                    let by_landmarks = landmarks.row(next).estimate(goal_row, TileGraph::IS_DIRECTED) * scale;
                    let unhindered = units.across(to_goal - STEPS[direction], directions);
                    open.push(through + by_landmarks.max(unhindered), next);
                    landmarks.prefetch(map.beside(next, direction));
                }
            }
        }
    }
}

/// A bit for each direction in which a shortest path may have to leave `node`, which it entered along `heading`.
#[inline(always)]
fn steps_to_try(map: &Map, node: u32, heading: Option<usize>) -> u8 {
    let [above, level, below] = map.block_around(map.weights(), node);
    let around =
        u64::from_le_bytes([above[1], above[2], level[2], below[2], below[1], below[0], level[0], above[0]]);
    let is_open = nonzero_bytes(around);
    if map.movement().directions == Directions::Four {
        return is_open & STRAIGHTS & heading.map_or(u8::MAX, |heading| !(1 << (heading ^ 4)));
    }
    let legal = is_open & (STRAIGHTS | is_open.rotate_left(1) & is_open.rotate_right(1));
    let Some(heading) = heading else { return legal };
    let is_even = nonzero_bytes(around ^ u64::from_le_bytes([level[1]; 8])) & is_open == 0;
    // From here on, bit 0 is the heading.
    let is_wall = !is_open.rotate_right(heading as u32);
    let round_walls = ((is_wall >> 3 & 1) * 0b0000_0110) | ((is_wall >> 5 & 1) * 0b1100_0000);
    let on_even_ground = [1 | round_walls, 0b1000_0011][heading % 2];
    // The three tiles behind are the one before, and two that it reaches by a straight step.
    let elsewhere: u8 = 0b1100_0111;
    legal & if is_even { on_even_ground } else { elsewhere }.rotate_left(heading as u32)
}

/// A bit for each byte that is not 0.
#[inline(always)]
fn nonzero_bytes(bytes: u64) -> u8 {
    const LOW_BITS: u64 = u64::from_le_bytes([0x7f; 8]);
    let flags = (((bytes & LOW_BITS) + LOW_BITS) | bytes) >> 7 & u64::from_le_bytes([1; 8]);
    // The product gathers the lowest bits of eight bytes in its top byte.
    (flags.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
}
