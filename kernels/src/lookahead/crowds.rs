//! The probes whose cells hold too many vehicles to test one by one.
//!
//! A pile on one spot or a radius as large as the map would make the grid quadratic. Such probes are
//! answered from a tree over their candidates alone, so one pile does not tax the rest of the map.

use std::{mem, ops::Range};

use glam::Vec2;
use rayon::prelude::*;
use swarmbench_engine::vectorised;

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
        tree.rebuild(candidates);
        candidates.clear();
        probes.par_sort_by_cached_key(|probe| z_order(probe.position));
        answers.resize(probes.len(), 0);
        probes.par_chunks(JOB_PROBES).zip(answers.par_chunks_mut(JOB_PROBES)).for_each(
            |(probes, answers)| {
                vectorised(
                    #[inline(always)]
                    || {
                        for (index, (probe, answer)) in probes.iter().zip(answers).enumerate() {
                            tree.cells
                                .prefetch(|ahead| probes.get(index + ahead).map(|probe| probe.position));
                            *answer =
                                tree.nearest(probe.position, Rank::limit(radius), probe.id).rank.answer();
                        }
                    },
                );
            },
        );
        for (probe, &answer) in probes.drain(..).zip(&*answers) {
            blocker[probe.id as usize] = answer;
        }
    }
}

/// An order in which probes that follow each other mostly open the same boxes. It interleaves the
/// bits of the floats themselves, so it needs no scale.
fn z_order(position: Vec2) -> u64 {
    let spread = |value: f32| {
        let steps = [
            (16, u64::MAX / 65_537),
            (8, u64::MAX / 257),
            (4, u64::MAX / 17),
            (2, u64::MAX / 5),
            (1, u64::MAX / 3),
        ];
        steps
            .into_iter()
            .fold(u64::from(value.to_bits()), |bits, (shift, mask)| (bits | bits << shift) & mask)
    };
    spread(position.x) | spread(position.y) << 1
}
