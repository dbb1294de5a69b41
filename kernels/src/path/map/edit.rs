//! Changing some tiles of a map.

use std::sync::Arc;

use glam::IVec2;

use super::{Map, MapError, ROOM_SIDE, rooms::CORNERS};
use crate::path::Edit;

impl Map {
    /// Every tile that is open or can be made so, row by row within the grid or within each room.
    pub fn tiles(&self) -> impl Iterator<Item = IVec2> {
        let places = self.room_places().unwrap_or(&[IVec2::ZERO]);
        let size = if self.is_grid() { self.size() } else { IVec2::splat(ROOM_SIDE as i32) };
        let within = move || (0..size.y).flat_map(move |y| (0..size.x).map(move |x| IVec2::new(x, y)));
        let all = places.iter().flat_map(move |place| within().map(move |tile| place * size + tile));
        all.filter(|&tile| !self.is_room_corner(tile))
    }

    /// Says that the map will be edited, so that set-up builds no table that an edit would waste.
    pub fn changing(self) -> Self {
        Self { is_changing: true, ..self }
    }

    /// Whether the map is [to be edited](Self::changing).
    pub fn is_changing(&self) -> bool {
        self.is_changing
    }

    /// A copy in which some of [`Self::tiles`] have new weights, 0 for wall.
    pub fn edited(&self, edits: impl IntoIterator<Item = (IVec2, u8)>) -> Result<Self, MapError> {
        let mut terrain = self.terrain().clone();
        let tiles = Arc::make_mut(&mut terrain);
        for (tile, weight) in edits {
            tiles[self.editable_node(tile)?] = weight;
        }
        self.clone().with_terrain(terrain)
    }

    /// Gives one of [`Self::tiles`] a new weight, 0 for wall. An error leaves the map as it was.
    ///
    /// The time follows the unit's size and not the map's, except that tiles which a clone shares
    /// are copied first. Planners keep such clones, and see only their [own edits](crate::path::Repair).
    pub fn set(&mut self, tile: IVec2, weight: u8) -> Result<(), MapError> {
        let node = self.editable_node(tile)?;
        let former = self.terrain()[node];
        self.write_tile(tile, node, weight);
        self.check_weights().inspect_err(|_| self.write_tile(tile, node, former))
    }

    /// [Sets](Self::set) each tile in turn, up to the first that gives an error.
    pub fn apply(&mut self, edits: &[Edit]) -> Result<(), MapError> {
        edits.iter().try_for_each(|edit| self.set(edit.tile, edit.weight))
    }

    /// A copy that shares no tiles with this map, so that its first edit is as quick as any other.
    pub fn unshared(&self) -> Self {
        let copy = |tiles: &Arc<[u8]>| Arc::from(&**tiles);
        Self { weights: copy(&self.weights), terrain: self.terrain.as_ref().map(copy), ..self.clone() }
    }

    fn write_tile(&mut self, tile: IVec2, node: usize, weight: u8) {
        let Some(terrain) = &mut self.terrain else { return self.write_position(node, weight) };
        Arc::make_mut(terrain)[node] = weight;
        for (position, weight) in self.weigh_positions_over(tile) {
            self.write_position(self.grid_node(position) as usize, weight);
        }
    }

    fn write_position(&mut self, node: usize, weight: u8) {
        let former = std::mem::replace(&mut Arc::make_mut(&mut self.weights)[node], weight);
        self.sums.replace(former, weight);
    }

    fn editable_node(&self, tile: IVec2) -> Result<usize, MapError> {
        let node = self.nodes.node(tile).filter(|_| !self.is_room_corner(tile));
        node.map(|node| node as usize).ok_or(MapError::FixedTile(tile))
    }

    fn is_room_corner(&self, tile: IVec2) -> bool {
        !self.is_grid() && CORNERS.contains(&(tile % ROOM_SIDE as i32).into())
    }
}
