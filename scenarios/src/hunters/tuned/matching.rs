//! Hands out targets as [`Ground::assign`] does, a neighbourhood to a job.
//!
//! A job changes nothing, and sees the lists through its own matches. All matches are applied afterwards.
//! Bids come up in rising order, so the order in which groups are founded is that of the bids that led to them.

use std::{cmp::Reverse, collections::BinaryHeap};

use glam::UVec2;
use rayon::prelude::*;
use swarmbench_engine::{PerJob, Phase, Split};
use swarmbench_kernels::nearest::LatticeIndex;

use super::{
    Sharing,
    hints::{for_each_hinted, prefetch_claim, prefetch_killer},
    neighbourhoods::Neighbourhoods,
};
use crate::hunters::{
    assign::{Bid, Bids},
    geometry::Cell,
    ground::Ground,
    index::{Indices, Lists, apply_changes},
    killer::Killer,
    target::{Kind, List, Target},
};

/// The most bids in a neighbourhood. A job's time grows with their square, so with more the plain way is used.
const MOST_BIDS: usize = 256;

/// The bids that a cycle may have, for some microseconds of work in a job. A few hundredths are made.
const SPLIT: Split = Split::at_least(1 << 10);

#[derive(Debug)]
pub(super) struct Matching {
    neighbourhoods: Neighbourhoods,
    jobs: PerJob<Matcher>,
    /// The matches that claim a target.
    leads: Vec<Match>,
}

#[derive(Clone, Copy, Debug)]
struct Match {
    /// The bid that had come up. The target may be a better one than it names.
    bid: Bid,
    target: Target,
    /// The killer that holds the claim, which may be the bidder.
    leader: u32,
    /// The killers that go for the target once this one does.
    members: u32,
}

#[derive(Debug)]
struct Matcher {
    bids: BinaryHeap<Reverse<Bid>>,
    matches: Vec<Match>,
}

/// The lists as they would be after some `matches`.
struct ListsAfter<'a> {
    ground: &'a Ground,
    indices: &'a Indices<LatticeIndex>,
    matches: &'a [Match],
}

impl Matching {
    pub(super) fn new(killers: usize, ground: &Ground) -> Self {
        let bids = ground.parameters.assignments_per_cycle.min(killers);
        let jobs = SPLIT.count(bids);
        let matcher = |_| Matcher {
            bids: BinaryHeap::with_capacity(MOST_BIDS.min(bids)),
            matches: Vec::with_capacity(bids.div_ceil(jobs)),
        };
        Self {
            neighbourhoods: Neighbourhoods::new(bids, ground),
            jobs: PerJob::new(jobs, matcher),
            leads: Vec::with_capacity(bids),
        }
    }

    pub(super) fn assign(
        &mut self,
        ground: &mut Ground,
        bids: &mut Bids,
        killers: &mut [Killer],
        indices: &mut Indices<LatticeIndex>,
        phase: Phase,
    ) {
        if !(ground.is_time_to_assign() && self.can_split(ground, bids, killers)) {
            return ground.assign(bids, killers, indices);
        }
        bids.clear();
        self.jobs.par_ranges(0..self.neighbourhoods.len()).for_each(|(numbers, matcher)| {
            matcher.matches.clear();
            phase.job(|| {
                numbers
                    .for_each(|number| matcher.run(self.neighbourhoods.get(number), ground, killers, indices))
            });
        });
        self.apply(ground, killers, indices, phase);
    }

    /// Whether no limit for the whole fleet can be reached in this cycle, and all neighbourhoods are small.
    fn can_split(&mut self, ground: &Ground, bids: &Bids, killers: &[Killer]) -> bool {
        let largest_group = u64::from(ground.parameters.group_sizes.into_iter().fold(1, u32::max));
        if bids.len() > ground.parameters.assignments_per_cycle
            || ground.groups.places_to_fill() + bids.len() as u64 * largest_group > ground.living()
        {
            return false;
        }
        self.neighbourhoods.gather(ground, bids, killers);
        (0..self.neighbourhoods.len()).all(|number| self.neighbourhoods.get(number).len() <= MOST_BIDS)
    }

    fn apply(
        &mut self,
        ground: &mut Ground,
        killers: &mut [Killer],
        indices: &mut Indices<LatticeIndex>,
        phase: Phase,
    ) {
        let Ground { target_lists, groups, parameters, now, .. } = ground;
        let sharing = Sharing::of(killers.len());
        let matches = || self.jobs.iter().flat_map(|matcher| &matcher.matches);
        let leads = || matches().filter(|it| it.is_lead());
        let claim = || {
            let hint = |lists: &_, lead: &Match| prefetch_claim(lists, lead.target);
            for_each_hinted(target_lists, leads(), hint, |lists, lead| lists.claim(lead.target, lead.leader));
            apply_changes(&mut indices.fresh, &mut target_lists.list_changes);
        };
        let form_groups = || {
            for it in matches() {
                prefetch_killer(&killers[it.bid.killer as usize]);
                groups.prefetch(it.leader);
            }
            self.leads.clear();
            self.leads.extend(leads());
            self.leads.sort_unstable_by_key(|lead| lead.bid);
            for &Match { leader, target, .. } in &self.leads {
                killers[leader as usize].lead(leader, target, groups, parameters, *now);
            }
            for it in matches().filter(|it| !it.is_lead()) {
                killers[it.bid.killer as usize].follow(it.leader, it.target, groups);
            }
            apply_changes(&mut indices.unfilled, &mut groups.list_changes);
        };
        sharing.join(|| phase.job(claim), || phase.job(form_groups));
    }
}

impl Match {
    fn is_lead(&self) -> bool {
        self.leader == self.bid.killer
    }
}

impl Matcher {
    /// Adds the matches of one neighbourhood.
    fn run(&mut self, bids: &[Bid], ground: &Ground, killers: &[Killer], indices: &Indices<LatticeIndex>) {
        let first = self.matches.len();
        self.bids.extend(bids.iter().copied().map(Reverse));
        while let Some(Reverse(old)) = self.bids.pop() {
            let matches = &self.matches[first..];
            // A killer has two bids if an event changed the length of the cycle.
            if matches.iter().any(|it| it.bid.killer == old.killer) {
                continue;
            }
            match ground.bid(
                old.killer,
                &killers[old.killer as usize],
                &ListsAfter { ground, indices, matches },
            ) {
                Some(bid) if bid > old => self.bids.push(Reverse(bid)),
                Some(Bid { kind, list, cell, .. }) => {
                    let (leader, members) = match matches.iter().rfind(|it| it.target.cell == cell) {
                        _ if list == List::Fresh(kind) => (old.killer, 0),
                        Some(last) => (last.leader, last.members),
                        None => {
                            let leader = ground.target_lists.holders[&cell];
                            (leader, ground.groups.led_by(leader).members)
                        }
                    };
                    self.matches.push(Match {
                        bid: old,
                        target: Target { kind, cell },
                        leader,
                        members: members + 1,
                    });
                }
                None => {}
            }
        }
    }
}

impl ListsAfter<'_> {
    /// Whether the matches have filled the group that goes for `cell`.
    fn is_filled(&self, kind: Kind, cell: Cell) -> bool {
        let size = self.ground.parameters.group_size(kind);
        self.matches.iter().any(|it| it.target.cell == cell && it.members >= size)
    }
}

impl Lists for ListsAfter<'_> {
    fn nearest(&self, list: List, from: Cell, range: u32) -> Option<Cell> {
        let cell_of = |tile: UVec2| Cell::of_vector(tile.as_ivec2());
        let leads = || self.matches.iter().filter(|it| it.is_lead());
        let is_still_listed = |cell: Cell| match list {
            List::Fresh(_) => leads().all(|lead| lead.target.cell.distance_squared(cell) > 1),
            List::Unfilled(kind) => !self.is_filled(kind, cell),
        };
        let index = self.indices.get(list);
        let old = index
            .nearest_among(from.vector().as_uvec2(), range, |tile| is_still_listed(cell_of(tile)))
            .map(cell_of);
        let founded =
            leads().filter(|lead| list == List::Unfilled(lead.target.kind)).map(|lead| lead.target.cell);
        let is_open =
            |cell: &Cell| from.distance_squared(*cell) <= u64::from(range).pow(2) && is_still_listed(*cell);
        founded.filter(is_open).chain(old).min_by_key(|&cell| (from.distance_squared(cell), cell))
    }
}
