//! Sort vehicles and probes into one grid, and test 16 neighbouring probes against each candidate.
//!
//! A vector lane is a probe, not a candidate. Probes in consecutive slots share two runs of
//! candidates, so the group pays for two loop exits in all, and nothing is reduced across lanes.
//! Each vehicle is a candidate for about two groups, however the vehicles are spread.

use std::{
    array,
    ops::Range,
    sync::atomic::{AtomicI32, Ordering::Relaxed},
};

use glam::Vec2;
use rayon::prelude::*;
use swarmbench_engine::{PerThread, prefetch, vectorised};

use super::{
    Rule, assert_one_row_a_vehicle,
    crowds::{Crowds, PutOff},
};
use crate::{
    jobs,
    neighbours::{Entry, NeighbourGrid},
    point::{Point, Rank},
};

/// The probes in a group: one AVX-512 register, or two of AVX2.
const LANES: usize = 16;

/// With more candidates than this, a group is answered sooner from a tree.
const MOST_CANDIDATES: usize = 1500;

/// The fewest answers worth a job of copying: about 20 µs.
const JOB_ANSWERS: usize = 1 << 16;

/// Working memory for [`grid`]: about 36 bytes a vehicle. Keep it between passes.
#[derive(Debug, Default)]
pub struct Scratch {
    grid: NeighbourGrid,
    answers: Vec<AtomicI32>,
    /// With the number of threads that it was made for.
    workers: Option<(usize, PerThread<Worker>)>,
    crowds: Crowds,
}

#[derive(Debug, Default)]
struct Worker {
    ends: Vec<u32>,
    probes: Vec<Entry>,
    put_off: PutOff,
}

/// Finds each vehicle's blocker with a grid that it builds anew.
///
/// # Panics
///
/// If the three slices differ in length, or hold 2³¹ vehicles or more.
pub fn grid(position: &[Vec2], heading: &[Vec2], rule: Rule, blocker: &mut [i32], scratch: &mut Scratch) {
    assert_one_row_a_vehicle(position, heading, blocker);
    let Scratch { grid, answers, workers, crowds } = scratch;
    let threads = rayon::current_num_threads();
    workers.take_if(|(made_for, _)| *made_for != threads);
    let (_, workers) = workers.get_or_insert_with(|| (threads, PerThread::new(Worker::default)));
    answers.resize_with(position.len(), AtomicI32::default);

    grid.rebuild(position, rule.radius);
    let helix = grid.helix;
    let probes = |range: Range<usize>| {
        let vehicles = position[range.clone()].iter().zip(&heading[range]);
        vehicles.map(move |(&position, &heading)| rule.probe(position, heading))
    };
    grid.bands.fill(position.len(), probes, helix.slots(), move |probe| helix.corner_slot(probe));

    // A probe is in one band, so each answer is written once and the order cannot matter.
    (0..grid.bands.count()).into_par_iter().with_max_len(1).for_each(|band| {
        workers.with(|worker, _| {
            vectorised(
                #[inline(always)]
                || worker.answer_band(grid, band, rule.radius, answers),
            );
        });
    });
    crowds.answer(workers.iter_mut().map(|worker| &mut worker.put_off), &grid.points, rule.radius, answers);

    let length = jobs::length(blocker.len(), 1, JOB_ANSWERS);
    blocker.par_chunks_mut(length).zip(answers.par_chunks_mut(length)).for_each(|(blocker, answers)| {
        blocker.iter_mut().zip(answers).for_each(|(blocker, answer)| *blocker = *answer.get_mut());
    });
}

impl Worker {
    #[inline(always)]
    fn answer_band(&mut self, grid: &NeighbourGrid, band: usize, radius: f32, answers: &[AtomicI32]) {
        let count = grid.bands.len(band);
        if count == 0 {
            return;
        }
        let padded = count.next_multiple_of(LANES);
        self.probes.resize(padded.max(self.probes.len()), Entry::default());
        self.ends.resize(grid.bands.band_slots(), 0);
        let probes = &mut self.probes[..padded];
        grid.bands.sort(band, &mut self.ends, probes, |entry| entry);
        // Spare lanes repeat the last probe, and so write its answer again.
        let last = probes[count - 1];
        probes[count..].fill(last);

        for group in probes.as_chunks::<LANES>().0 {
            let (first, slots) =
                (group[0].slot as usize, (group[LANES - 1].slot - group[0].slot) as usize + 2);
            let [upper, upper_wrapped] = grid.runs(first, slots);
            let [lower, lower_wrapped] = grid.runs(first + grid.helix.pitch(), slots);
            let runs = [upper, lower, upper_wrapped, lower_wrapped];
            if runs.iter().map(Range::len).sum::<usize>() > MOST_CANDIDATES {
                self.put_off.add(group, runs);
                continue;
            }
            let mut lanes = Lanes::new(group, radius);
            for probe in group {
                prefetch(answers, probe.point.id as usize);
            }
            for run in runs {
                for &candidate in &grid.points[run] {
                    lanes.meet(candidate);
                }
            }
            for (probe, blocker) in group.iter().zip(lanes.blocker) {
                answers[probe.point.id as usize].store(blocker as i32, Relaxed);
            }
        }
    }
}

/// A group of probes, each with the best blocker so far.
struct Lanes {
    x: [f32; LANES],
    y: [f32; LANES],
    vehicle: [u32; LANES],
    /// The bits of a squared distance, which compare as it does and in fewer cycles.
    least: [i32; LANES],
    blocker: [u32; LANES],
}

impl Lanes {
    #[inline(always)]
    fn new(group: &[Entry; LANES], radius: f32) -> Self {
        Self {
            x: array::from_fn(|lane| group[lane].point.position.x),
            y: array::from_fn(|lane| group[lane].point.position.y),
            vehicle: array::from_fn(|lane| group[lane].point.id),
            least: [(radius * radius).to_bits() as i32; LANES],
            blocker: [Rank::NOBODY; LANES],
        }
    }

    #[inline(always)]
    fn meet(&mut self, Point { position, id }: Point) {
        for lane in 0..LANES {
            let (dx, dy) = (self.x[lane] - position.x, self.y[lane] - position.y);
            let distance = (dx * dx + dy * dy).to_bits() as i32;
            let distance = if self.vehicle[lane] == id { i32::MAX } else { distance };
            let (least, blocker) = (self.least[lane], self.blocker[lane]);
            let tied = if distance == least { blocker.min(id) } else { blocker };
            self.blocker[lane] = if distance < least { id } else { tied };
            self.least[lane] = least.min(distance);
        }
    }
}
