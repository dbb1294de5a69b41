//! The probes whose cells hold too many vehicles to test one by one.
//!
//! A pile on one spot or a radius as large as the map would make the grid quadratic. Such probes are
//! answered from a tree over their candidates alone, so one pile does not tax the rest of the map.

use std::{
    ops::Range,
    sync::atomic::{AtomicI32, Ordering::Relaxed},
};

use rayon::prelude::*;

use crate::{
    box_tree::BoxTree,
    neighbours::Entry,
    point::{Point, Rank},
};

/// The probes in a job: about 100 µs of work.
const JOB_PROBES: usize = 1 << 10;

/// Probes that wait for the tree, and the runs of sorted vehicles that hold their candidates.
#[derive(Debug, Default)]
pub(super) struct PutOff {
    probes: Vec<Point>,
    runs: Vec<Range<usize>>,
}

impl PutOff {
    #[cold]
    pub(super) fn add(&mut self, group: &[Entry], runs: [Range<usize>; 4]) {
        self.probes.extend(group.iter().map(|probe| probe.point));
        if !self.runs.ends_with(&runs) {
            self.runs.extend(runs);
        }
    }
}

/// Working memory, which stays empty unless there is a crowd.
#[derive(Debug, Default)]
pub(super) struct Crowds {
    all: PutOff,
    candidates: Vec<Point>,
    tree: BoxTree,
}

impl Crowds {
    /// Answers and empties each of `parts`. Their order cannot matter: every search is exact.
    pub(super) fn answer<'a>(
        &mut self,
        parts: impl Iterator<Item = &'a mut PutOff>,
        vehicles: &[Point],
        radius: f32,
        answers: &[AtomicI32],
    ) {
        let Self { all: PutOff { probes, runs }, candidates, tree } = self;
        for part in parts {
            probes.append(&mut part.probes);
            runs.append(&mut part.runs);
        }
        if probes.is_empty() {
            return;
        }
        runs.sort_unstable_by_key(|run| run.start);
        candidates.clear();
        let mut covered = 0;
        for run in runs.drain(..) {
            candidates.extend(&vehicles[run.start.max(covered)..run.end.max(covered)]);
            covered = covered.max(run.end);
        }
        tree.rebuild(candidates.iter().copied());
        probes.par_chunks(JOB_PROBES).for_each(|probes| {
            for (index, probe) in probes.iter().enumerate() {
                tree.prefetch(|ahead| probes.get(index + ahead).map(|probe| probe.position));
                let best = tree.nearest(probe.position, Rank::limit(radius), probe.id);
                answers[probe.id as usize].store(best.answer(), Relaxed);
            }
        });
        probes.clear();
    }
}
