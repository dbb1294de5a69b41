//! One room's terrain: which tiles hang together, and where things can stand.

use swarmbench_engine::Random;

use crate::{
    creeps::{
        ground::{PLAIN, SWAMP, WALL},
        tile::{LAST, ROOM_TILES, Tile},
    },
    inputs::maps::screeps::{self, Weights},
};

/// A site lies in the middle of its own open square of 5×5, so building on it cuts no way.
const CLEARING: u32 = 2;

/// The label of a wall.
pub(super) const NO_PART: u16 = 0;

/// The places of a room that players can live in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sites {
    pub(crate) controller: Tile,
    pub(crate) source: Tile,
    pub(crate) spawn: Tile,
    pub(crate) tower: Tile,
    pub(crate) portal: Tile,
}

/// One room of a map, with its connected parts and its sites.
pub(super) struct RoomTerrain {
    pub(super) place: [i32; 2],
    /// The terrain of each tile, and the label of its part. Both are indexed by the tiles of room 0.
    pub(super) terrain: Vec<u8>,
    pub(super) parts: Vec<u16>,
    /// The sites, which all lie in one part.
    pub(super) sites: Option<Sites>,
}

impl RoomTerrain {
    /// Reads the terrain at `place`, as the `room` of a zone.
    pub(super) fn new(place: [i32; 2], weights: &Weights, room: u8) -> Self {
        let mut terrain = vec![WALL; ROOM_TILES];
        Tile::all(0).for_each(|tile| terrain[tile.index()] = terrain_at(weights, tile));
        let parts = parts(&terrain);
        Self { place, sites: sites(place, &parts, room), terrain, parts }
    }

    pub(super) fn part(&self, tile: Tile) -> u16 {
        self.parts[tile.in_room(0).index()]
    }
}

pub(super) fn terrain_at(weights: &Weights, tile: Tile) -> u8 {
    match weights[tile.y() as usize][tile.x() as usize] {
        _ if tile.x().is_multiple_of(LAST) && tile.y().is_multiple_of(LAST) => WALL,
        screeps::WALL => WALL,
        screeps::SWAMP => SWAMP,
        _ => PLAIN,
    }
}

/// Labels the tiles that reach each other without leaving the room.
fn parts(terrain: &[u8]) -> Vec<u16> {
    let mut parts = vec![NO_PART; ROOM_TILES];
    let mut waiting = Vec::new();
    let mut label = NO_PART;
    for first in Tile::all(0) {
        if terrain[first.index()] == WALL || parts[first.index()] != NO_PART {
            continue;
        }
        label += 1;
        parts[first.index()] = label;
        waiting.push(first);
        while let Some(tile) = waiting.pop() {
            for next in tile.ways().map(|direction| tile.beside(direction)) {
                if terrain[next.index()] != WALL && parts[next.index()] == NO_PART {
                    parts[next.index()] = label;
                    waiting.push(next);
                }
            }
        }
    }
    parts
}

/// Sites in the part with the most clearings. Like the game's sites, they depend only on the map.
fn sites([column, row]: [i32; 2], parts: &[u16], room: u8) -> Option<Sites> {
    let part = |tile: &Tile| parts[tile.index()];
    let is_clear = |tile: &Tile| {
        let first = tile.index() - 65 * CLEARING as usize;
        let side = 2 * CLEARING as usize + 1;
        (0..side).all(|row| !parts[first + 64 * row..][..side].contains(&NO_PART))
    };
    let inner = CLEARING + 1..LAST - CLEARING;
    let mut clearings: Vec<Tile> = Tile::all(0)
        .filter(|tile| inner.contains(&tile.x()) && inner.contains(&tile.y()))
        .filter(is_clear)
        .collect();
    clearings.sort_by_key(part);
    let mut clearings = clearings.chunk_by(|a, b| part(a) == part(b)).max_by_key(|same| same.len())?.to_vec();
    Random::new(column as u64, row as u64, 0).shuffle(&mut clearings);
    let mut take = || {
        let site = clearings.pop()?;
        clearings.retain(|other| other.range(site) > 2 * CLEARING);
        Some(site.in_room(room))
    };
    Some(Sites { controller: take()?, source: take()?, spawn: take()?, tower: take()?, portal: take()? })
}
