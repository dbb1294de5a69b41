//! What lies on each tile of a zone.

use super::tile::Tile;

/// The terrains, each as the fatigue that entering it adds for each loaded part.
pub(super) const WALL: u8 = 0;
pub(super) const ROAD: u8 = 1;
pub(super) const PLAIN: u8 = 2;
pub(super) const SWAMP: u8 = 10;

const TERRAIN: u8 = 15;
const BUILT: u8 = 16;
const RAMPART: u8 = 32;

/// A byte for each tile: its terrain, and what stands on it.
#[derive(Clone, Debug, Hash)]
pub(super) struct Ground(pub(super) Vec<u8>);

impl Ground {
    pub(super) fn terrain(&self, tile: Tile) -> u8 {
        self.0[tile.index()] & TERRAIN
    }

    /// The terrain of `tile`, unless it bars the way. Only its room's owner passes a rampart.
    #[inline]
    pub(super) fn move_cost(&self, tile: Tile, is_owner: impl FnOnce() -> bool) -> Option<u8> {
        Self::move_cost_of(self.0[tile.index()], is_owner)
    }

    /// As [`Self::move_cost`], given the tile's byte.
    #[inline]
    pub(super) fn move_cost_of(byte: u8, is_owner: impl FnOnce() -> bool) -> Option<u8> {
        let is_open = (ROAD..=TERRAIN).contains(&byte) || (byte & !TERRAIN == RAMPART && is_owner());
        is_open.then_some(byte & TERRAIN)
    }

    /// Whether a tile's byte is its terrain alone.
    pub(super) const fn is_bare(byte: u8) -> bool {
        byte <= TERRAIN
    }

    pub(super) fn is_built(&self, tile: Tile) -> bool {
        self.0[tile.index()] & BUILT != 0
    }

    pub(super) fn set_built(&mut self, tile: Tile, is_built: bool) {
        self.0[tile.index()] = self.0[tile.index()] & !BUILT | if is_built { BUILT } else { 0 };
    }

    pub(super) fn raise_rampart(&mut self, tile: Tile) {
        self.0[tile.index()] |= RAMPART;
    }

    pub(super) fn pave(&mut self, tile: Tile) {
        self.0[tile.index()] = self.0[tile.index()] & !TERRAIN | ROAD;
    }
}
