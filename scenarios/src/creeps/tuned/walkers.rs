//! Where one player's walkers stand in the order of processes. It matters only when the CPU may run out,
//! so they are ranked only then.

use std::ops::Range;

use super::{
    columns::{Columns, ids, place},
    lanes::LANES,
};
use crate::creeps::zone::Id;

/// A process's place in its player's order. The lower runs first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank(u32);

impl Rank {
    pub(super) const FIRST: Self = Self(0);

    pub(super) fn new(priority: u8, id: Id) -> Self {
        Self(u32::from(!priority) << Id::BITS | u32::from(id))
    }

    /// The rank as a number that sorts alike, with the slot in its lowest bits.
    pub(super) const fn bits(self) -> u32 {
        self.0
    }

    const fn id(self) -> Id {
        self.0 as Id
    }

    /// The part of the rank that follows from the priority.
    const fn tier(self) -> usize {
        (self.0 >> Id::BITS) as u8 as usize
    }
}

#[derive(Debug)]
pub(super) struct Walkers {
    creep_slots: Range<Id>,
    /// The walkers by rank, or none while nobody has asked.
    ranked: Vec<Rank>,
    by_id: Vec<Rank>,
}

impl Walkers {
    pub(super) fn new(creep_slots: usize) -> Self {
        Self {
            creep_slots: 0..0,
            ranked: Vec::with_capacity(creep_slots),
            by_id: Vec::with_capacity(creep_slots),
        }
    }

    /// Turns to the player who has these `creep_slots`, and counts their walkers.
    pub(super) fn begin(&mut self, columns: &Columns, creep_slots: Range<Id>) -> u64 {
        self.creep_slots = creep_slots;
        self.ranked.clear();
        among(columns, &self.creep_slots).map(|(_, lanes)| u64::from(lanes.count_ones())).sum()
    }

    /// The walkers that come before a process of this `rank`.
    pub(super) fn ahead_of(&mut self, columns: &Columns, rank: Rank) -> u64 {
        self.ranked(columns).partition_point(|&walker| walker < rank) as u64
    }

    /// Leaves all but the first `served` walkers unserved.
    pub(super) fn starve(&mut self, columns: &mut Columns, served: u64) {
        for rank in &self.ranked(columns)[served as usize..] {
            let (block, lane) = place(rank.id());
            columns.blocks[block].starve(lane);
        }
    }

    fn ranked(&mut self, columns: &Columns) -> &[Rank] {
        if self.ranked.is_empty() {
            self.sort(columns);
        }
        &self.ranked
    }

    /// A counting sort by priority, which keeps the order of the slots.
    fn sort(&mut self, columns: &Columns) {
        self.by_id.clear();
        for (number, lanes) in among(columns, &self.creep_slots) {
            let priority = &columns.blocks[number].priority;
            self.by_id.extend(ids(number, lanes).map(|id| Rank::new(priority[place(id).1], id)));
        }
        let mut places = [0_u16; 256];
        self.by_id.iter().for_each(|rank| places[rank.tier()] += 1);
        places.iter_mut().fold(0, |first, count| first + std::mem::replace(count, first));
        self.ranked.resize(self.by_id.len(), Rank::FIRST);
        for &rank in &self.by_id {
            self.ranked[usize::from(places[rank.tier()])] = rank;
            places[rank.tier()] += 1;
        }
    }
}

/// The number of each block that has some of `creep_slots`, and the set of the walkers among those.
fn among(columns: &Columns, creep_slots: &Range<Id>) -> impl Iterator<Item = (usize, u64)> {
    let start = usize::from(creep_slots.start);
    let end = usize::from(creep_slots.end);
    (start / LANES..end.div_ceil(LANES)).map(move |number| {
        let from = |slot: usize| u64::MAX.unbounded_shl(slot.saturating_sub(number * LANES) as u32);
        (number, columns.blocks[number].walkers & from(start) & !from(end))
    })
}
