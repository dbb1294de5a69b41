//! The two kinds of map, and the steps that each allows.

mod edit;
mod rooms;
mod trip;

use std::sync::Arc;

use glam::IVec2;
use swarmbench_engine::Checksum;

use self::rooms::Rooms;
pub use self::{
    rooms::{ROOM_SIDE, Room},
    trip::Trip,
};
use super::{
    cost::{DIAGONAL, STRAIGHT},
    leg::STEPS,
};

/// Why a [`Map`] could not be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MapError {
    /// The map is past [`Map::MAX_TILES`] or [`Map::MAX_SIDE`].
    #[error("a map may have at most {} tiles, and {} on a side", Map::MAX_TILES, Map::MAX_SIDE)]
    TooLarge,
    /// The number of tiles given, then the number needed.
    #[error("{0} tiles were given where {1} are needed")]
    TileCount(usize, usize),
    /// Two rooms have this place.
    #[error("two rooms lie at column {}, row {}", .0.x, .0.y)]
    RoomTwice(IVec2),
    /// The weights add up to more than [`Map::MAX_WEIGHT`].
    #[error("the weights of all tiles may add up to at most {}", Map::MAX_WEIGHT)]
    TooHeavy,
    /// This tile is off the map, in an absent room, or a room's corner.
    #[error("the tile {0} cannot be changed")]
    FixedTile(IVec2),
}

const _: () = assert!(Map::MAX_WEIGHT < STRAIGHT);

/// Terrain and its rules of movement. Clones share the tiles.
///
/// Searches name a tile by its *node*, a number below [`Map::node_count`].
#[derive(Clone, Debug)]
pub struct Map {
    /// The cost of entering each node, 0 for wall. A grid, and each room, has a border of wall, so
    /// that a look at a neighbour needs no test of the edge.
    weights: Arc<[u8]>,
    stride: u32,
    size: IVec2,
    rooms: Option<Arc<Rooms>>,
    /// Whether it is a grid whose open tiles all have weight 1.
    is_plain_grid: bool,
}

impl Map {
    /// The most tiles that a map may hold. Absent rooms do not count.
    pub const MAX_TILES: usize = 1 << 26;
    /// The most tiles along either side.
    pub const MAX_SIDE: usize = 1 << 20;
    /// The most that the weights of a grid may add up to. No path then costs so much that two costs
    /// compare wrongly.
    pub const MAX_WEIGHT: u64 = 1_300_000_000;

    /// A map by Moving AI's rules: steps cost 1 and √2, and a diagonal needs both tiles beside it
    /// open. `open` holds the rows from the top.
    pub fn grid(width: usize, height: usize, open: &[bool]) -> Result<Self, MapError> {
        Self::padded(width, height, open)
    }

    /// As [`Self::grid`], where 0 is wall and any other weight multiplies the cost of a step onto
    /// its tile.
    pub fn weighted(width: usize, height: usize, weights: &[u8]) -> Result<Self, MapError> {
        Self::padded(width, height, weights)
    }

    fn padded(width: usize, height: usize, tiles: &[impl Copy + Into<u8>]) -> Result<Self, MapError> {
        Self::check_size(width, height)?;
        if tiles.len() != width * height {
            return Err(MapError::TileCount(tiles.len(), width * height));
        }
        let stride = width + 2;
        let mut weights = vec![0; stride * (height + 2)];
        for (padded, row) in weights.chunks_mut(stride).skip(1).zip(tiles.chunks(width.max(1))) {
            padded[1..].iter_mut().zip(row).for_each(|(weight, &tile)| *weight = tile.into());
        }
        let size = IVec2::new(width as i32, height as i32);
        Self { weights: weights.into(), stride: stride as u32, size, rooms: None, is_plain_grid: false }
            .weighed()
    }

    /// Draws what follows from the weights.
    fn weighed(self) -> Result<Self, MapError> {
        if self.is_grid()
            && self.weights.iter().map(|&weight| u64::from(weight)).sum::<u64>() > Self::MAX_WEIGHT
        {
            return Err(MapError::TooHeavy);
        }
        Ok(Self { is_plain_grid: self.is_grid() && self.weights.iter().all(|&weight| weight <= 1), ..self })
    }

    /// Whether a grid of this size is allowed, for asking before its tiles are read.
    pub fn check_size(width: usize, height: usize) -> Result<(), MapError> {
        let fits = width.max(height) <= Self::MAX_SIDE && width.saturating_mul(height) <= Self::MAX_TILES;
        if fits { Ok(()) } else { Err(MapError::TooLarge) }
    }

    /// Width and height in tiles.
    pub fn size(&self) -> IVec2 {
        self.size
    }

    /// Whether `tile` lies inside the map's box.
    #[inline]
    pub fn contains(&self, tile: IVec2) -> bool {
        (tile.x as u32) < self.size.x as u32 && (tile.y as u32) < self.size.y as u32
    }

    /// One more than the highest node.
    pub fn node_count(&self) -> usize {
        self.weights.len()
    }

    /// The node of `tile`, unless it is blocked or off the map.
    #[inline]
    pub fn node(&self, tile: IVec2) -> Option<u32> {
        if !self.contains(tile) {
            return None;
        }
        let node = match &self.rooms {
            None => self.grid_node(tile),
            Some(rooms) => rooms.node(tile)?,
        };
        (self.weight(node) != 0).then_some(node)
    }

    /// The tile of a node that this map gave out.
    #[inline]
    pub fn tile(&self, node: u32) -> IVec2 {
        match &self.rooms {
            None => IVec2::new((node % self.stride) as i32 - 1, (node / self.stride) as i32 - 1),
            Some(rooms) => rooms.tile(node),
        }
    }

    /// What multiplies the cost of a step onto `tile`: 0 if it is blocked or off the map.
    #[inline]
    pub fn weight_at(&self, tile: IVec2) -> u8 {
        self.node(tile).map_or(0, |node| self.weights[node as usize])
    }

    /// The nodes of all tiles that are not blocked, rising.
    pub fn open_nodes(&self) -> impl Iterator<Item = u32> {
        (0..).zip(self.weights.iter()).filter_map(|(node, &weight)| (weight != 0).then_some(node))
    }

    /// A digest of the size, the rules and every tile.
    pub fn checksum(&self) -> Checksum {
        let place = |tile: IVec2| (tile.y as u64) << 32 | tile.x as u64;
        let tiles = self.open_nodes().map(|node| Checksum::of_row(place(self.tile(node)), self.weight(node)));
        Checksum::of_rows([place(self.size), u64::from(self.is_grid()), tiles.sum::<Checksum>().to_bits()])
    }

    pub(super) fn is_grid(&self) -> bool {
        self.rooms.is_none()
    }

    pub(super) fn is_plain_grid(&self) -> bool {
        self.is_plain_grid
    }

    /// The node of a tile of a grid or of its border, open or not.
    #[inline]
    pub(super) fn grid_node(&self, tile: IVec2) -> u32 {
        (tile.y + 1) as u32 * self.stride + (tile.x + 1) as u32
    }

    /// The rows of a grid, border included.
    pub(super) fn padded_rows(&self) -> impl Iterator<Item = &[u8]> {
        self.weights.chunks_exact(self.stride as usize)
    }

    #[inline]
    pub(super) fn weight(&self, node: u32) -> u64 {
        u64::from(self.weights[node as usize])
    }

    /// The node beside `node` in storage, which at the edge of a room is its border.
    #[inline]
    pub(super) fn beside(&self, node: u32, direction: usize) -> u32 {
        let step = STEPS[direction & 7];
        node.wrapping_add_signed(step.y * self.stride as i32 + step.x)
    }

    /// Whether a plain grid allows the diagonal step from `node`.
    #[inline]
    pub(super) fn allows_diagonal(&self, node: u32, diagonal: usize) -> bool {
        let weight = |direction| self.weight(self.beside(node, direction));
        weight(diagonal - 1) & weight(diagonal) & weight(diagonal + 1) != 0
    }

    /// Calls `visit` with the node and the integer cost of each legal step from the open `node`.
    #[inline]
    pub(super) fn for_each_step(&self, node: u32, mut visit: impl FnMut(u32, u64)) {
        let open_at = |direction| u8::from(self.weight(self.beside(node, direction)) != 0) << direction;
        let open = (0..8).fold(0, |mask, direction| mask | open_at(direction));
        let (mut legal, diagonal, across) = match &self.rooms {
            None => (open & (0b0101_0101 | open.rotate_left(1) & open.rotate_right(1)), DIAGONAL, None),
            Some(rooms) => {
                let (within, across) = rooms.ways_from(node);
                (open & within, STRAIGHT, across)
            }
        };
        while legal != 0 {
            let direction = legal.trailing_zeros() as usize;
            legal &= legal - 1;
            let next = self.beside(node, direction);
            visit(next, self.weight(next) * [STRAIGHT, diagonal][direction & 1]);
        }
        if let Some(next) = across.filter(|&next| self.weight(next) != 0) {
            visit(next, self.weight(next) * STRAIGHT);
        }
    }

    /// Walks `steps` tiles from the open tile `from`, giving the weighted (straight, diagonal)
    /// counts or the first tile that cannot be entered. Written apart from [`Self::for_each_step`],
    /// so that verification does not share a mistake with the planners.
    pub(super) fn walk(&self, mut from: IVec2, direction: usize, steps: u32) -> Result<(u64, u64), IVec2> {
        let step = STEPS[direction];
        let mut weight = 0;
        if self.is_grid() {
            // The border stops the walk before it can leave the array.
            let (across, down) = (step.x, step.y * self.stride as i32);
            let mut node = self.grid_node(from);
            for taken in 1..=steps as i32 {
                let touched = [across, down, across + down];
                if touched.iter().any(|&by| self.weight(node.wrapping_add_signed(by)) == 0) {
                    return Err(from + step * taken);
                }
                node = node.wrapping_add_signed(across + down);
                weight += self.weight(node);
            }
            return Ok(if direction % 2 == 1 { (0, weight) } else { (weight, 0) });
        }
        for _ in 0..steps {
            let to = from + step;
            weight += self.weight(self.node(to).filter(|_| rooms::edge_allows(from, step)).ok_or(to)?);
            from = to;
        }
        Ok((weight, 0))
    }
}
