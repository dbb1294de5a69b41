//! The probes whose cells hold too many vehicles to test one by one.
//!
//! A pile on one spot or a radius as large as the map would make the grid quadratic. Such probes are
//! answered from a tree over their candidates alone, so one pile does not tax the rest of the map.

use std::{array, mem, ops::Range};

use arrayvec::ArrayVec;
use glam::Vec2;
use rayon::prelude::*;
use swarmbench_engine::vectorised;

use super::lanes::{LANES, Lanes};
use crate::spatial::{
    box_tree::BoxTree,
    point::{Point, Rank},
};

/// The probes in a job: about 100 µs of work.
const JOB_PROBES: usize = 1 << 10;

/// A probe may open this many boxes, and one more for so many candidates. That is about a quarter of
/// what meeting all candidates in a group costs it.
const LEAST_STEPS: usize = 32;
const CANDIDATES_PER_STEP: usize = 512;

/// Probes that wait for the tree, with their candidates.
#[derive(Debug, Default)]
pub(super) struct Deferred {
    probes: Vec<Point>,
    /// Where the candidates of the current band's probes lie among its vehicles.
    runs: Vec<Range<usize>>,
    /// A vehicle may be here twice, once for each band that sees it.
    candidates: Vec<Point>,
}

impl Deferred {
    #[cold]
    pub(super) fn add(&mut self, group: [Point; LANES], runs: [Range<usize>; 2]) {
        self.probes.extend(group);
        if !self.runs.ends_with(&runs) {
            self.runs.extend(runs);
        }
    }

    /// Copies from `vehicles` the runs that were added since the last call.
    pub(super) fn keep_candidates(&mut self, vehicles: &[Point]) {
        self.runs.sort_unstable_by_key(|run| run.start);
        let mut covered = 0;
        for run in self.runs.drain(..) {
            self.candidates.extend(&vehicles[run.start.max(covered)..run.end.max(covered)]);
            covered = covered.max(run.end);
        }
    }
}

/// Working memory, which stays empty unless there is a crowd.
#[derive(Debug, Default)]
pub(super) struct Crowds {
    probes: Vec<Point>,
    /// The candidates of all probes, each once.
    candidates: Vec<Point>,
    is_candidate: Vec<bool>,
    tree: BoxTree,
    answers: Vec<i32>,
}

impl Crowds {
    /// Answers and empties each of `parts`. Their order cannot matter: every search is exact.
    pub(super) fn answer<'a>(
        &mut self,
        parts: impl Iterator<Item = &'a mut Deferred>,
        radius: f32,
        blocker: &mut [i32],
    ) {
        let Self { probes, candidates, is_candidate, tree, answers } = self;
        is_candidate.clear();
        for part in parts.filter(|part| !part.probes.is_empty()) {
            is_candidate.resize(blocker.len(), false);
            probes.extend(mem::take(&mut part.probes));
            let is_new = |point: &Point| !mem::replace(&mut is_candidate[point.id as usize], true);
            candidates.extend(mem::take(&mut part.candidates).into_iter().filter(is_new));
        }
        if probes.is_empty() {
            return;
        }
        tree.rebuild(candidates);
        candidates.clear();
        probes.par_sort_by_cached_key(|probe| z_order(probe.position));
        answers.resize(probes.len(), 0);
        probes.par_chunks(JOB_PROBES).zip(answers.par_chunks_mut(JOB_PROBES)).for_each(
            |(probes, answers)| {
                vectorised(
                    #[inline(always)]
                    || search(tree, probes, radius, answers),
                );
            },
        );
        for (probe, &answer) in probes.drain(..).zip(&*answers) {
            blocker[probe.id as usize] = answer;
        }
    }
}

/// Answers `probes` from `tree`. A probe that is about equally far from many candidates, as at the centre
/// of a ring, can rule out no box. It gives up, and meets all candidates in a group with others like it.
#[inline(always)]
fn search(tree: &BoxTree, probes: &[Point], radius: f32, answers: &mut [i32]) {
    let mut given_up = ArrayVec::<usize, LANES>::new();
    for (index, probe) in probes.iter().enumerate() {
        tree.cells.prefetch(|ahead| probes.get(index + ahead).map(|probe| probe.position));
        let mut steps = LEAST_STEPS + tree.len() / CANDIDATES_PER_STEP;
        match tree.try_nearest(probe.position, Rank::limit(radius), probe.id, &mut steps) {
            Some(best) => answers[index] = best.rank.answer(),
            None => given_up.push(index),
        }
        if given_up.is_full() || (index + 1 == probes.len() && !given_up.is_empty()) {
            let group = array::from_fn(|lane| probes[*given_up.get(lane).unwrap_or(&index)]);
            let mut lanes = Lanes::new(&group, radius);
            for &candidate in &tree.cells.points[tree.cells.all()] {
                lanes.consider(candidate);
            }
            for (index, blocker) in given_up.drain(..).zip(lanes.blocker) {
                answers[index] = blocker as i32;
            }
        }
    }
}

/// An order in which probes that follow each other mostly open the same boxes. It interleaves the
/// bits of the floats themselves, so it needs no scale.
fn z_order(position: Vec2) -> u64 {
    let spread = |value: f32| {
        let mut bits = u64::from(value.to_bits());
        for shift in [16, 8, 4, 2, 1] {
            // The mask has runs of `shift` ones and `shift` zeros.
            bits = (bits | bits << shift) & (u64::MAX / ((1 << shift) + 1));
        }
        bits
    };
    spread(position.x) | spread(position.y) << 1
}
