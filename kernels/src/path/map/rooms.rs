//! Screeps terrain: rooms of 50×50 tiles, of which only those present take memory.

use std::sync::Arc;

use glam::IVec2;
use rustc_hash::FxHashMap;

use super::{Map, MapError, Nodes};
use crate::path::leg::STEPS;

/// Tiles along each side of a [`Room`].
pub const ROOM_SIDE: usize = 50;

const SIDE: i32 = ROOM_SIDE as i32;
const LAST: i32 = SIDE - 1;
pub(super) const CORNERS: [(i32, i32); 4] = [(0, 0), (LAST, 0), (0, LAST), (LAST, LAST)];
const STRIDE: u32 = ROOM_SIDE as u32 + 2;
const ROOM_NODES: u32 = STRIDE * STRIDE;

/// The terrain of one room, and its place in the world.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Room {
    place: IVec2,
    weights: Box<[[u8; ROOM_SIDE]; ROOM_SIDE]>,
}

impl Room {
    /// A room at `place` (column, row). `weights[y][x]` is the cost of entering a tile, 0 for wall.
    pub fn new(place: IVec2, weights: &[[u8; ROOM_SIDE]; ROOM_SIDE]) -> Self {
        Self { place, weights: Box::new(*weights) }
    }
}

/// Where each room's nodes lie. A room's *slot* is its position in storage.
#[derive(Debug)]
pub(super) struct Rooms {
    slots: FxHashMap<IVec2, u32>,
    places: Vec<IVec2>,
    /// The slots above, right of, below and left of each room.
    adjoining: Vec<[Option<u32>; 4]>,
}

impl Map {
    /// A map by Screeps' rules. A step in any of eight directions costs the weight of the tile
    /// entered, and may cut corners. From a room's edge it goes inward or straight across. Absent
    /// rooms and the corner tiles of each room are wall. Tile (0, 0) is the top left of the
    /// smallest box around the rooms.
    pub fn rooms(rooms: &[Room]) -> Result<Self, MapError> {
        let places = || rooms.iter().map(|room| room.place);
        let least = places().reduce(IVec2::min).unwrap_or(IVec2::ZERO);
        let most = places().reduce(IVec2::max).unwrap_or(IVec2::NEG_ONE);
        let size = most.saturating_sub(least).saturating_add(IVec2::ONE).saturating_mul(IVec2::splat(SIDE));
        if size.max_element() as usize > Self::MAX_SIDE || rooms.len() > Self::MAX_TILES / ROOM_SIDE.pow(2) {
            return Err(MapError::TooLarge);
        }
        // Sorted, so that nodes do not depend on the order of a file.
        let mut sorted: Vec<&Room> = rooms.iter().collect();
        sorted.sort_by_key(|room| (room.place.y, room.place.x));
        if let Some(pair) = sorted.windows(2).find(|pair| pair[0].place == pair[1].place) {
            return Err(MapError::RoomTwice(pair[0].place));
        }
        let mut weights = vec![0; rooms.len() * ROOM_NODES as usize];
        for (slot, room) in (0..).zip(&sorted) {
            for (y, row) in (0..).zip(room.weights.iter()) {
                weights[node_at(slot, IVec2::new(0, y)) as usize..][..ROOM_SIDE].copy_from_slice(row);
            }
            for corner in CORNERS {
                weights[node_at(slot, corner.into()) as usize] = 0;
            }
        }
        let places: Vec<IVec2> = sorted.iter().map(|room| room.place - least).collect();
        let slots: FxHashMap<IVec2, u32> = places.iter().copied().zip(0..).collect();
        let around = |&place: &IVec2| [0, 2, 4, 6].map(|side| slots.get(&(place + STEPS[side])).copied());
        let adjoining = places.iter().map(around).collect();
        let rooms = Some(Arc::new(Rooms { slots, places, adjoining }));
        Self::new(Nodes { stride: STRIDE, size, rooms }, weights)
    }

    /// The column and row of each room within the map's box, or `None` for a grid.
    pub fn room_places(&self) -> Option<&[IVec2]> {
        self.nodes.rooms.as_ref().map(|rooms| &rooms.places[..])
    }
}

impl Rooms {
    #[inline]
    pub(super) fn node(&self, tile: IVec2) -> Option<u32> {
        Some(node_at(*self.slots.get(&(tile / SIDE))?, tile % SIDE))
    }

    #[inline]
    pub(super) fn tile(&self, node: u32) -> IVec2 {
        self.places[(node / ROOM_NODES) as usize] * SIDE + within_room(node)
    }

    /// The edge of its room that `node` lies on, if any.
    #[inline]
    pub(super) fn edge_at(&self, node: u32) -> Option<Edge> {
        let within = within_room(node);
        let outward = match (within.x, within.y) {
            (_, 0) => 0,
            (LAST, _) => 2,
            (_, LAST) => 4,
            (0, _) => 6,
            _ => return None,
        };
        let facing = self.adjoining[(node / ROOM_NODES) as usize][outward / 2];
        Some(Edge { outward, facing: facing.map(|slot| node_at(slot, within - STEPS[outward] * LAST)) })
    }
}

/// A tile on the edge of a room.
pub(super) struct Edge {
    /// The direction that leaves the room.
    pub(super) outward: usize,
    /// The node across the edge, if a room lies there.
    pub(super) facing: Option<u32>,
}

impl Edge {
    /// A bit for each direction that leads into the room.
    #[inline]
    pub(super) fn inward_directions(&self) -> u8 {
        0b0011_1000_u8.rotate_left(self.outward as u32)
    }
}

/// Whether the rule of room edges allows `step` from the tile `from`.
pub(super) fn edge_allows(from: IVec2, step: IVec2) -> bool {
    let allows = |within: i32, ahead: i32, aside: i32| match within {
        0 => ahead == 1 || (ahead == -1 && aside == 0),
        LAST => ahead == -1 || (ahead == 1 && aside == 0),
        _ => true,
    };
    allows(from.x % SIDE, step.x, step.y) && allows(from.y % SIDE, step.y, step.x)
}

#[inline]
fn node_at(slot: u32, within: IVec2) -> u32 {
    slot * ROOM_NODES + (within.y + 1) as u32 * STRIDE + (within.x + 1) as u32
}

#[inline]
fn within_room(node: u32) -> IVec2 {
    IVec2::new((node % STRIDE) as i32 - 1, (node % ROOM_NODES / STRIDE) as i32 - 1)
}
