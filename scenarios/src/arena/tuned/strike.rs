//! Hits reach their targets. Each job lands those on its own units, so there is no lock or
//! atomic.

use std::ops::Range;

use rayon::prelude::*;
use swarmbench_engine::{PerJob, Phase, prefetch};

use super::{
    block::LANES,
    units::{JobSlice, Units},
};
use crate::arena::{
    combat::{self, Hit},
    context::Context,
    counters::Counts,
    items::Item,
};

/// The fewest units whose hits are worth a job: about 30 µs of work.
const JOB_UNITS: usize = 1 << 15;

/// How many hits ahead a target is fetched.
const HITS_AHEAD: usize = 16;

/// The hits that one job's units dealt in this tick, in the order of the shooters' ids.
#[derive(Debug)]
pub(super) struct JobHits {
    /// The ids of the job's units.
    own: Range<usize>,
    /// The hits on the job's own units, which is nearly all of them.
    within: Vec<Hit>,
    /// The hits on the units of other jobs.
    beyond: Vec<Hit>,
    /// The least and the greatest target in `beyond`.
    first_beyond: usize,
    last_beyond: usize,
}

impl JobHits {
    /// Empty lists, with room for a hit from each of so many `units`.
    pub(super) fn new(units: usize) -> Self {
        Self {
            own: 0..0,
            within: Vec::with_capacity(units),
            beyond: Vec::with_capacity(units),
            first_beyond: 0,
            last_beyond: 0,
        }
    }

    pub(super) fn start(&mut self, own: Range<usize>) {
        self.own = own;
        self.first_beyond = usize::MAX;
        self.last_beyond = 0;
        self.within.clear();
        self.beyond.clear();
    }

    #[inline(always)]
    pub(super) fn push(&mut self, hit: Hit) {
        let target = hit.target as usize;
        if self.own.contains(&target) {
            self.within.push(hit);
        } else {
            self.beyond.push(hit);
            self.first_beyond = self.first_beyond.min(target);
            self.last_beyond = self.last_beyond.max(target);
        }
    }

    /// A list that holds all of this job's hits on the slice of units with these `ids`.
    fn hits_on(&self, ids: &Range<usize>) -> &[Hit] {
        if *ids == self.own {
            &self.within
        } else if self.first_beyond < ids.end && ids.start <= self.last_beyond {
            &self.beyond
        } else {
            &[]
        }
    }
}

/// Lands the hits of all jobs.
pub(super) fn strike(
    units: &mut Units,
    drops: &mut [Item],
    hits_by_job: &PerJob<JobHits>,
    job_counts: &mut PerJob<Counts>,
    context: &Context,
    phase: Phase,
) {
    let size = units.slice_size();
    let (slices, _) = units.slices();
    let jobs = slices.zip(drops.par_chunks_mut(size)).zip(job_counts.par_iter_mut());
    jobs.with_min_len(JOB_UNITS.div_ceil(size)).for_each(|((mut slice, drops), total)| {
        phase.job(|| {
            let ids = slice.first..slice.first + slice.positions.len();
            slice.forget_drops(drops, context.tick);
            let mut counts = Counts::default();
            // Jobs are in the order of ids, so hits land in that order however many jobs there are.
            for job_hits in hits_by_job.iter() {
                land(job_hits.hits_on(&ids), &mut slice, drops, context, &mut counts);
            }
            total.add(counts);
        });
    });
}

/// Lands those of `hits` whose target is in `slice`.
fn land(hits: &[Hit], slice: &mut JobSlice, drops: &mut [Item], context: &Context, counts: &mut Counts) {
    let first = slice.first;
    let place = |hit: &Hit| (hit.target as usize).wrapping_sub(first);
    for (index, hit) in hits.iter().enumerate() {
        if let Some(nth) = hits.get(index + HITS_AHEAD).map(place)
            && let Some(block) = slice.blocks.get(nth / LANES)
        {
            prefetch(&block.health, nth % LANES);
            prefetch(&block.stun, nth % LANES);
        }
        let nth = place(hit);
        if let Some(block) = slice.blocks.get_mut(nth / LANES)
            && hit.land(&mut block.health[nth % LANES], &mut block.stun[nth % LANES], counts)
        {
            combat::destroy(&mut slice.lane(nth), &mut drops[nth], context, counts);
            slice.note_drop(nth, drops[nth].place(context.tick));
        }
    }
}
