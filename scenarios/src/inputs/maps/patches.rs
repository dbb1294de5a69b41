//! Patches of heavy ground, such as mud or forest, on any map.

use std::ops::RangeInclusive;

use glam::IVec2;
use swarmbench_engine::Random;
use swarmbench_kernels::path::{Map, MapError};

use super::streams::PATCHES;

const WEIGHTS: RangeInclusive<i32> = 2..=5;

/// A patch is an ellipse whose half-axes are so many tiles.
const RADII: RangeInclusive<i32> = 3..=12;

/// `map` with round patches of weight 2 to 5 over a `share` of its open tiles. Walls stay, and so do
/// other weights, except that the one weight of a plain grid becomes 1. Units must cover one tile.
pub fn with_patches(map: &Map, share: f64, seed: u64) -> Result<Map, MapError> {
    let open: Vec<u32> = map.open_nodes().collect();
    let mut weights = vec![0_u8; map.node_count()];
    let mut uncovered = (share.clamp(0.0, 1.0) * open.len() as f64).round() as usize;
    let mut random = Random::new(seed, 0, PATCHES);
    while uncovered > 0 {
        let centre = map.tile(open[random.below(open.len() as u64) as usize]);
        let [weight, across, down] =
            [WEIGHTS, RADII, RADII].map(|range| *range.start() + random.below(range.count() as u64) as i32);
        let offsets = (-down..=down).flat_map(|y| (-across..=across).map(move |x| IVec2::new(x, y)));
        let is_inside =
            |offset: &IVec2| (*offset * IVec2::new(down, across)).length_squared() < (across * down).pow(2);
        for node in offsets.filter(is_inside).filter_map(|offset| map.node(centre + offset)) {
            if uncovered > 0 && std::mem::replace(&mut weights[node as usize], weight as u8) == 0 {
                uncovered -= 1;
            }
        }
    }
    let edit = |&node: &u32| match weights[node as usize] {
        0 => map.common_weight().map(|_| (map.tile(node), 1)),
        weight => Some((map.tile(node), weight)),
    };
    map.edited(open.iter().filter_map(edit))
}
