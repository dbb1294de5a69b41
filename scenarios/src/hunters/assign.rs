//! Idle killers bid for targets during a cycle, and at its end the closest pairs are matched first.

use std::{cmp::Reverse, collections::BinaryHeap, ops::Range};

use super::{
    board::{Kind, Target},
    geometry::{CELL_TILES, Cell},
    ground::Ground,
    index::{Index, Indices, List},
    killer::{Errand, Killer},
    rota::turn,
};

/// What a killer would take. The least is matched first, and no two are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Bid {
    kind: Kind,
    distance_squared: u64,
    /// Of two that are as near, a group goes before a fresh target.
    list: List,
    killer: u32,
    cell: Cell,
}

/// The bids of this cycle.
pub(super) type Bids = BinaryHeap<Reverse<Bid>>;

impl Ground {
    /// The ids of the killers that bid in this tick, if they are free.
    pub(super) fn bidders(&self, killers: usize) -> Range<usize> {
        turn(killers, self.now, self.parameters.freq_assign)
    }

    /// The bid of a killer that is free and has something in range. Enemies come before places.
    #[inline]
    pub(super) fn bid(&self, id: u32, killer: &Killer, indices: &Indices<impl Index>) -> Option<Bid> {
        if !killer.is_free(id, &self.parameters) {
            return None;
        }
        let (from, range) = (killer.gait.cell(), self.parameters.assign_range.div_ceil(CELL_TILES));
        Kind::ALL.into_iter().find_map(|kind| {
            let bid = |list| {
                let cell = indices.get(list).nearest(from, range)?;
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
        if !(self.now + 1).is_multiple_of(self.parameters.freq_assign) {
            return;
        }
        let mut left = self.parameters.assignments_per_cycle;
        while let Some(Reverse(old)) = bids.pop().filter(|_| left > 0) {
            // Since the bid, its target may have been taken, or a group may have begun nearer.
            let killer = &mut killers[old.killer as usize];
            match self.bid(old.killer, killer, indices) {
                Some(bid) if bid > old => bids.push(Reverse(bid)),
                Some(Bid { kind, list, cell, .. }) => {
                    if list == List::Fresh(kind) {
                        self.accept(old.killer, killer, Target { kind, cell });
                    } else {
                        killer.group = Some(self.groups.join(self.board.holders[&cell]));
                        killer.errand = Errand::Target(Target { kind, cell });
                    }
                    indices.catch_up(self);
                    left -= 1;
                }
                None => {}
            }
        }
        bids.clear();
    }

    /// Gives a killer with no errand a fresh target, and a group to lead unless it goes alone.
    pub(super) fn accept(&mut self, id: u32, killer: &mut Killer, target: Target) {
        self.board.claim(target, id);
        (killer.errand, killer.holds_claim) = (Errand::Target(target), true);
        killer.group =
            (self.parameters.group_size(target.kind) > 1).then(|| self.groups.found(id, target, self.now));
    }
}
