//! Where the zones' terrain comes from: a generator, or a real map.

use std::collections::BTreeSet;

use swarmbench_engine::Random;

use super::{Land, patch::Patch};
use crate::{
    ParseError,
    creeps::ground::Ground,
    inputs::maps::{
        self,
        screeps::{self, Terrain},
    },
};

/// The habitable rooms of a full zone, as many as in a sector of the game.
pub(crate) const ZONE_ROOMS: usize = 100;

pub(crate) enum TerrainSource {
    Generated,
    Real(ParsedMap),
}

pub(crate) struct ParsedMap {
    terrain: Terrain,
    /// The room from which a zone grows largest, and the habitable rooms that it gets.
    best_start: [i32; 2],
    rooms: usize,
}

impl ParsedMap {
    fn new(terrain: Terrain) -> Self {
        let mut tried = BTreeSet::new();
        let mut best_start = [0, 0];
        let mut rooms = 0;
        for &start in terrain.keys() {
            if rooms < ZONE_ROOMS && !tried.contains(&start) {
                let patch = Patch::grow(&terrain, start, ZONE_ROOMS);
                tried.extend(patch.room_at.keys().copied());
                let habitable = patch.habitable.min(ZONE_ROOMS);
                if (habitable, start) > (rooms, best_start) {
                    rooms = habitable;
                    best_start = start;
                }
            }
        }
        Self { terrain, best_start, rooms }
    }
}

impl TerrainSource {
    pub(crate) fn of(map: Option<&str>) -> Result<Self, ParseError> {
        let Some(text) = map else { return Ok(Self::Generated) };
        if !text.trim_start().starts_with(['{', '[']) {
            return Err(ParseError::new(1, "creeps needs Screeps terrain as JSON, and this is not JSON"));
        }
        let map = ParsedMap::new(screeps::terrain(text)?);
        let cramped =
            "no room has space for a base, which needs five open squares of 5x5 tiles joined by a way";
        if map.rooms == 0 { Err(ParseError::new(1, cramped)) } else { Ok(Self::Real(map)) }
    }

    /// The most habitable rooms that a zone can have.
    pub(crate) fn zone_rooms(&self) -> usize {
        match self {
            Self::Generated => ZONE_ROOMS,
            Self::Real(map) => map.rooms,
        }
    }

    /// Land with `wanted` habitable rooms, which is at most [`Self::zone_rooms`].
    pub(crate) fn land(&self, wanted: usize, random: &mut Random) -> (Land, Ground) {
        let is_enough = |patch: &Patch| patch.habitable >= wanted;
        Land::of(&match self {
            Self::Real(map) => {
                let start = map.terrain.keys().nth(random.below(map.terrain.len() as u64) as usize);
                let patch = start.map(|&start| Patch::grow(&map.terrain, start, wanted));
                patch.filter(is_enough).unwrap_or_else(|| Patch::grow(&map.terrain, map.best_start, wanted))
            }
            // Now and then the middle room is walled in, and the caves are drawn again.
            Self::Generated => loop {
                let side = wanted.isqrt() + 2;
                let seed = random.next_u64();
                let places = (0..side * side).map(|room| (room % side, room / side));
                let caves = places.map(|(x, y)| ([x as i32, y as i32], Box::new(maps::cave(x, y, seed))));
                let patch = Patch::grow(&caves.collect(), [side as i32 / 2; 2], wanted);
                if is_enough(&patch) {
                    break patch;
                }
            },
        })
    }
}
