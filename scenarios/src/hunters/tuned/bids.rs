//! Bids, in jobs over runs of ids.

use std::cmp::Reverse;

use rayon::prelude::*;
use swarmbench_engine::{PerJob, Phase, Split, ones, vectorised};
use swarmbench_kernels::nearest::LatticeIndex;

use super::hints::{for_each_hinted, prefetch_killer};
use crate::{
    hunters::{
        assign::{Bid, Bids},
        ground::Ground,
        index::Indices,
        killer::{Killer, State},
    },
    scenario::bits::bits_where,
};

/// The killers that may bid, for about 10 µs of work in a job.
const SPLIT: Split = Split::at_least(2048);

#[derive(Debug)]
pub(super) struct Bidding {
    /// For each killer, false only if it is not idle. Most are not idle, and are then never read for a bid.
    /// A word's worth of spare flags follows.
    pub(super) may_be_idle: Vec<bool>,
    jobs: PerJob<BidJob>,
}

#[derive(Debug)]
struct BidJob {
    idle: Vec<u32>,
    bids: Vec<Bid>,
}

impl Bidding {
    pub(super) fn new(killers: &[Killer], ground: &Ground) -> Self {
        let bidders = killers.len().div_ceil(ground.parameters.freq_assign as usize);
        let jobs = SPLIT.count(bidders);
        let room = bidders.div_ceil(jobs);
        Self {
            may_be_idle: killers
                .iter()
                .map(|killer| killer.state == State::Idle)
                .chain([false; 64])
                .collect(),
            jobs: PerJob::new(jobs, |_| BidJob {
                idle: Vec::with_capacity(room),
                bids: Vec::with_capacity(room),
            }),
        }
    }

    pub(super) fn bid(
        &mut self,
        ground: &Ground,
        killers: &[Killer],
        indices: &Indices<LatticeIndex>,
        bids: &mut Bids,
        phase: Phase,
    ) {
        self.jobs.par_ranges(ground.bidders(killers.len())).for_each(|(ids, BidJob { idle, bids })| {
            phase.job(|| {
                idle.clear();
                vectorised(
                    #[inline(always)]
                    || {
                        for first in ids.clone().step_by(64) {
                            let flags =
                                self.may_be_idle[first..].first_chunk().expect("there are spare flags");
                            let wanted = u64::MAX >> (first + 64).saturating_sub(ids.end);
                            idle.extend(
                                ones(bits_where(flags, |flag| flag) & wanted).map(|bit| (first + bit) as u32),
                            );
                        }
                    },
                );
                let hint = |_: &_, id: u32| prefetch_killer(&killers[id as usize]);
                for_each_hinted(bids, idle.iter().copied(), hint, |bids, id| {
                    bids.extend(ground.bid(id, &killers[id as usize], indices));
                });
            });
        });
        self.jobs.iter_mut().for_each(|job| bids.extend(job.bids.drain(..).map(Reverse)));
    }
}
