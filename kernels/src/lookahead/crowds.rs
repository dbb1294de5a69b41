//! The probes whose cells hold too many vehicles to test one by one.
//!
//! A pile on one spot or a radius as large as the map would make the grid quadratic. Such probes are
//! answered from a tree over their candidates alone, so one pile does not tax the rest of the map.

use std::{mem, ops::Range};

use rayon::prelude::*;

use super::lanes::LANES;
use crate::{
    box_tree::BoxTree,
    point::{Point, Rank},
};

/// The probes in a job: about 100 µs of work.
const JOB_PROBES: usize = 1 << 10;

/// Probes that wait for the tree, with their candidates.
#[derive(Debug, Default)]
pub(super) struct PutOff {
    probes: Vec<Point>,
    /// Where the candidates of the current band's probes lie among its vehicles.
    runs: Vec<Range<usize>>,
    /// A vehicle may be here twice, once for each band that sees it. That changes no answer.
    candidates: Vec<Point>,
}

impl PutOff {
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
    all: PutOff,
    tree: BoxTree,
    answers: Vec<i32>,
}

impl Crowds {
    /// Answers and empties each of `parts`. Their order cannot matter: every search is exact.
    pub(super) fn answer<'a>(
        &mut self,
        parts: impl Iterator<Item = &'a mut PutOff>,
        radius: f32,
        blocker: &mut [i32],
    ) {
        let Self { all: PutOff { probes, candidates, .. }, tree, answers } = self;
        for part in parts {
            probes.extend(mem::take(&mut part.probes));
            candidates.extend(mem::take(&mut part.candidates));
        }
        if probes.is_empty() {
            return;
        }
        tree.rebuild(candidates.iter().copied());
        candidates.clear();
        answers.resize(probes.len(), 0);
        probes.par_chunks(JOB_PROBES).zip(answers.par_chunks_mut(JOB_PROBES)).for_each(
            |(probes, answers)| {
                for (index, (probe, answer)) in probes.iter().zip(answers).enumerate() {
                    tree.prefetch(|ahead| probes.get(index + ahead).map(|probe| probe.position));
                    *answer = tree.nearest(probe.position, Rank::limit(radius), probe.id).answer();
                }
            },
        );
        for (probe, &answer) in probes.drain(..).zip(&*answers) {
            blocker[probe.id as usize] = answer;
        }
    }
}
