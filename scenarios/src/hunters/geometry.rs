//! Tiles, cells and chunks. All of it is whole numbers, so no sum depends on how it is grouped.

use glam::IVec2;

/// The units of a position in one tile.
pub(super) const TILE: i32 = 2048;
/// The side of a cell, on which paths are planned and enemies stand.
pub(super) const CELL_TILES: u32 = 16;
const CELL: i32 = CELL_TILES as i32 * TILE;

/// A quarter of a chunk. Cells order as they lie in memory, row after row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Cell {
    pub(super) y: u16,
    pub(super) x: u16,
}

impl Cell {
    /// No map is large enough to have this cell.
    pub(super) const NOWHERE: Self = Self { y: u16::MAX, x: u16::MAX };

    pub(super) const fn new(x: usize, y: usize) -> Self {
        Self { y: y as u16, x: x as u16 }
    }

    pub(super) const fn at(position: IVec2) -> Self {
        Self { y: (position.y / CELL) as u16, x: (position.x / CELL) as u16 }
    }

    /// The cell that stands for a chunk. Its top-left corner is the chunk's middle.
    pub(super) const fn of_chunk(x: usize, y: usize) -> Self {
        Self::new(2 * x + 1, 2 * y + 1)
    }

    pub(super) const fn of_vector(vector: IVec2) -> Self {
        Self { y: vector.y as u16, x: vector.x as u16 }
    }

    pub(super) const fn from_node(node: u32) -> Self {
        Self { y: (node >> 16) as u16, x: node as u16 }
    }

    pub(super) const fn node(self) -> u32 {
        (self.y as u32) << 16 | self.x as u32
    }

    pub(super) const fn xy(self) -> (usize, usize) {
        (self.x as usize, self.y as usize)
    }

    pub(super) const fn chunk(self) -> (usize, usize) {
        (self.chunk_column(), self.chunk_row())
    }

    pub(super) const fn chunk_column(self) -> usize {
        self.x as usize / 2
    }

    pub(super) const fn chunk_row(self) -> usize {
        self.y as usize / 2
    }

    pub(super) const fn vector(self) -> IVec2 {
        IVec2::new(self.x as i32, self.y as i32)
    }

    pub(super) fn centre(self) -> IVec2 {
        self.vector() * CELL + CELL / 2
    }

    /// The cell `offset` away, if a map `side` cells across has it.
    pub(super) fn moved(self, offset: IVec2, side: usize) -> Option<Self> {
        let to = self.vector() + offset;
        ((to.x as usize) < side && (to.y as usize) < side).then(|| Self::new(to.x as usize, to.y as usize))
    }

    /// This cell and the others within 16 tiles of it.
    pub(super) fn cluster(self, side: usize) -> impl Iterator<Item = Self> {
        const OFFSETS: [IVec2; 5] = [IVec2::ZERO, IVec2::NEG_Y, IVec2::NEG_X, IVec2::X, IVec2::Y];
        OFFSETS.into_iter().filter_map(move |offset| self.moved(offset, side))
    }

    /// The squared distance, in cells.
    pub(super) fn distance_squared(self, other: Self) -> u64 {
        (self.vector() - other.vector()).as_i64vec2().length_squared() as u64
    }

    /// Whether the middles of two cells are at most `tiles` apart.
    pub(super) fn is_within(self, other: Self, tiles: u32) -> bool {
        self.distance_squared(other) * u64::from(CELL_TILES).pow(2) <= u64::from(tiles).pow(2)
    }
}

/// Whether two positions are at most `tiles` apart.
pub(super) fn is_within(a: IVec2, b: IVec2, tiles: u32) -> bool {
    (a - b).as_i64vec2().length_squared() <= (i64::from(tiles) * i64::from(TILE)).pow(2)
}

/// The distance between two positions, in tiles.
pub(super) fn tiles_between(a: IVec2, b: IVec2) -> f64 {
    (a - b).as_dvec2().length() / f64::from(TILE)
}

/// Whether every cell that the straight line between the middles of two cells touches `is_open`,
/// the first aside.
#[inline]
pub(super) fn is_open_between(from: Cell, to: Cell, is_open: impl Fn(Cell) -> bool) -> bool {
    let offset = to.vector() - from.vector();
    let length = offset.abs();
    let sign = offset.signum();
    let mut done = IVec2::ZERO;
    let is_open = |done: IVec2| is_open(Cell::of_vector(from.vector() + done * sign));
    // Negative while the line meets an upright border next. At 0 it meets a corner, and so both cells.
    let mut lead = length.y - length.x;
    while done != length {
        if lead == 0 && !is_open(done + IVec2::Y) {
            return false;
        }
        if lead <= 0 {
            done += IVec2::X;
            lead += 2 * length.y;
        } else {
            done += IVec2::Y;
            lead -= 2 * length.x;
        }
        if !is_open(done) {
            return false;
        }
    }
    true
}
