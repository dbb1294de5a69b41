//! Runs a function of a pair once for both of its agents.
//!
//! A job takes a run of leaves. Each agent of a leaf meets the later leaves near it, and the term goes to both
//! sides. Two leaves of different jobs meet in each job, which keeps its own side. The earlier agent always
//! asks, and sums of integers have no order, so the cut into jobs cannot show.

mod hits;
mod terms;

use std::{
    ops::Range,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use hits::{BATCH, Hits};
use rayon::prelude::*;
use swarmbench_engine::{Split, job};
use terms::{Half, Terms};

use super::{
    Pair, Sums,
    lanes::LANES,
    tree::{Leaf, NO_AGENT, Tree, grown},
    within::Walk,
};

/// In leaves: about 200 µs of work.
const LEAST_JOB: usize = 64;
const THREADS: Split = Split::at_least(LEAST_JOB).per_thread(1);

/// More jobs even out a crowd and hold less memory, but repeat more of the pairs along their borders.
const JOBS_PER_THREAD: usize = 8;

/// In leaves. A lone thread has nothing to even out, and this holds 1 MiB for four sums.
const LEAST_LONE_JOB: usize = 1 << 12;

/// Working memory: for each thread, what the leaves of its job have received.
#[derive(Debug, Default)]
pub(super) struct Mutual {
    received: Vec<Vec<Half>>,
}

impl Mutual {
    /// Writes each agent's sum to its row of `tree`. `limit` is the squared radius.
    pub(super) fn sum<const D: usize, const N: usize>(
        &mut self,
        tree: &Tree<D>,
        limit: f32,
        signs: [i32; N],
        term: impl Fn(Pair<D, 0>) -> [i32; N] + Copy + Sync,
    ) {
        let leaves = tree.leaves().len();
        let threads = THREADS.count(leaves);
        let least = if threads == 1 { LEAST_LONE_JOB } else { LEAST_JOB };
        let job_length = |leaves: usize| leaves.div_ceil(threads * JOBS_PER_THREAD).max(least).min(leaves);
        let length = job_length(leaves);
        let room = Terms::<D, N>::halves(job_length(tree.most_leaves()));
        let next = AtomicUsize::new(0);
        grown(&mut self.received, threads).par_iter_mut().with_max_len(1).for_each(|received| {
            let received = grown(received, room);
            while let first = next.fetch_add(length, Relaxed)
                && first < leaves
            {
                let own = first..leaves.min(first + length);
                job(|| sum_leaves(tree, own, limit, signs, term, received));
            }
        });
    }
}

fn sum_leaves<const D: usize, const N: usize>(
    tree: &Tree<D>,
    own: Range<usize>,
    limit: f32,
    signs: [i32; N],
    term: impl Fn(Pair<D, 0>) -> [i32; N] + Copy,
    received: &mut [Half],
) {
    let mut walk = Walk::new();
    let mut hits = Hits::new(tree, own.clone(), limit);
    let mut terms = Terms::new(own.len(), received);
    for leaf in own.clone().filter(|&leaf| tree.leaves()[leaf].id[0] != NO_AGENT) {
        let Leaf { id, row, .. } = &tree.leaves()[leaf];
        row.iter().for_each(|&row| tree.rows.prefetch(row as usize));
        walk.for_each_batch_of_leaves(tree, leaf, limit, |near| {
            // This job's earlier leaves have met this one already.
            let met = near.partition_point(|&other| (other as usize) < own.start)
                ..near.partition_point(|&other| (other as usize) < leaf);
            for batch in near[..met.start].chunks(BATCH).chain(near[met.end..].chunks(BATCH)) {
                hits.find(leaf, batch);
                terms.add(&hits, term);
            }
        });
        let sums = terms.end_leaf(leaf - own.start, signs);
        for lane in (0..LANES).take_while(|&lane| id[lane] != NO_AGENT) {
            Sums::write(tree.rows.row(row[lane]), sums[lane]);
        }
    }
}
