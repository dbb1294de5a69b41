//! Tiles of a zone, and the eight directions between them.

use swarmbench_kernels::path::ROOM_SIDE;

pub(super) const SIDE: u32 = ROOM_SIDE as u32;
pub(super) const LAST: u32 = SIDE - 1;

/// A room is stored as 64×64, so that a tile's parts are bit fields. The unused tiles are wall.
pub(super) const ROOM_TILES: usize = 64 * 64;

/// The most rooms of a zone, so that a set of them is a `u128`.
pub(super) const MAX_ROOMS: usize = 128;

/// A direction as the game numbers it: 1 to 8, clockwise from up.
pub(super) type Direction = u8;

/// What a step in each direction adds to a tile's number.
pub(super) const OFFSETS: [i32; 8] = [-64, -63, 1, 65, 64, 63, -1, -65];

/// A room of its zone, and a row and column in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Tile(pub(super) u32);

impl Tile {
    pub(super) const fn new(room: u8, x: u32, y: u32) -> Self {
        Self((room as u32) << 12 | y << 6 | x)
    }

    /// All tiles of `room`, row by row.
    pub(super) fn all(room: u8) -> impl Iterator<Item = Self> {
        (0..SIDE).flat_map(move |y| (0..SIDE).map(move |x| Self::new(room, x, y)))
    }

    pub(super) const fn room(self) -> u8 {
        (self.0 >> 12) as u8
    }

    pub(super) const fn x(self) -> u32 {
        self.0 & 63
    }

    pub(super) const fn y(self) -> u32 {
        self.0 >> 6 & 63
    }

    pub(super) const fn index(self) -> usize {
        self.0 as usize
    }

    pub(super) const fn in_room(self, room: u8) -> Self {
        Self::new(room, self.x(), self.y())
    }

    /// The steps between two tiles over open ground. Nothing reaches into another room.
    pub(super) fn range(self, other: Self) -> u32 {
        let within = self.x().abs_diff(other.x()).max(self.y().abs_diff(other.y()));
        if self.room() == other.room() { within } else { u32::MAX }
    }

    /// The tile beside this one, which is no tile of a room if the step leaves this room.
    pub(super) const fn beside(self, direction: Direction) -> Self {
        Self(self.0.wrapping_add_signed(OFFSETS[(direction as usize - 1) % 8]))
    }

    /// The tiles at exactly `range`, which must all lie in the room.
    pub(super) fn ring(self, range: u32) -> impl Iterator<Item = Self> {
        let span = move |middle: u32| middle - range..=middle + range;
        let square =
            span(self.y()).flat_map(move |y| span(self.x()).map(move |x| Self::new(self.room(), x, y)));
        square.filter(move |&tile| self.range(tile) == range)
    }

    /// The direction that leaves the room from this tile, if it lies on an edge.
    pub(super) const fn outward(self) -> Option<Direction> {
        match (self.x(), self.y()) {
            (_, 0) => Some(1),
            (LAST, _) => Some(3),
            (_, LAST) => Some(5),
            (0, _) => Some(7),
            _ => None,
        }
    }

    /// The tile of `room` that faces this edge tile.
    pub(super) const fn facing(self, room: u8) -> Self {
        match (self.x(), self.y()) {
            (x, y @ (0 | LAST)) => Self::new(room, x, LAST - y),
            (x, y) => Self::new(room, LAST - x, y),
        }
    }

    /// The directions that stay in the room. From an edge they lead inward, never along it.
    pub(super) fn ways(self) -> impl ExactSizeIterator<Item = Direction> {
        let turns = self.outward().map_or(0..8, |outward| outward + 2..outward + 5);
        turns.map(|turn| turn % 8 + 1)
    }

    /// The direction of the one step from here to `next`.
    pub(super) fn direction_to(self, next: Self) -> Direction {
        let within = OFFSETS.iter().position(|&offset| self.0.wrapping_add_signed(offset) == next.0);
        within.map(|turn| turn as u8 + 1).or(self.outward()).expect("the tiles are a step apart")
    }
}
