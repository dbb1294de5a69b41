//! The world is cut into bands of rows, and the table holds the ants band by band.
//!
//! A band's tiles are those that no ant of a later band can see. So its ants stand one row lower: with
//! 8 rows to a band, band 0 has the tiles of rows 0 to 7, and the ants of rows 1 to 8. They see the tiles
//! of their own band and of the next.

use swarmbench_engine::Split;

use super::sweep::LEAST_JOB_BANDS;
use crate::ants::{
    ant::Ant,
    counting_sort::CountingSort,
    food::AntClaim,
    layout::{Layout, NEST_SIDE},
    table::{self, AntTable},
};

/// The most tiles of a band, where rows are short enough. A sweep keeps about three bands in the cache.
const BAND_TILES: usize = 1 << 16;

/// A nest must not reach into three bands.
const LEAST_BAND_ROWS: usize = NEST_SIDE as usize;

/// The fewest ants worth a job of the sweep: about 30 µs of work.
const SWEEP: Split = Split::at_least(8192);

#[derive(Debug, Default)]
pub(super) struct Band {
    /// The row of the table at which the band's ants begin.
    pub(super) first_ant: usize,
    /// This tick's claims on the band's crumbs, and on the nests that end in it.
    pub(super) claims: Vec<AntClaim>,
}

/// The height of every band, which is a power of two.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct BandHeight {
    shift: u32,
}

impl BandHeight {
    #[inline(always)]
    pub(super) const fn rows(self) -> usize {
        1 << self.shift
    }

    /// The band of an ant that stands in row `y`.
    #[inline(always)]
    pub(super) const fn band_of_ant(self, y: u16) -> usize {
        (y as usize - 1) >> self.shift
    }
}

#[derive(Debug, Default)]
pub(super) struct Bands {
    pub(super) list: Vec<Band>,
    pub(super) height: BandHeight,
    /// The jobs of the sweep. If there are several, each has [`LEAST_JOB_BANDS`] or more.
    pub(super) jobs: usize,
}

impl Bands {
    /// Cuts the world for the current pool, and fills `table` with `ants`.
    pub(super) fn fill(&mut self, layout: &Layout, ants: &[Ant], table: &mut AntTable) {
        let jobs = SWEEP.count(ants.len());
        let rows_for_jobs = if jobs == 1 { usize::MAX } else { layout.height() / (jobs * LEAST_JOB_BANDS) };
        let rows = (BAND_TILES / layout.width()).min(rows_for_jobs).max(LEAST_BAND_ROWS);
        let height = BandHeight { shift: rows.ilog2() };
        let count = layout.height().div_ceil(height.rows());
        self.height = height;
        self.jobs = jobs.min(count / LEAST_JOB_BANDS).max(1);

        table::make_room(table, ants);
        let mut columns = table.columns_mut();
        let mut sort = CountingSort::default();
        let key = |ant: &Ant| height.band_of_ant(ant.tile.y) as u32;
        sort.sort(ants.iter(), count, key, |row, &ant| columns.set(row, ant.into()));

        self.list.resize_with(count, Band::default);
        for (number, band) in self.list.iter_mut().enumerate() {
            band.first_ant = sort.start(number);
            // Bands with nests have more ants and more claims, and a band that is empty now may fill.
            let own_ants = sort.start(number + 1) - band.first_ant;
            band.claims.reserve_exact(AntClaim::room(own_ants + ants.len() / count));
        }
    }
}
