//! Takes rooms that hang together out of a larger map.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BinaryHeap},
};

use super::survey::{Survey, terrain_at};
use crate::{
    creeps::{
        ground::WALL,
        tile::{Direction, MAX_ROOMS, Tile},
    },
    maps::screeps::Terrain,
};

#[derive(Default)]
pub(super) struct Patch {
    pub(super) rooms: Vec<Survey>,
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

impl Patch {
    /// Spreads from the sites of `start` in rings of rooms, until `wanted` are habitable or no more can
    /// be. It is empty if `start` has no sites.
    pub(super) fn grow(terrain: &Terrain, start: [i32; 2], wanted: usize) -> Self {
        let mut patch = Self::default();
        let distance = |place: [i32; 2]| {
            let [columns, rows] = [0, 1].map(|axis| place[axis].abs_diff(start[axis]));
            (columns.max(rows), columns.min(rows))
        };
        let first = Survey::new(start, &terrain[&start], 0).sites;
        let mut entries =
            BinaryHeap::from_iter(first.map(|sites| Reverse((distance(start), start, sites.spawn.0))));
        while let Some(Reverse((_, place, entry))) = entries.pop() {
            if !patch.room_at.contains_key(&place) {
                if patch.habitable >= wanted || patch.rooms.len() == MAX_ROOMS {
                    continue;
                }
                patch.room_at.insert(place, patch.rooms.len() as u8);
                patch.rooms.push(Survey::new(place, &terrain[&place], patch.rooms.len() as u8));
            }
            let room = patch.room_at[&place];
            let survey = &patch.rooms[usize::from(room)];
            let part = survey.part(Tile(entry));
            if patch.regions.contains_key(&(room, part)) {
                continue;
            }
            patch.regions.insert((room, part), patch.regions.len() as u16);
            patch.habitable +=
                usize::from(survey.sites.is_some_and(|sites| survey.part(sites.spawn) == part));
            for tile in Tile::all(0).filter(|&tile| survey.part(tile) == part) {
                let Some(next) = tile.outward().map(|outward| across(place, outward)) else { continue };
                if terrain.get(&next).is_some_and(|weights| terrain_at(weights, tile.facing(0)) != WALL) {
                    entries.push(Reverse((distance(next), next, tile.facing(0).0)));
                }
            }
        }
        patch
    }
}
