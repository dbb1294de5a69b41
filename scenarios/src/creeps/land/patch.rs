//! Takes rooms that hang together out of a larger map.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BinaryHeap},
};

use super::room_terrain::{RoomTerrain, terrain_at};
use crate::{
    creeps::{
        ground::WALL,
        tile::{Direction, MAX_ROOMS, Tile},
    },
    inputs::maps::screeps::Terrain,
};

#[derive(Default)]
pub(super) struct Patch {
    pub(super) rooms: Vec<RoomTerrain>,
    pub(super) room_at: BTreeMap<[i32; 2], u8>,
    /// The number of each room's part that can be reached.
    pub(super) regions: BTreeMap<(u8, u16), u16>,
    /// The rooms whose sites can be reached.
    pub(super) habitable: usize,
}

/// The place across the edge that `outward` crosses.
pub(super) fn across([column, row]: [i32; 2], outward: Direction) -> [i32; 2] {
    let [right, down] = [[0, -1], [1, 0], [0, 1], [-1, 0]][usize::from(outward / 2)];
    [column.wrapping_add(right), row.wrapping_add(down)]
}

/// A tile by which the growing patch can enter a room. The least is entered first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Entrance {
    /// The rooms from the start along the longer axis, and then along the shorter.
    distance: [u32; 2],
    place: [i32; 2],
    tile: u32,
}

impl Patch {
    /// Spreads from the sites of `start` in rings of rooms, until `wanted` are habitable or no more can
    /// be. The patch is empty if `start` has no sites.
    pub(super) fn grow(terrain: &Terrain, start: [i32; 2], wanted: usize) -> Self {
        let mut patch = Self::default();
        let entrance = |place: [i32; 2], tile: Tile| {
            let [columns, rows] = [0, 1].map(|axis| place[axis].abs_diff(start[axis]));
            Reverse(Entrance { distance: [columns.max(rows), columns.min(rows)], place, tile: tile.0 })
        };
        let first = RoomTerrain::new(start, &terrain[&start], 0).sites;
        let mut entries = BinaryHeap::from_iter(first.map(|sites| entrance(start, sites.spawn)));
        while let Some(Reverse(Entrance { place, tile: entry, .. })) = entries.pop() {
            if !patch.room_at.contains_key(&place) {
                if patch.habitable >= wanted || patch.rooms.len() == MAX_ROOMS {
                    continue;
                }
                patch.room_at.insert(place, patch.rooms.len() as u8);
                patch.rooms.push(RoomTerrain::new(place, &terrain[&place], patch.rooms.len() as u8));
            }
            let room = patch.room_at[&place];
            let room_terrain = &patch.rooms[usize::from(room)];
            let part = room_terrain.part(Tile(entry));
            if patch.regions.contains_key(&(room, part)) {
                continue;
            }
            patch.regions.insert((room, part), patch.regions.len() as u16);
            patch.habitable +=
                usize::from(room_terrain.sites.is_some_and(|sites| room_terrain.part(sites.spawn) == part));
            for tile in Tile::all(0).filter(|&tile| room_terrain.part(tile) == part) {
                let Some(next) = tile.outward().map(|outward| across(place, outward)) else { continue };
                if terrain.get(&next).is_some_and(|weights| terrain_at(weights, tile.facing(0)) != WALL) {
                    entries.push(entrance(next, tile.facing(0)));
                }
            }
        }
        patch
    }
}
