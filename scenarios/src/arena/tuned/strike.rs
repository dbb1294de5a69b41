//! Orders and hits reach their units. Each company takes its own, so there is no lock or atomic.

use std::ops::Range;

use rayon::prelude::*;
use swarmbench_engine::{Phase, prefetch};

use super::{
    block::LANES,
    spans::Span,
    troops::{Company, Troops},
};
use crate::arena::{
    books::Tally,
    combat::{self, Hit},
    items::Item,
    look::Order,
    stage::Stage,
};

/// The fewest units whose hits are worth a job: about 30 µs of work.
const JOB_UNITS: usize = 1 << 15;

/// How many hits ahead a target is fetched.
const HITS_AHEAD: usize = 16;

/// The hits that one company dealt in this tick, in the order of the shooters' ids.
#[derive(Debug)]
#[repr(align(128))]
pub(super) struct Outbox {
    /// The ids of the company.
    own: Range<usize>,
    /// On its own units, which is nearly all, and on others.
    within: Vec<Hit>,
    beyond: Vec<Hit>,
    /// The least and greatest target in `beyond`.
    reach: (usize, usize),
}

impl Outbox {
    /// With room for a hit from each of so many `units`.
    pub(super) fn new(units: usize) -> Self {
        Self {
            own: 0..0,
            within: Vec::with_capacity(units),
            beyond: Vec::with_capacity(units),
            reach: (0, 0),
        }
    }

    pub(super) fn open(&mut self, own: Range<usize>) {
        (self.own, self.reach) = (own, (usize::MAX, 0));
        self.within.clear();
        self.beyond.clear();
    }

    #[inline(always)]
    pub(super) fn post(&mut self, hit: Hit) {
        let target = hit.target as usize;
        if self.own.contains(&target) {
            self.within.push(hit);
        } else {
            self.beyond.push(hit);
            self.reach = (self.reach.0.min(target), self.reach.1.max(target));
        }
    }

    /// A list that holds all its hits on the company of these `ids`.
    fn hits_on(&self, ids: &Range<usize>) -> &[Hit] {
        match (*ids == self.own, self.reach.0 < ids.end && ids.start <= self.reach.1) {
            (true, _) => &self.within,
            (false, true) => &self.beyond,
            (false, false) => &[],
        }
    }
}

/// `orders` are those of this tick's lookers.
pub(super) fn strike(
    troops: &mut Troops,
    drops: &mut [Item],
    orders: &[Order],
    outboxes: &[Outbox],
    tallies: &mut [Tally],
    stage: &Stage,
    phase: Phase,
) {
    let size = troops.company_size();
    let jobs = troops.companies().0.zip(drops.par_chunks_mut(size)).zip(tallies);
    jobs.with_min_len(JOB_UNITS.div_ceil(size)).for_each(|((mut company, drops), total)| {
        phase.job(|| {
            let (ids, lookers) = (company.first..company.first + company.positions.len(), stage.lookers());
            let mut tally = Tally::default();
            for id in ids.start.max(lookers.start)..ids.end.min(lookers.end) {
                let nth = id - ids.start;
                orders[id - lookers.start].obey(&mut company.lane(nth), stage, id, &mut tally);
                company.spans[nth / LANES].units.cover(company.positions[nth]);
                // Once in a round of looks, the box forgets the drops that have gone.
                if nth.is_multiple_of(LANES) {
                    let places = drops[nth..].iter().take(LANES).map(|drop| drop.place(stage.tick));
                    company.spans[nth / LANES].drops = Span::of(places);
                }
            }
            // Companies are in the order of ids, so hits land in that order however many there are.
            for outbox in outboxes {
                land(outbox.hits_on(&ids), &mut company, drops, stage, &mut tally);
            }
            total.add(tally);
        });
    });
}

/// Lands those of `hits` whose target is in `company`.
fn land(hits: &[Hit], company: &mut Company, drops: &mut [Item], stage: &Stage, tally: &mut Tally) {
    let first = company.first;
    let place = |hit: &Hit| (hit.target as usize).wrapping_sub(first);
    for (index, hit) in hits.iter().enumerate() {
        if let Some(nth) = hits.get(index + HITS_AHEAD).map(place)
            && let Some(block) = company.blocks.get(nth / LANES)
        {
            prefetch(&block.health, nth % LANES);
            prefetch(&block.stun, nth % LANES);
        }
        let nth = place(hit);
        if let Some(block) = company.blocks.get_mut(nth / LANES)
            && hit.land(&mut block.health[nth % LANES], &mut block.stun[nth % LANES], tally)
        {
            combat::destroy(&mut company.lane(nth), &mut drops[nth], stage, tally);
            company.spans[nth / LANES].drops.cover(drops[nth].place(stage.tick));
        }
    }
}
