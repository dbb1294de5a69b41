//! Seeded targets and seekers for the `nearest` kernel.

use glam::Vec2;
use swarmbench_engine::Random;

use super::traffic::square;

const TILES_PER_TARGET: f64 = 400.0;
const CROWD_SIDE: f64 = 200.0;

/// Where the seekers start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// One seeker for ten targets, anywhere.
    Uniform,
    /// One seeker for a hundred targets, all in a square of 200 tiles at the world's centre.
    Crowded,
}

/// `count` targets, one to 400 square tiles of a square world, and then their seekers, whose number
/// is rounded up.
pub fn generate(count: usize, layout: Layout, seed: u64) -> (Vec<Vec2>, Vec<Vec2>) {
    let world = (count as f64 * TILES_PER_TARGET).sqrt();
    let scatter = |count: usize, side: f64, stream: u64| {
        let mut random = Random::new(seed, 0, stream);
        (0..count).map(|_| (square(&mut random) * side + (world - side) / 2.0).as_vec2()).collect()
    };
    let seekers = match layout {
        Layout::Uniform => scatter(count.div_ceil(10), world, 1),
        Layout::Crowded => scatter(count.div_ceil(100), CROWD_SIDE, 1),
    };
    (scatter(count, world, 0), seekers)
}
