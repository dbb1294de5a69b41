//! Seeded grids for the `decay`, `spread` and `scan` kernels.

use swarmbench_engine::{Grid, Random};
use swarmbench_kernels::decay::TILE;

/// The bound of pollution: twice the default threshold of `spread`, so that half of the chunks give.
const MOST_POLLUTION: u64 = 30_000;

/// Pollution is drawn at every so many chunks, and blended between. Drawn for each chunk, it would
/// cross the threshold at random, and a plain loop would pay for branches that no game mispredicts.
const CLOUD_PITCH: usize = 32;

/// The radii of the discs that make up a layer, in chunks.
const LEAST_RADIUS: f64 = 4.0;
const MOST_RADIUS: f64 = 32.0;

/// Each use of random numbers has a stream of its own.
const CELLS: u64 = 0;
const TILES: u64 = 1;
const POLLUTED: u64 = 2;
const CHARTED: u64 = 3;
const WATER: u64 = 4;

/// The width and height of a nearly square grid. It is the squarest of exactly `cells` cells if that is at
/// most twice as wide as high, and otherwise falls short by less than a row.
pub fn shape(cells: usize) -> (usize, usize) {
    let side = cells.isqrt();
    let mut heights = (1..=side).rev().take_while(|&height| cells / height <= 2 * height);
    let height = heights.find(|&height| cells.is_multiple_of(height)).unwrap_or(side);
    (cells.checked_div(height).unwrap_or(0), height)
}

/// A pheromone field in which the share `active` of the tiles, chosen at random, holds random
/// values. The other tiles hold 0.
pub fn pheromone(width: usize, height: usize, active: f64, seed: u64) -> Grid<u16> {
    let columns = width.div_ceil(TILE);
    let mut tiles: Vec<usize> = (0..columns * height.div_ceil(TILE)).collect();
    Random::new(seed, 0, TILES).shuffle(&mut tiles);
    tiles.truncate((tiles.len() as f64 * active).round() as usize);
    tiles.sort_unstable();
    let mut field = Grid::filled(width, height, 0);
    for tile in tiles {
        let left = tile % columns * TILE;
        let top = tile / columns * TILE;
        let mut random = Random::new(seed, tile as u64, CELLS);
        for y in top..height.min(top + TILE) {
            field.row_mut(y)[left..width.min(left + TILE)]
                .fill_with(|| 1 + random.below(u16::MAX.into()) as u16);
        }
    }
    field
}

/// Smooth clouds of 0 to 29,999 thousandths of pollution a chunk.
pub fn pollution(width: usize, height: usize, seed: u64) -> Grid<u32> {
    clouds(width, height, CLOUD_PITCH, MOST_POLLUTION, seed)
}

/// Values below `bound`, drawn at every `pitch` cells and blended between.
pub(crate) fn clouds(width: usize, height: usize, pitch: usize, bound: u64, seed: u64) -> Grid<u32> {
    let blend = |from: u64, to: u64, place: usize| {
        let share = (place % pitch) as u64;
        let whole = pitch as u64;
        (from * (whole - share) + to * share) / whole
    };
    let mut map = Grid::filled(width, height, 0);
    for y in 0..height {
        let drawn = |column: usize, row: usize| Random::new(seed, column as u64, row as u64).below(bound);
        let edge = |column| blend(drawn(column, y / pitch), drawn(column, y / pitch + 1), y);
        for (column, chunks) in map.row_mut(y).chunks_mut(pitch).enumerate() {
            let left = edge(column);
            let right = edge(column + 1);
            chunks.iter_mut().enumerate().for_each(|(x, chunk)| *chunk = blend(left, right, x) as u32);
        }
    }
    map
}

/// The polluted, charted and water layers of a map: random discs that cover about 18%, 63% and 9%.
pub fn layers(width: usize, height: usize, seed: u64) -> [Grid<bool>; 3] {
    let layer = |stream: u64, depth: f64| discs(width, height, depth, Random::new(seed, 0, stream));
    [layer(POLLUTED, 0.2), layer(CHARTED, 1.0), layer(WATER, 0.095)]
}

/// Discs that lie `depth` deep on average, and so cover `1 − e^−depth` of the map.
fn discs(width: usize, height: usize, depth: f64, mut random: Random) -> Grid<bool> {
    let mut layer = Grid::filled(width, height, false);
    // Centres also fall outside the map, or its edges would be barer than its middle.
    let [across, down] = [width, height].map(|side| side as f64 + 2.0 * MOST_RADIUS);
    let mean_square =
        (LEAST_RADIUS * LEAST_RADIUS + LEAST_RADIUS * MOST_RADIUS + MOST_RADIUS * MOST_RADIUS) / 3.0;
    let span = |centre: f64, reach: f64, length: usize| {
        let [start, end] = [centre - reach, centre + reach].map(|edge| length.min(edge.ceil() as usize));
        start..end
    };
    for _ in 0..(depth * across * down / (std::f64::consts::PI * mean_square)).round() as u64 {
        let [x, y] = [across, down].map(|side| random.unit() * side - MOST_RADIUS);
        let radius = LEAST_RADIUS + random.unit() * (MOST_RADIUS - LEAST_RADIUS);
        for row in span(y, radius, height) {
            let rise = row as f64 - y;
            layer.row_mut(row)[span(x, (radius * radius - rise * rise).max(0.0).sqrt(), width)].fill(true);
        }
    }
    layer
}
