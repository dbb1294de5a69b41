//! Seeded queries and edits for any map.

use glam::IVec2;
use swarmbench_engine::Random;
use swarmbench_kernels::path::{Map, Query};

use super::streams::{EDITS, GOALS, QUERIES};

/// `count` queries between positions chosen evenly, whether or not a path joins them. A longer batch
/// starts with the shorter one. Where a unit can stand nowhere, every end is (0, 0).
pub fn random_queries(map: &Map, count: usize, seed: u64) -> Vec<Query> {
    let open: Vec<u32> = map.open_nodes().collect();
    let mut random = Random::new(seed, 0, QUERIES);
    let mut tile =
        || open.get(random.below(open.len() as u64) as usize).map_or(IVec2::ZERO, |&node| map.tile(node));
    (0..count).map(|_| Query { start: tile(), goal: tile() }).collect()
}

/// Sends `queries` in turn to so many different `goals`, chosen evenly, or to every position if there
/// are fewer. With 0 goals, each keeps its own.
pub fn share_goals(map: &Map, queries: &mut [Query], goals: usize, seed: u64) {
    if goals == 0 {
        return;
    }
    let mut open: Vec<u32> = map.open_nodes().collect();
    let mut random = Random::new(seed, 0, GOALS);
    let goals = goals.min(open.len()).min(queries.len());
    for index in 0..goals {
        let chosen = index + random.below((open.len() - index) as u64) as usize;
        open.swap(index, chosen);
    }
    for (query, &node) in queries.iter_mut().zip(open[..goals].iter().cycle()) {
        query.goal = map.tile(node);
    }
}

/// New weights for `count` different tiles chosen evenly, or for all if there are fewer: a wall
/// becomes plain ground, and any other tile wall. A plain grid stays plain.
pub fn random_edits(map: &Map, count: usize, seed: u64) -> Vec<(IVec2, u8)> {
    let mut random = Random::new(seed, 0, EDITS);
    let mut left = map.tiles().count() as u64;
    let mut wanted = count as u64;
    let chosen = map.tiles().filter(|_| {
        let is_chosen = random.below(left) < wanted;
        left -= 1;
        wanted -= u64::from(is_chosen);
        is_chosen
    });
    let plain = map.common_weight().unwrap_or(1);
    chosen.map(|tile| (tile, if map.terrain_at(tile) == 0 { plain } else { 0 })).collect()
}
