//! Seeded maps, for runs without data.

use glam::IVec2;
use swarmbench_engine::Random;
use swarmbench_kernels::path::{Map, MapError, ROOM_SIDE, Room};

use super::{
    screeps::{PLAIN, SWAMP, WALL, Weights},
    streams::{SWAMPS, TILES},
    with_patches,
};

/// These three follow Moving AI's `16room`, `maze512-8` and `random512-10` sets.
const ROOM_PITCH: usize = 16;
const MAZE_PITCH: usize = 9;
const OBSTACLE_SHARE: f64 = 0.1;
const DOOR_SHARE: f64 = 0.8;

/// Heights of noise that give about the default Screeps world's 35% wall and 6% swamp.
const WALL_BELOW: f64 = 0.36;
const SWAMP_BELOW: f64 = 0.21;
const NOISE_PITCH: usize = 7;

/// The share of the ground that [`Layout::Patches`] covers.
const PATCH_SHARE: f64 = 0.2;

/// The kinds of generated map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// Rooms of 15×15 tiles, with a door one tile wide in four walls out of five.
    Rooms,
    /// Corridors 8 tiles wide, with one way between any two places.
    Maze,
    /// One tile in ten blocked at random.
    Random,
    /// Caves and swamps by Screeps' rules. The side is rounded up to whole rooms.
    Screeps,
    /// Open ground, of which a fifth is [patches](with_patches) of weight.
    Patches,
}

/// A square map of `side` tiles a side.
pub fn generate(layout: Layout, side: usize, seed: u64) -> Result<Map, MapError> {
    Map::check_size(side, side)?;
    let mut random = Random::new(seed, 0, TILES);
    let open = match layout {
        Layout::Rooms => rooms(side, &mut random),
        Layout::Maze => maze(side, &mut random),
        Layout::Random => (0..side * side).map(|_| random.unit() >= OBSTACLE_SHARE).collect(),
        Layout::Screeps => return caves(side.div_ceil(ROOM_SIDE), seed),
        Layout::Patches => {
            return with_patches(&Map::grid(side, side, &vec![true; side * side])?, PATCH_SHARE, seed);
        }
    };
    Map::grid(side, side, &open)
}

/// Square cells with a wall on their right and below.
fn cells(side: usize, pitch: usize) -> Vec<bool> {
    (0..side * side)
        .map(|index| index % side % pitch != pitch - 1 && index / side % pitch != pitch - 1)
        .collect()
}

fn rooms(side: usize, random: &mut Random) -> Vec<bool> {
    let mut open = cells(side, ROOM_PITCH);
    for wall in (ROOM_PITCH - 1..side.saturating_sub(1)).step_by(ROOM_PITCH) {
        for first in (0..side).step_by(ROOM_PITCH) {
            for (across, along) in [(1, side), (side, 1)] {
                let door = first + random.below((ROOM_PITCH - 1).min(side - first) as u64) as usize;
                open[wall * across + door * along] = random.unit() < DOOR_SHARE;
            }
        }
    }
    open
}

/// A depth-first walk over the cells that knocks down each wall that it crosses.
fn maze(side: usize, random: &mut Random) -> Vec<bool> {
    let mut open = cells(side, MAZE_PITCH);
    let count = side.div_ceil(MAZE_PITCH);
    let mut visited = vec![false; count * count];
    let mut trail = Vec::from_iter((count > 0).then_some((0_usize, 0_usize)));
    while let Some(&(x, y)) = trail.last() {
        visited[y * count + x] = true;
        let mut beside = [(x + 1, y), (x.wrapping_sub(1), y), (x, y + 1), (x, y.wrapping_sub(1))];
        random.shuffle(&mut beside);
        let Some(next) = beside.into_iter().find(|&(x, y)| x < count && y < count && !visited[y * count + x])
        else {
            trail.pop();
            continue;
        };
        let span = |a: usize, b: usize| a.min(b) * MAZE_PITCH..side.min((a.max(b) + 1) * MAZE_PITCH - 1);
        span(y, next.1).for_each(|row| open[row * side..][span(x, next.0)].fill(true));
        trail.push(next);
    }
    open
}

fn caves(rooms_a_side: usize, seed: u64) -> Result<Map, MapError> {
    let room = |index: usize| {
        let column = index % rooms_a_side;
        let row = index / rooms_a_side;
        Room::new(IVec2::new(column as i32, row as i32), &cave(column, row, seed))
    };
    Map::rooms(&(0..rooms_a_side * rooms_a_side).map(room).collect::<Vec<_>>())
}

/// One room of [`Layout::Screeps`].
pub(crate) fn cave(column: usize, row: usize, seed: u64) -> Weights {
    let weight = |x: usize, y: usize| {
        // Exits face each other, as in the game: both edge tiles read the noise at one place.
        let [x, y] = [x, y].map(|tile| tile - tile / ROOM_SIDE);
        let on_edge = x % (ROOM_SIDE - 1) == 0 || y % (ROOM_SIDE - 1) == 0;
        if noise(seed, TILES, x, y) < if on_edge { 1.0 - WALL_BELOW } else { WALL_BELOW } {
            WALL
        } else if !on_edge && noise(seed, SWAMPS, x, y) < SWAMP_BELOW {
            SWAMP
        } else {
            PLAIN
        }
    };
    std::array::from_fn(|y| std::array::from_fn(|x| weight(column * ROOM_SIDE + x, row * ROOM_SIDE + y)))
}

/// Random heights in `[0, 1)` on a coarse lattice, joined by straight slopes.
fn noise(seed: u64, stream: u64, x: usize, y: usize) -> f64 {
    let height = |dx, dy| {
        Random::new(seed, ((y / NOISE_PITCH + dy) as u64) << 32 | (x / NOISE_PITCH + dx) as u64, stream)
            .unit()
    };
    let blend =
        |from: f64, to: f64, at: usize| from + (to - from) * (at % NOISE_PITCH) as f64 / NOISE_PITCH as f64;
    blend(blend(height(0, 0), height(1, 0), x), blend(height(0, 1), height(1, 1), x), y)
}
