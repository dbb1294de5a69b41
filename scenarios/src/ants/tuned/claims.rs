//! Grants claims as if the ants had come in order of id.
//!
//! The sweep only finds the winners, since ants that have yet to walk must see the food as it was. The
//! phase `claim` then moves the crumbs.

use rayon::prelude::*;
use swarmbench_engine::{Phase, Split, prefetch};

use super::{
    bands::{Band, Bands},
    food_in_view::FoodInView,
    region::Region,
};
use crate::ants::{food::AntClaim, ground::Ground};

/// The fewest ants whose claims are worth a job: about 20 µs of work.
const TAKE: Split = Split::at_least(1 << 17);

/// Changes the load of each ant that wins its claim on `band`, and forgets the claims that lose.
pub(super) fn grant(region: &mut Region, band: usize, ground: &Ground) {
    let first_ant = region.first_ant();
    let claims = &mut region.bands[band - region.first_band].claims;
    claims.sort_unstable_by_key(AntClaim::rank);
    let mut last = None;
    let mut rivals = 0;
    claims.retain(|&AntClaim { claim, row, .. }| {
        rivals = if last.replace(claim) == Some(claim) { rivals + 1 } else { 0 };
        // A storage tile that is claimed is free, and has room for one crumb.
        let winners = claim.crumb().map_or(1, |tile| usize::from(ground.food.cells()[tile]));
        if rivals < winners {
            region.ants.mind[row as usize - first_ant].toggle_carrying();
        }
        rivals < winners
    });
}

/// Carries out the claims that were granted.
pub(super) fn move_crumbs(
    bands: &mut Bands,
    ground: &mut Ground,
    food_in_view: &mut FoodInView,
    phase: Phase,
) {
    let job_bands = bands.list.len().div_ceil(TAKE.count(ground.layout.ants));
    let job_tiles = job_bands * bands.height.rows() * ground.food.width();
    let jobs = bands.list.par_chunks_mut(job_bands).zip(ground.food.cells_mut().par_chunks_mut(job_tiles));
    let take = |(job, (bands, food))| phase.job(|| take_crumbs(bands, food, job * job_tiles));
    ground.counters.picked_up += jobs.enumerate().map(take).sum::<u64>();

    for band in &mut bands.list {
        for AntClaim { claim, .. } in band.claims.drain(..) {
            match claim.crumb() {
                Some(tile) => food_in_view.note_emptied(ground, tile),
                None => _ = ground.store(claim),
            }
        }
    }
}

/// Takes the crumbs of `bands` from `food`, and gives their number. It leaves the claims that reach beyond
/// a band: those on storage, and those that took the last crumb of a tile.
fn take_crumbs(bands: &mut [Band], food: &mut [u8], first_tile: usize) -> u64 {
    let mut taken = 0;
    for nth in 0..bands.len() {
        let coming = bands.get(nth + 1).map_or(&[][..], |band| &band.claims);
        coming
            .iter()
            .map_while(|coming| coming.claim.crumb())
            .for_each(|tile| prefetch(food, tile - first_tile));
        bands[nth].claims.retain(|granted| {
            granted.claim.crumb().is_none_or(|tile| {
                taken += 1;
                food[tile - first_tile] -= 1;
                food[tile - first_tile] == 0
            })
        });
    }
    taken
}
