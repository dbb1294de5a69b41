//! Which node each tile is.

use std::sync::Arc;

use glam::IVec2;

use super::rooms::Rooms;
use crate::path::leg::STEPS;

/// The numbering of a map's tiles, which no edit changes. A grid, and each room, has a border of
/// wall, so that a look at a neighbour needs no test of the edge.
#[derive(Clone, Debug, Default)]
pub(in crate::path) struct Nodes {
    /// What one step down adds to a node.
    pub(super) stride: u32,
    pub(super) size: IVec2,
    pub(super) rooms: Option<Arc<Rooms>>,
}

impl Nodes {
    #[inline]
    pub(in crate::path) fn is_grid(&self) -> bool {
        self.rooms.is_none()
    }

    #[inline]
    pub(super) fn contains(&self, tile: IVec2) -> bool {
        (tile.x as u32) < self.size.x as u32 && (tile.y as u32) < self.size.y as u32
    }

    /// The node of `tile`, open or not, unless it is off the map or in an absent room.
    #[inline]
    pub(in crate::path) fn node(&self, tile: IVec2) -> Option<u32> {
        match &self.rooms {
            _ if !self.contains(tile) => None,
            None => Some(self.grid_node(tile)),
            Some(rooms) => rooms.node(tile),
        }
    }

    /// The node of a tile of a grid or of its border.
    #[inline]
    pub(super) fn grid_node(&self, tile: IVec2) -> u32 {
        (tile.y + 1) as u32 * self.stride + (tile.x + 1) as u32
    }

    #[inline]
    pub(super) fn tile(&self, node: u32) -> IVec2 {
        match &self.rooms {
            None => IVec2::new((node % self.stride) as i32 - 1, (node / self.stride) as i32 - 1),
            Some(rooms) => rooms.tile(node),
        }
    }

    /// The node beside `node` in storage, which at the edge of a room is its border.
    #[inline]
    pub(in crate::path) fn beside(&self, node: u32, direction: usize) -> u32 {
        let step = STEPS[direction & 7];
        node.wrapping_add_signed(step.y * self.stride as i32 + step.x)
    }
}
