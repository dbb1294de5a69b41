//! Fetches the tiles of the next band in order, a little at a time, while this band is worked on.

use swarmbench_engine::prefetch_far;

use super::region::Region;

/// A loop over ants fetches one cache line for so many. An ant is visited twice, to walk and to deposit,
/// and has 16 tiles, which is half a line.
pub(super) const ANTS_PER_FETCH: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct ReadAhead {
    /// The next tile to fetch, among those of the region.
    tile: usize,
    stride: usize,
}

impl ReadAhead {
    /// Covers the tiles that the ants after `band` are the first to see, in the time that it takes for
    /// the ants of `band` to walk and for those before to deposit.
    pub(super) fn past(band: usize, region: &Region, width: usize) -> Self {
        let visits =
            region.ants_of(band).end - region.ants_of(band.saturating_sub(1).max(region.first_band)).start;
        let last = region.chemical.len() - 1;
        let tile = last.min((band + 1 - region.first_band) * region.band_tiles + 2 * width);
        let tiles = region.band_tiles.min(last - tile);
        Self { tile, stride: (tiles * ANTS_PER_FETCH).div_ceil(visits.max(1)) }
    }

    #[inline(always)]
    pub(super) fn fetch(&mut self, chemical: &[u16]) {
        prefetch_far(chemical, self.tile);
        self.tile += self.stride;
    }
}
