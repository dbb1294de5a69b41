//! One bit for each tile: is there food in view of it? That turns five loads from a grid of bytes
//! into one from a grid an eighth the size.

use crate::ants::{ant::Tile, food::pile_tiles, ground::Ground};

#[derive(Debug, Default)]
pub(super) struct FoodInView {
    /// Indexed as the ground's cells are.
    pub(super) bits: Vec<u32>,
}

impl FoodInView {
    pub(super) fn fill(&mut self, ground: &Ground) {
        self.bits.clear();
        self.bits.resize(ground.food.cells().len().div_ceil(32), 0);
        ground.piles.iter().for_each(|&pile| self.add_pile(ground, pile));
    }

    pub(super) fn add_pile(&mut self, ground: &Ground, middle: Tile) {
        let stocked = pile_tiles(middle).filter(|&tile| ground.food.cells()[ground.index(tile)] > 0);
        for index in stocked.flat_map(Tile::view).map(|tile| ground.index(tile)) {
            self.bits[index / 32] |= 1 << (index % 32);
        }
    }

    /// The last crumb has gone from the tile at `index`.
    pub(super) fn note_emptied(&mut self, ground: &Ground, index: usize) {
        let width = ground.food.width();
        let emptied = Tile { x: (index % width) as u16, y: (index / width) as u16 };
        // No ant stands in the wall, so its bits may stay as they are.
        for tile in emptied.view().into_iter().filter(|&tile| ground.layout.surface().contains(tile)) {
            if ground.claim_crumb(tile).is_none() {
                let index = ground.index(tile);
                self.bits[index / 32] &= !(1 << (index % 32));
            }
        }
    }
}
