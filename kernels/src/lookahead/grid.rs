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
use swarmbench_engine::vectorised;

use super::{
    Rule, assert_one_row_a_vehicle,
    crowds::Crowds,
    sweep::{Pass, Sweep},
};
use crate::{
    neighbours::Helix,
    point::Point,
    slot_sort::{Bands, Slots, resize_exactly},
    workers::Workers,
};

/// Fewer vehicles are grouped in less time than it takes to wake a second thread.
const LEAST_SHARED: usize = 1 << 13;

/// Working memory for [`tuned`](super::tuned): about 33 bytes a vehicle. Keep it between passes.
#[derive(Debug, Default)]
pub struct Scratch {
    vehicles: Bands,
    probes: Bands,
    answers: Vec<AtomicI32>,
    sweeps: Workers<Sweep>,
    crowds: Crowds,
}

/// Finds each vehicle's blocker with a grid that it builds anew.
///
/// # Panics
///
/// If the three slices differ in length, or hold 2³¹ vehicles or more.
pub fn grid(position: &[Vec2], heading: &[Vec2], rule: Rule, blocker: &mut [i32], scratch: &mut Scratch) {
    assert_one_row_a_vehicle(position, heading, blocker);
    let Scratch { vehicles, probes, answers, sweeps, crowds } = scratch;
    let (count, helix) = (position.len(), Helix::new(position.len(), rule.radius));
    let positions_of = |range: Range<usize>| Point::numbered(range.start, position[range].iter().copied());
    let probes_of = |range: Range<usize>| {
        let vehicles = position[range.clone()].iter().zip(&heading[range.clone()]);
        Point::numbered(range.start, vehicles.map(move |(&position, &heading)| rule.probe(position, heading)))
    };
    let own_slots = Slots::in_parallel(helix.slots(), move |position| helix.slot(position));
    let corner_slots = Slots::in_parallel(helix.slots(), move |probe| helix.corner_slot(probe));
    let mut fill_vehicles = || vehicles.fill(count, positions_of, own_slots);
    let mut fill_probes = || probes.fill(count, probes_of, corner_slots);
    if count < LEAST_SHARED {
        (fill_vehicles(), fill_probes())
    } else {
        rayon::join(fill_vehicles, fill_probes)
    };
    resize_exactly(answers, count);

    // A probe is in one band, so each answer is written once and the order cannot matter.
    let (pass, sweeps) =
        (Pass { vehicles, probes, helix, radius: rule.radius, answers }, sweeps.for_this_pool());
    sweeps.iter_mut().for_each(Sweep::start);
    (0..probes.count()).into_par_iter().with_max_len(1).for_each(|band| {
        sweeps.with(|sweep, _| {
            vectorised(
                #[inline(always)]
                || sweep.answer(&pass, band),
            );
        });
    });
    probes.ungroup(answers, |answer| answer.load(Relaxed), blocker);
    crowds.answer(sweeps.iter_mut().map(|sweep| &mut sweep.put_off), rule.radius, blocker);
}
