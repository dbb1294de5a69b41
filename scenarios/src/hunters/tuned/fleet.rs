//! Turns and bids, in jobs over runs of ids.

use std::cmp::Reverse;

use rayon::prelude::*;
use swarmbench_engine::Phase;
use swarmbench_kernels::nearest::LatticeIndex;

use crate::hunters::{
    assign::{Bid, Bids},
    body::BEAT_TICKS,
    ground::Ground,
    index::Indices,
    killer::{Killer, State},
    turn::{Due, Effect, Turn},
};

/// The fewest turns, and the fewest killers that may bid, that are worth a job: about 20 µs of work.
const JOB_TURNS: usize = 256;
const JOB_BIDDERS: usize = 2048;
const JOBS_A_THREAD: usize = 4;

/// A smaller fleet seldom fills two jobs, and would only pay for reading their empty outboxes.
const LEAST_SHARED: usize = 2 * JOB_BIDDERS;

/// More than one turn has.
const MOST_EFFECTS: usize = 8;

/// What one job has to say. Jobs are in the order of ids, so reading them in turn keeps that order.
#[derive(Debug)]
#[repr(align(128))]
struct Outbox {
    effects: Vec<Effect>,
    bids: Vec<Bid>,
}

#[derive(Debug)]
pub(super) struct Fleet {
    /// By id: false only if a killer is not idle. Most are not, and are then never read for a bid.
    may_be_idle: Vec<bool>,
    /// The most jobs over one run, and an outbox for each job of the two runs that are due.
    jobs: usize,
    outboxes: Vec<Outbox>,
}

impl Fleet {
    pub(super) fn new(fleet: &[Killer], ground: &Ground) -> Self {
        let killers = fleet.len();
        let jobs = Some(rayon::current_num_threads())
            .filter(|&threads| threads > 1 && killers >= LEAST_SHARED)
            .map_or(1, |threads| JOBS_A_THREAD * threads);
        let room = |period: u32, least: usize| {
            killers.min((killers.div_ceil(period as usize).div_ceil(jobs)).max(2 * least))
        };
        let outbox = |_| Outbox {
            effects: Vec::with_capacity(
                MOST_EFFECTS * room(BEAT_TICKS.min(ground.parameters.freq_state), JOB_TURNS),
            ),
            bids: Vec::with_capacity(room(ground.parameters.freq_assign, JOB_BIDDERS)),
        };
        Self {
            may_be_idle: fleet.iter().map(|killer| killer.state == State::Idle).collect(),
            jobs,
            outboxes: (0..2 * jobs).map(outbox).collect(),
        }
    }

    /// The length of a job over `ids`.
    fn job_length(&self, ids: usize, least: usize) -> usize {
        ids.div_ceil((ids / least).clamp(1, self.jobs)).max(1)
    }

    pub(super) fn bid(
        &mut self,
        ground: &Ground,
        killers: &[Killer],
        indices: &Indices<LatticeIndex>,
        bids: &mut Bids,
        phase: Phase,
    ) {
        let bidders = ground.bidders(killers.len());
        let length = self.job_length(bidders.len(), JOB_BIDDERS);
        let jobs = self.may_be_idle[bidders.clone()].par_chunks(length).zip(&mut self.outboxes).enumerate();
        jobs.for_each(|(job, (flags, outbox))| {
            phase.job(|| {
                let words = (bidders.start + job * length..).step_by(16).zip(flags.chunks(16));
                for (first, flags) in
                    words.filter(|(_, flags)| flags.iter().fold(false, |any, &flag| any | flag))
                {
                    let ids = (first..).zip(flags).filter(|(_, flag)| **flag).map(|(id, _)| id);
                    outbox.bids.extend(ids.filter_map(|id| ground.bid(id as u32, &killers[id], indices)));
                }
            });
        });
        self.outboxes.iter_mut().for_each(|outbox| bids.extend(outbox.bids.drain(..).map(Reverse)));
    }

    pub(super) fn take_turns(&mut self, ground: &Ground, killers: &mut [Killer], phase: Phase) {
        let due = Due::now(killers.len(), ground);
        let lengths = due.runs().map(|run| self.job_length(run.len(), JOB_TURNS));
        for ((run, length), outboxes) in
            due.runs().into_iter().zip(lengths).zip(self.outboxes.chunks_mut(self.jobs))
        {
            let parts = killers[run.clone()]
                .par_chunks_mut(length)
                .zip(self.may_be_idle[run.clone()].par_chunks_mut(length));
            parts.zip(outboxes).enumerate().for_each(|(job, ((killers, flags), outbox))| {
                phase.job(|| {
                    for ((id, killer), flag) in ((run.start + job * length) as u32..).zip(killers).zip(flags)
                    {
                        Turn { id, killer, ground, effects: &mut outbox.effects }.take(&due);
                        *flag = killer.state == State::Idle;
                    }
                });
            });
        }
    }

    /// Those of this tick's turns, in the order of ids.
    pub(super) fn effects(&mut self) -> impl Iterator<Item = Effect> {
        self.outboxes.iter_mut().flat_map(|outbox| outbox.effects.drain(..))
    }
}
