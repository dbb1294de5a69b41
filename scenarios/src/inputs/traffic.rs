//! Seeded vehicles for the `lookahead` kernel.

use glam::{DVec2, Vec2};
use swarmbench_engine::Random;

const BLOB_VEHICLES: usize = 2_000;
const BLOB_SIGMA: f64 = 10.0;

/// The least and the greatest gap between two vehicles on a road, in tiles.
const LEAST_GAP: f64 = 2.0;
const MOST_GAP: f64 = 4.0;

/// How vehicles are spread over the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// Anywhere, heading any way.
    Uniform,
    /// In Gaussian blobs of 2,000 with σ 10 tiles, heading any way.
    Clustered,
    /// 2 to 4 tiles apart along evenly spaced, crossing roads, heading along them.
    Lanes,
}

/// How vehicles are numbered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Order {
    /// With no regard to place, as in a game that has run for a while.
    Random,
    /// Along a Z-order curve, as in a game that sorts its agents.
    Spatial,
}

/// The positions and unit headings of `count` vehicles in a square world that has `density` of
/// them to a square tile. `density` must be above 0.
pub fn generate(
    count: usize,
    layout: Layout,
    order: Order,
    density: f64,
    seed: u64,
) -> (Vec<Vec2>, Vec<Vec2>) {
    let side = (count as f64 / density).sqrt();
    let random = &mut Random::new(seed, 0, 0);
    let mut vehicles = Vec::with_capacity(count);
    match layout {
        Layout::Uniform => vehicles.extend((0..count).map(|_| (square(random) * side, direction(random)))),
        Layout::Clustered => {
            while vehicles.len() < count {
                let centre = square(random) * side;
                let members = BLOB_VEHICLES.min(count - vehicles.len());
                vehicles
                    .extend((0..members).map(|_| (centre + bell(random) * BLOB_SIGMA, direction(random))));
            }
        }
        Layout::Lanes => fill_roads(&mut vehicles, count, side, random),
    }
    match order {
        Order::Random => random.shuffle(&mut vehicles),
        Order::Spatial => vehicles.sort_by_cached_key(|&(position, _)| z_order(position / side)),
    }
    vehicles.into_iter().map(|(position, heading)| (position.as_vec2(), heading)).unzip()
}

fn fill_roads(vehicles: &mut Vec<(DVec2, Vec2)>, count: usize, side: f64, random: &mut Random) {
    let per_road = ((2.0 * side / (LEAST_GAP + MOST_GAP)) as usize).max(1);
    let roads = count.div_ceil(per_road);
    for road in 0..roads {
        let (along, across) = if road % 2 == 0 { (DVec2::X, DVec2::Y) } else { (DVec2::Y, DVec2::X) };
        let heading = along.as_vec2() * if road / 2 % 2 == 0 { 1.0 } else { -1.0 };
        let mut position = across * side * ((road / 2) as f64 + 0.5) / roads.div_ceil(2) as f64;
        for _ in 0..per_road.min(count - vehicles.len()) {
            position += along * (LEAST_GAP + random.unit() * (MOST_GAP - LEAST_GAP));
            vehicles.push((position, heading));
        }
    }
}

/// A point of the unit square.
pub(crate) fn square(random: &mut Random) -> DVec2 {
    DVec2::new(random.unit(), random.unit())
}

/// A unit vector. Sines and logarithms differ between platforms, so this and [`bell`] use none.
fn direction(random: &mut Random) -> Vec2 {
    loop {
        let point = square(random) * 2.0 - 1.0;
        if (1e-6..=1.0).contains(&point.length_squared()) {
            return (point / point.length()).as_vec2();
        }
    }
}

/// A point whose coordinates are each a sum of twelve draws: close to normal, with σ 1.
fn bell(random: &mut Random) -> DVec2 {
    (0..12).map(|_| square(random)).sum::<DVec2>() - 6.0
}

/// The place on a Z-order curve of a point of the unit square, or of the nearest one.
fn z_order(point: DVec2) -> u32 {
    let [x, y] = point.to_array().map(|share| u32::from((share * 65_536.0) as u16));
    (0..16).fold(0, |code, bit| code | (x >> bit & 1) << (2 * bit) | (y >> bit & 1) << (2 * bit + 1))
}
