//! Idle killers bid for targets during a cycle, and at its end the closest pairs are matched first.

use std::{cmp::Reverse, collections::BinaryHeap, ops::Range};

use super::{
    geometry::{CELL_TILES, Cell},
    ground::Ground,
    groups::Groups,
    index::{Index, Indices, Lists},
    killer::{Killer, Task},
    parameters::Parameters,
    round_robin::round_robin,
    target::{Kind, List, Target},
};

/// The target that a killer would take. The least bid is matched first, and no two bids are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Bid {
    pub(super) kind: Kind,
    distance_squared: u64,
    /// Of two targets that are as near, a group's goes before a fresh one.
    pub(super) list: List,
    pub(super) killer: u32,
    pub(super) cell: Cell,
}

/// The bids of this cycle.
pub(super) type Bids = BinaryHeap<Reverse<Bid>>;

impl Ground {
    /// The ids of the killers that bid in this tick, if they are free.
    pub(super) fn bidders(&self, killers: usize) -> Range<usize> {
        round_robin(killers, self.now, self.parameters.freq_assign)
    }

    /// How far away a target may be, in cells.
    pub(super) fn bid_range(&self) -> u32 {
        self.parameters.assign_range.div_ceil(CELL_TILES)
    }

    /// Whether this is the last tick of a cycle.
    pub(super) fn is_time_to_assign(&self) -> bool {
        (self.now + 1).is_multiple_of(self.parameters.freq_assign)
    }

    /// The bid of a killer that is free and has something in range. Enemies come before places.
    #[inline]
    pub(super) fn bid(&self, id: u32, killer: &Killer, lists: &impl Lists) -> Option<Bid> {
        if !killer.is_free(id, &self.parameters) {
            return None;
        }
        let from = killer.motion.cell();
        let range = self.bid_range();
        Kind::ALL.into_iter().find_map(|kind| {
            let bid = |list| {
                let cell = lists.nearest(list, from, range)?;
                Some(Bid { kind, distance_squared: from.distance_squared(cell), list, killer: id, cell })
            };
            let fresh = self.groups.has_room_for(kind, self.living()).then(|| bid(List::Fresh(kind)));
            fresh.flatten().into_iter().chain(bid(List::Unfilled(kind))).min()
        })
    }

    /// In the last tick of a cycle, hands out targets.
    pub(super) fn assign(
        &mut self,
        bids: &mut Bids,
        killers: &mut [Killer],
        indices: &mut Indices<impl Index>,
    ) {
        if !self.is_time_to_assign() {
            return;
        }
        let mut left = self.parameters.assignments_per_cycle;
        while let Some(Reverse(old)) = bids.pop().filter(|_| left > 0) {
            // Since the bid was made, its target may have been taken, or a group may have begun nearer.
            let killer = &mut killers[old.killer as usize];
            match self.bid(old.killer, killer, indices) {
                Some(bid) if bid > old => bids.push(Reverse(bid)),
                Some(Bid { kind, list, cell, .. }) => {
                    if list == List::Fresh(kind) {
                        self.accept(old.killer, killer, Target { kind, cell });
                    } else {
                        killer.follow(
                            self.target_lists.holders[&cell],
                            Target { kind, cell },
                            &mut self.groups,
                        );
                    }
                    indices.apply_changes(self);
                    left -= 1;
                }
                None => {}
            }
        }
        bids.clear();
    }

    /// Gives a killer with no task a fresh target.
    pub(super) fn accept(&mut self, id: u32, killer: &mut Killer, target: Target) {
        self.target_lists.claim(target, id);
        killer.lead(id, target, &mut self.groups, &self.parameters, self.now);
    }
}

impl Killer {
    /// Takes the `target` that it has claimed, with a group to lead unless it goes alone.
    pub(super) fn lead(
        &mut self,
        id: u32,
        target: Target,
        groups: &mut Groups,
        parameters: &Parameters,
        now: u32,
    ) {
        self.task = Task::Target(target);
        self.holds_claim = true;
        self.group = (parameters.group_size(target.kind) > 1).then(|| groups.found(id, target, now));
    }

    pub(super) fn follow(&mut self, leader: u32, target: Target, groups: &mut Groups) {
        self.group = Some(groups.join(leader));
        self.task = Task::Target(target);
    }
}
