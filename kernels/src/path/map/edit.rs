//! Changing some tiles of a map.

use glam::IVec2;

use super::{Map, MapError, ROOM_SIDE, rooms::CORNERS};

impl Map {
    /// Every tile that is open or can be made so, row by row within the grid or within each room.
    pub fn tiles(&self) -> impl Iterator<Item = IVec2> {
        let (places, size) = match self.room_places() {
            Some(places) => (places, IVec2::splat(ROOM_SIDE as i32)),
            None => (&[IVec2::ZERO][..], self.size),
        };
        let within = move || (0..size.y).flat_map(move |y| (0..size.x).map(move |x| IVec2::new(x, y)));
        let all = places.iter().flat_map(move |place| within().map(move |tile| place * size + tile));
        all.filter(|&tile| !self.is_room_corner(tile))
    }

    /// A copy in which some of [`Self::tiles`] have new weights, 0 for wall.
    pub fn edited(&self, edits: impl IntoIterator<Item = (IVec2, u8)>) -> Result<Self, MapError> {
        let mut weights = self.weights.to_vec();
        for (tile, weight) in edits {
            let node = match &self.rooms {
                _ if !self.contains(tile) || self.is_room_corner(tile) => None,
                Some(rooms) => rooms.node(tile),
                None => Some(self.grid_node(tile)),
            };
            weights[node.ok_or(MapError::FixedTile(tile))? as usize] = weight;
        }
        Self { weights: weights.into(), ..self.clone() }.weighed()
    }

    fn is_room_corner(&self, tile: IVec2) -> bool {
        !self.is_grid() && CORNERS.contains(&(tile % ROOM_SIDE as i32).into())
    }
}
