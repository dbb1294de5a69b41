//! The region that most of a room belongs to. It spares most look-ups a table that misses the cache.

use crate::creeps::{ground::WALL, tile::Tile};

#[derive(Debug)]
pub(super) struct MainRegion {
    pub(super) region: u16,
    /// The sets of the columns and of the rows that have an open tile outside the region.
    mixed_columns: u64,
    mixed_rows: u64,
}

impl MainRegion {
    /// `terrain` and `regions` are those of one room's tiles.
    pub(super) fn of(terrain: &[u8], regions: &[u16]) -> Self {
        let open = || Tile::all(0).filter(|tile| terrain[tile.index()] != WALL);
        let mut sorted = Vec::from_iter(open().map(|tile| regions[tile.index()]));
        sorted.sort_unstable();
        let largest = sorted.chunk_by(|a, b| a == b).max_by_key(|same| same.len());
        let mut main = Self { region: largest.map_or(0, |same| same[0]), mixed_columns: 0, mixed_rows: 0 };
        for tile in open() {
            let is_outside = regions[tile.index()] != main.region;
            main.mixed_columns |= u64::from(is_outside) << tile.x();
            main.mixed_rows |= u64::from(is_outside) << tile.y();
        }
        main
    }

    /// Whether `tile`, which must be no wall, is known to lie in the region.
    #[inline]
    pub(super) const fn surely_holds(&self, tile: Tile) -> bool {
        (self.mixed_columns >> tile.x()) & (self.mixed_rows >> tile.y()) & 1 == 0
    }
}
