//! How units move on a grid: in which directions, and how many tiles they cover.

use std::{num::NonZeroU32, sync::Arc};

use glam::IVec2;

use super::{Map, MapError, WeightSums};

/// The steps that a unit may take.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Directions {
    /// Straight steps only.
    Four,
    /// Straight and diagonal steps.
    #[default]
    Eight,
}

/// The rules of movement on a grid. By default a unit covers one tile and has eight directions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Movement {
    /// The steps that a unit may take.
    pub directions: Directions,
    /// The side of the square of tiles that a unit covers. Its position is the top-left tile. It can
    /// stand where all of them are open, and that position weighs as much as the heaviest.
    pub unit_size: NonZeroU32,
}

impl Default for Movement {
    fn default() -> Self {
        Self { directions: Directions::Eight, unit_size: NonZeroU32::MIN }
    }
}

impl Map {
    /// The same terrain for units that move by other rules. Planners and queries then speak of a
    /// unit's positions, and only edits and [`Self::terrain_at`] of single tiles.
    pub fn with_movement(&self, movement: Movement) -> Result<Self, MapError> {
        if !self.is_grid() && movement != Movement::default() {
            return Err(MapError::MovementInRooms);
        }
        Self { movement, ..self.clone() }.with_terrain(self.terrain().clone())
    }

    /// The rules by which units move.
    pub fn movement(&self) -> Movement {
        self.movement
    }

    /// Every position on the map at which a unit would cover `tile`: those that an edit of `tile`
    /// may change.
    pub fn positions_over(&self, tile: IVec2) -> impl Iterator<Item = IVec2> + use<> {
        let first = self.first_position_over(tile);
        let last = tile.min(self.size() - 1);
        (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| IVec2::new(x, y)))
    }

    pub(in crate::path) fn first_position_over(&self, tile: IVec2) -> IVec2 {
        tile.saturating_sub(IVec2::splat(self.unit_size() as i32 - 1)).max(IVec2::ZERO)
    }

    /// The unit's size, cut to where a larger one would change nothing.
    fn unit_size(&self) -> usize {
        self.movement.unit_size.get().min(self.size().min_element() as u32 + 1) as usize
    }

    /// This map with other tiles, which have the same nodes.
    pub(super) fn with_terrain(mut self, terrain: Arc<[u8]>) -> Result<Self, MapError> {
        self.weights = terrain.clone();
        self.terrain = None;
        if self.movement.unit_size > NonZeroU32::MIN {
            let size = self.unit_size();
            weigh_positions(Arc::make_mut(&mut self.weights), self.nodes.stride as usize, size);
            self.terrain = Some(terrain);
        }
        self.sums = WeightSums::of(&self.weights);
        self.check_weights()?;
        Ok(self)
    }

    /// The new weight of each of [`Self::positions_over`], from the tiles around `tile`.
    pub(super) fn weigh_positions_over(&self, tile: IVec2) -> impl Iterator<Item = (IVec2, u8)> + use<> {
        let size = self.unit_size();
        let first = self.first_position_over(tile);
        // Where a unit would reach past the map, the area takes in the wall that lies there.
        let area = (tile + size as i32).min(self.size() + 1) - first;
        let offsets = (0..area.y).flat_map(|y| (0..area.x).map(move |x| IVec2::new(x, y)));
        let mut weights: Vec<u8> = offsets.map(|offset| self.terrain_at(first + offset)).collect();
        weigh_positions(&mut weights, area.x as usize, size);
        self.positions_over(tile).map(move |position| {
            let offset = position - first;
            (position, weights[(offset.y * area.x + offset.x) as usize])
        })
    }
}

/// Turns the weights of tiles into those of positions, by doubling the span that each entry covers.
/// A span that runs off a row, or off the end, must hold a wall before it does.
fn weigh_positions(weights: &mut [u8], stride: usize, size: usize) {
    // One less makes a wall the heaviest.
    let heavier = |a: u8, b: u8| a.wrapping_sub(1).max(b.wrapping_sub(1)).wrapping_add(1);
    for pitch in [1, stride] {
        let mut span = 1;
        while span < size {
            let growth = span.min(size - span);
            let shift = growth * pitch;
            for index in 0..weights.len().saturating_sub(shift) {
                weights[index] = heavier(weights[index], weights[index + shift]);
            }
            span += growth;
        }
    }
}
