//! The two kinds of map: grids and Screeps rooms.

mod edit;
mod movement;
mod nodes;
mod rooms;
mod steps;
mod trip;
mod weight_sums;

use std::sync::Arc;

use glam::IVec2;
use swarmbench_engine::Checksum;

pub(super) use self::nodes::Nodes;
use self::weight_sums::WeightSums;
pub use self::{
    movement::{Directions, Movement},
    rooms::{ROOM_SIDE, Room},
    trip::Trip,
};
use super::cost::STRAIGHT;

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
    /// Rooms were given a [`Movement`] other than the default.
    #[error("in Screeps rooms a unit always covers one tile and has 8 directions")]
    MovementInRooms,
}

const _: () = assert!(Map::MAX_WEIGHT < STRAIGHT);

/// Terrain and its rules of movement. Clones share the tiles.
///
/// Searches name a tile by its *node*, a number below [`Map::node_count`].
#[derive(Clone, Debug)]
pub struct Map {
    /// The weight of a unit's position at each node, 0 where it cannot stand.
    weights: Arc<[u8]>,
    /// The weight of each node's own tile, if a unit covers several.
    terrain: Option<Arc<[u8]>>,
    nodes: Nodes,
    movement: Movement,
    sums: WeightSums,
    common_weight: Option<u8>,
    /// 1 on a plain grid, so that its searches count plain steps whatever its weight.
    weight_cap: u8,
    is_changing: bool,
}

impl Map {
    /// The most tiles that a map may hold. Absent rooms do not count.
    pub const MAX_TILES: usize = 1 << 26;
    /// The most tiles along either side.
    pub const MAX_SIDE: usize = 1 << 20;
    /// The most that the weights of a grid may add up to, unless they are all the same. No path then
    /// costs so much that two costs compare wrongly.
    pub const MAX_WEIGHT: u64 = 1_300_000_000;

    /// A map by Moving AI's rules: steps cost 1 and √2, and a diagonal needs both tiles beside it
    /// open. `open` holds the rows from the top.
    pub fn grid(width: usize, height: usize, open: &[bool]) -> Result<Self, MapError> {
        Self::padded(width, height, open)
    }

    /// As [`Self::grid`], where 0 is wall and any other weight multiplies the cost of a step onto
    /// its tile. If all open tiles have one weight, the grid is as fast to search as one without.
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
        Self::new(Nodes { stride: stride as u32, size, rooms: None }, weights)
    }

    fn new(nodes: Nodes, weights: Vec<u8>) -> Result<Self, MapError> {
        let mut map = Self {
            sums: WeightSums::of(&weights),
            weights: weights.into(),
            terrain: None,
            nodes,
            movement: Movement::default(),
            common_weight: None,
            weight_cap: u8::MAX,
            is_changing: false,
        };
        map.check_weights()?;
        Ok(map)
    }

    /// Notes whether the grid is plain, unless the sums are past their limit.
    fn check_weights(&mut self) -> Result<(), MapError> {
        let common_weight = self.sums.common_weight().filter(|_| self.is_grid());
        if self.is_grid() && common_weight.is_none() && self.sums.sum > Self::MAX_WEIGHT {
            return Err(MapError::TooHeavy);
        }
        self.common_weight = common_weight;
        self.weight_cap = if common_weight.is_some() { 1 } else { u8::MAX };
        Ok(())
    }

    /// Whether a grid of this size is allowed, for asking before its tiles are read.
    pub fn check_size(width: usize, height: usize) -> Result<(), MapError> {
        let fits = width.max(height) <= Self::MAX_SIDE && width.saturating_mul(height) <= Self::MAX_TILES;
        if fits { Ok(()) } else { Err(MapError::TooLarge) }
    }

    /// Width and height in tiles.
    pub fn size(&self) -> IVec2 {
        self.nodes.size
    }

    /// Whether `tile` lies inside the map's box.
    #[inline]
    pub fn contains(&self, tile: IVec2) -> bool {
        self.nodes.contains(tile)
    }

    /// One more than the highest node.
    pub fn node_count(&self) -> usize {
        self.weights.len()
    }

    /// The node of `tile`, unless a unit cannot stand there.
    #[inline]
    pub fn node(&self, tile: IVec2) -> Option<u32> {
        self.nodes.node(tile).filter(|&node| self.is_open(node))
    }

    /// The tile of a node that this map gave out.
    #[inline]
    pub fn tile(&self, node: u32) -> IVec2 {
        self.nodes.tile(node)
    }

    /// What multiplies the cost of a unit's step onto `tile`: 0 if it cannot stand there.
    #[inline]
    pub fn weight_at(&self, tile: IVec2) -> u8 {
        self.nodes.node(tile).map_or(0, |node| self.weights[node as usize])
    }

    /// The weight of `tile` itself, whatever the unit's size: 0 if it is wall or off the map.
    #[inline]
    pub fn terrain_at(&self, tile: IVec2) -> u8 {
        self.nodes.node(tile).map_or(0, |node| self.terrain()[node as usize])
    }

    /// The one weight of a *plain* grid, on which all positions weigh the same.
    pub fn common_weight(&self) -> Option<u8> {
        self.common_weight
    }

    /// The nodes at which a unit can stand, rising.
    pub fn open_nodes(&self) -> impl Iterator<Item = u32> {
        (0..).zip(self.weights.iter()).filter_map(|(node, &weight)| (weight != 0).then_some(node))
    }

    /// The number of [`Self::open_nodes`].
    pub fn open_count(&self) -> usize {
        self.sums.count as usize
    }

    /// A digest of the size, the rules and every tile.
    pub fn checksum(&self) -> Checksum {
        let place = |tile: IVec2| (tile.y as u64) << 32 | tile.x as u64;
        let open = (0..).zip(self.terrain().iter()).filter(|(_, weight)| **weight != 0);
        let tiles = open.map(|(node, &weight)| Checksum::of_row(place(self.tile(node)), weight.into()));
        let ground = [place(self.size()), u64::from(self.is_grid()), tiles.sum::<Checksum>().to_bits()];
        let Movement { directions, unit_size } = self.movement;
        let rules = [u64::from(directions == Directions::Four), unit_size.get().into()];
        Checksum::of_rows(
            ground.into_iter().chain(rules.into_iter().filter(|_| self.movement != Movement::default())),
        )
    }

    fn terrain(&self) -> &Arc<[u8]> {
        self.terrain.as_ref().unwrap_or(&self.weights)
    }

    pub(super) fn nodes(&self) -> &Nodes {
        &self.nodes
    }

    #[inline]
    pub(super) fn is_grid(&self) -> bool {
        self.nodes.is_grid()
    }

    pub(super) fn is_plain_grid(&self) -> bool {
        self.common_weight.is_some()
    }

    /// The node of a tile of a grid or of its border, open or not.
    #[inline]
    pub(super) fn grid_node(&self, tile: IVec2) -> u32 {
        self.nodes.grid_node(tile)
    }

    /// The rows of a grid, border included.
    pub(super) fn padded_rows(&self) -> impl Iterator<Item = &[u8]> {
        self.weights.chunks_exact(self.nodes.stride as usize)
    }
}
