//! The plain way: the scheduler as its author first wrote it, and hash maps for the traffic.

use rustc_hash::FxHashMap;
use swarmbench_kernels::schedule::{self, Table};

use super::{
    plain::{Method, stepper},
    tile::Tile,
    turn::Step,
    zone::{Id, Zone},
};

stepper! {
    /// Ticks a [`World`](super::World) with a scheduler that sorts at every pick.
    Reference, HashMaps<false>
}

stepper! {
    /// [`Reference`], with a scheduler that sorts again only after a process is added.
    CachedSort, HashMaps<true>
}

/// A tile that a creep wants to enter, and may.
#[derive(Clone, Copy)]
struct Wish {
    to: Tile,
    move_cost: u8,
}

#[derive(Debug)]
pub(super) struct HashMaps<const CACHES_SORT: bool>;

impl<const CACHES_SORT: bool> Method for HashMaps<CACHES_SORT> {
    fn new(_: usize) -> Self {
        Self
    }

    fn schedule(&mut self, table: Table, allowance: u64, order: &mut [i32]) {
        (if CACHES_SORT { schedule::cached_sort } else { schedule::reference })(table, allowance, order);
    }

    fn traffic(&mut self, zone: &mut Zone, steps: &[Step]) {
        let mut holders =
            FxHashMap::<Tile, Id>::with_capacity_and_hasher(zone.creeps.len(), Default::default());
        holders.extend(
            (0..).zip(&zone.creeps).filter(|(_, creep)| creep.is_alive()).map(|(id, creep)| (creep.tile, id)),
        );
        let mut winners = FxHashMap::<Tile, Id>::with_capacity_and_hasher(steps.len(), Default::default());
        let mut wishes: Vec<Option<Wish>> = vec![None; zone.creeps.len()];
        for &Step { id, to } in steps.iter().filter(|step| zone.creep(step.id).is_alive()) {
            wishes[usize::from(id)] =
                zone.move_cost(to, zone.creep(id).player).map(|move_cost| Wish { to, move_cost });
        }
        for &Step { id, to } in steps.iter().filter(|step| wishes[usize::from(step.id)].is_some()) {
            let wish_of_holder = holders.get(&to).and_then(|&holder| wishes[usize::from(holder)]);
            if wish_of_holder.is_some_and(|wish| wish.to == zone.creep(id).tile) {
                winners.insert(to, id);
            } else {
                winners.entry(to).or_insert(id);
            }
        }
        (0..).zip(&mut wishes).for_each(|(id, wish)| *wish = wish.filter(|wish| winners[&wish.to] == id));
        // No two winners want one tile, so the creeps ahead end at a free tile, a standing creep, or `id`.
        let can_move = |id: Id| {
            let mut ahead = id;
            loop {
                let Some(Wish { to, .. }) = wishes[usize::from(ahead)] else { return false };
                match holders.get(&to) {
                    Some(&holder) if holder != id => ahead = holder,
                    _ => return true,
                }
            }
        };
        for (id, wish) in (0..).zip(&wishes) {
            if let Some(Wish { to, move_cost }) = wish.filter(|_| can_move(id)) {
                zone.advance(id, to, move_cost);
            }
        }
    }
}
