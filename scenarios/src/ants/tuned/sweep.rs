//! The phases `sweep` and `seams`, which take every band through the four steps of a tick.
//!
//! | step of band `b` | must follow | because |
//! |---|---|---|
//! | walk | | |
//! | grant | walk of `b − 1` and `b` | their ants make all claims on `b` |
//! | deposit | grant of `b` and `b + 1` | its ants' loads are then known, and nobody is left to look at their tiles |
//! | finish | deposit of `b − 1` and `b` | only then may its tiles decay, and its ants trade places with those of `b − 1` |
//!
//! In `sweep`, each job does all that it can within its own bands. That leaves a wedge of steps around each
//! seam between two jobs, for `seams` to do. Every step sees the same data however the bands are cut.

use std::{mem, ops::Range};

use swarmbench_engine::Phases;
use swarmbench_kernels::decay;

use super::{
    bands::{BandHeight, Bands},
    claims, deposit, exchange,
    food_in_view::FoodInView,
    read_ahead::ReadAhead,
    region::Region,
    walk::{self, Walker},
};
use crate::ants::{ground::Ground, table::AntTable};

/// For each step, the bands before a seam and after it that are left to `seams`.
const WEDGE_BEFORE: [usize; 4] = [1, 1, 2, 2];
const WEDGE_AFTER: [usize; 4] = [0, 1, 1, 2];

/// The bands before a seam that its wedge touches: finishing a band moves ants of the one before.
const SEAM_REACH: usize = WEDGE_BEFORE[3] + 1;

/// With so many bands between two seams, their wedges do not touch.
pub(super) const LEAST_JOB_BANDS: usize = SEAM_REACH + WEDGE_AFTER[3];

/// What all jobs read, and none changes.
#[derive(Clone, Copy)]
pub(super) struct Shared<'a> {
    /// Without its chemical, which the regions hold.
    pub(super) ground: &'a Ground,
    pub(super) food_in_view: &'a FoodInView,
    pub(super) height: BandHeight,
}

pub(super) fn sweep(
    ants: &mut AntTable,
    bands: &mut Bands,
    ground: &mut Ground,
    food_in_view: &FoodInView,
    phases: Phases,
) {
    let mut chemical = mem::take(&mut ground.chemical);
    let shared = Shared { ground, food_in_view, height: bands.height };
    let band_tiles = bands.height.rows() * chemical.width();
    let count = bands.list.len();
    let jobs = bands.jobs;
    let first_band = |job: usize| job * count / jobs;

    phases.run("sweep", |phase| {
        let world = Region::whole(&mut bands.list, ants, chemical.cells_mut(), band_tiles);
        world.share(0..jobs, &first_band, &|job, region| {
            let steps = std::array::from_fn(|step| {
                let start = if job == 0 { 0 } else { first_band(job) + WEDGE_AFTER[step] };
                let end = if job + 1 == jobs { count } else { first_band(job + 1) - WEDGE_BEFORE[step] };
                start..end
            });
            phase.job(|| take_steps(region, steps, shared));
        });
    });
    if jobs > 1 {
        phases.run("seams", |phase| {
            let world = Region::whole(&mut bands.list, ants, chemical.cells_mut(), band_tiles);
            world.share(1..jobs, &|job| first_band(job) - SEAM_REACH, &|job, region| {
                let seam = first_band(job);
                let steps = std::array::from_fn(|step| seam - WEDGE_BEFORE[step]..seam + WEDGE_AFTER[step]);
                phase.job(|| take_steps(region, steps, shared));
            });
        });
    }
    ground.chemical = chemical;
}

/// Takes each step on its range of bands, as early as it can be taken.
fn take_steps(mut region: Region, [walk, grant, deposit, finish]: [Range<usize>; 4], shared: Shared) {
    let ground = shared.ground;
    let mut walker = Walker::new();
    for band in walk.start.min(deposit.start)..=walk.end.max(finish.end) {
        let behind = band.wrapping_sub(1);
        let mut read_ahead = ReadAhead::past(band, &region, ground.layout.width());
        if walk.contains(&band) {
            walk::walk(&mut region, band, shared, &mut walker, &mut read_ahead);
        }
        if grant.contains(&band) {
            claims::grant(&mut region, band, ground);
        }
        if deposit.contains(&behind) {
            deposit::deposit(&mut region, behind, ground, &mut read_ahead);
        }
        if finish.contains(&behind) {
            if ground.is_decay_due() {
                let tiles = region.tiles_of(behind);
                decay::vectors(&mut region.chemical[tiles], ground.parameters.decay);
            }
            exchange::exchange(&mut region, behind, shared.height);
        }
    }
}
