//! Sort vehicles and probes into one grid, and test 16 neighbouring probes against each candidate.
//!
//! A vector lane is a probe, not a candidate. Probes in consecutive slots share two runs of
//! candidates, so the group pays for two loop exits in all, and nothing is reduced across lanes.
//! Each vehicle is a candidate for about two groups, however the vehicles are spread. The sorted
//! grid never exists as a whole: each band is sorted and used while it is in cache.

use std::{
    ops::Range,
    sync::atomic::{AtomicI32, Ordering::Relaxed},
};

use glam::Vec2;
use rayon::prelude::*;
use swarmbench_engine::{job, vectorised};

use super::{
    LEAST_SHARED, Rule,
    crowds::Crowds,
    sweep::{Pass, Sweep},
};
use crate::spatial::{
    point::Point,
    slot_sort::{BandScratch, Bands, Slots, resize_exactly},
    wrapped_grid::WrappedGrid,
};

/// Working memory: about 33 bytes a vehicle.
#[derive(Debug, Default)]
pub(super) struct Grid {
    vehicles: Bands,
    probes: Bands,
    answers: Vec<AtomicI32>,
    sweeps: BandScratch<Sweep>,
    crowds: Crowds,
}

/// Finds each vehicle's blocker with a grid that it builds anew.
pub(super) fn answer(
    position: &[Vec2],
    heading: &[Vec2],
    rule: Rule,
    blocker: &mut [i32],
    scratch: &mut Grid,
) {
    let Grid { vehicles, probes, answers, sweeps, crowds } = scratch;
    let count = position.len();
    let grid = WrappedGrid::new(position.len(), rule.radius);
    let positions_of = |range: Range<usize>| Point::numbered(range.start, position[range].iter().copied());
    let probes_of = |range: Range<usize>| {
        let vehicles = position[range.clone()].iter().zip(&heading[range.clone()]);
        Point::numbered(range.start, vehicles.map(move |(&position, &heading)| rule.probe(position, heading)))
    };
    let own_slots = Slots::in_parallel(grid.slots(), move |position| grid.slot(position));
    let corner_slots = Slots::in_parallel(grid.slots(), move |probe| grid.corner_slot(probe));
    let mut fill_vehicles = || vehicles.fill(count, positions_of, own_slots);
    let mut fill_probes = || probes.fill(count, probes_of, corner_slots);
    if count < LEAST_SHARED {
        fill_vehicles();
        fill_probes();
    } else {
        rayon::join(fill_vehicles, fill_probes);
    }
    resize_exactly(answers, count);

    // A probe is in one band, so each answer is written once and the order cannot matter.
    let pass = Pass { vehicles, probes, grid, radius: rule.radius, answers };
    sweeps.prepare(count, probes.count(), rayon::current_num_threads());
    let fullest = |band: usize| vehicles.band_length(band).max(probes.band_length(band));
    sweeps.reserve((0..probes.count()).map(fullest));
    sweeps.iter_mut().for_each(|sweep| sweep.start(vehicles.band_slots()));
    (0..probes.count()).into_par_iter().with_max_len(1).for_each(|band| {
        job(|| {
            sweeps.with(band, |sweep| {
                vectorised(
                    #[inline(always)]
                    || sweep.answer(&pass, band),
                );
            });
        });
    });
    probes.ungroup(answers, |answer| answer.load(Relaxed), blocker);
    crowds.answer(sweeps.iter_mut().map(|sweep| &mut sweep.deferred), rule.radius, blocker);
}
