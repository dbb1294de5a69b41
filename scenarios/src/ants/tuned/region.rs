//! The consecutive bands that one job changes.

use std::ops::Range;

use super::bands::Band;
use crate::ants::table::{AntColumnsMut, AntTable};

/// Some bands with their ants and their chemical. Bands have the numbers that they have in the world.
pub(super) struct Region<'a> {
    pub(super) first_band: usize,
    pub(super) bands: &'a mut [Band],
    pub(super) ants: AntColumnsMut<'a>,
    pub(super) chemical: &'a mut [u16],
    /// The tiles of a whole band.
    pub(super) band_tiles: usize,
}

impl<'a> Region<'a> {
    /// The whole world.
    pub(super) fn whole(
        bands: &'a mut [Band],
        ants: &'a mut AntTable,
        chemical: &'a mut [u16],
        band_tiles: usize,
    ) -> Self {
        Self { first_band: 0, bands, ants: ants.columns_mut(), chemical, band_tiles }
    }

    /// The row of the table at which the region's ants begin.
    #[inline(always)]
    pub(super) fn first_ant(&self) -> usize {
        self.bands[0].first_ant
    }

    /// The index in the world's grids of the region's first tile.
    #[inline(always)]
    pub(super) fn first_tile(&self) -> usize {
        self.first_band * self.band_tiles
    }

    #[inline(always)]
    pub(super) fn band(&mut self, band: usize) -> &mut Band {
        &mut self.bands[band - self.first_band]
    }

    /// Where the ants of `band` are among the region's.
    #[inline(always)]
    pub(super) fn ants_of(&self, band: usize) -> Range<usize> {
        let start = |band: usize| match self.bands.get(band - self.first_band) {
            Some(band) => band.first_ant - self.first_ant(),
            None => self.ants.id.len(),
        };
        start(band)..start(band + 1)
    }

    /// Where the tiles of `band` are among the region's.
    pub(super) fn tiles_of(&self, band: usize) -> Range<usize> {
        let first = (band - self.first_band) * self.band_tiles;
        first..self.chemical.len().min(first + self.band_tiles)
    }

    /// Gives each of `jobs` its part of the region, in parallel. All but the first begin at their `first_band`.
    pub(super) fn share(
        mut self,
        jobs: Range<usize>,
        first_band: &(impl Fn(usize) -> usize + Sync),
        work: &(impl Fn(usize, Region) + Sync),
    ) {
        if jobs.len() == 1 {
            return work(jobs.start, self);
        }
        let middle = jobs.start.midpoint(jobs.end);
        let rest = self.split_off(first_band(middle));
        rayon::join(
            || self.share(jobs.start..middle, first_band, work),
            || rest.share(middle..jobs.end, first_band, work),
        );
    }

    fn split_off(&mut self, band: usize) -> Self {
        let first_ant = self.ants_of(band).start;
        let first_tile = self.tiles_of(band).start;
        Self {
            first_band: band,
            bands: self.bands.split_off_mut(band - self.first_band..).expect("the band is in the region"),
            ants: self.ants.split_off(first_ant),
            chemical: self.chemical.split_off_mut(first_tile..).expect("the band is in the region"),
            band_tiles: self.band_tiles,
        }
    }
}
