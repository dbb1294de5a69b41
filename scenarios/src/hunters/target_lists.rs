//! Which targets are on offer, taken or set aside.

use rustc_hash::FxHashMap;
use swarmbench_engine::{BitGrid, ones};

use super::{
    geometry::Cell,
    round_robin::round_robin,
    target::{Kind, ListChange, Target},
};

/// A target that is set aside is offered again within this many ticks, since what walled it in may have
/// fallen.
const ASIDE_TICKS: u32 = 36_000;

/// The layers of one kind of target, with a bit for each cell (enemies) or each chunk (places).
#[derive(Clone, Debug)]
pub(super) struct TargetLayers {
    /// The targets that are on offer.
    pub(super) listed: BitGrid,
    /// The targets that a killer has accepted, and has not finished with.
    pub(super) claimed: BitGrid,
    /// The targets that were found to be out of reach.
    pub(super) aside: BitGrid,
    /// The targets that a scan must not list: those set aside, or within 16 tiles of a claim.
    pub(super) withheld: BitGrid,
}

#[derive(Clone, Debug)]
pub(super) struct TargetLists {
    pub(super) by_kind: [TargetLayers; 2],
    /// The killer that holds each claim.
    pub(super) holders: FxHashMap<Cell, u32>,
    /// The changes to the lists that the index has not yet seen.
    pub(super) list_changes: Vec<ListChange>,
}

impl TargetLists {
    pub(super) fn new(chunks_across: usize) -> Self {
        let layers = |side| {
            let [listed, claimed, aside, withheld] = [(); 4].map(|()| BitGrid::new(side, side));
            TargetLayers { listed, claimed, aside, withheld }
        };
        Self {
            by_kind: [layers(2 * chunks_across), layers(chunks_across)],
            holders: FxHashMap::default(),
            list_changes: Vec::new(),
        }
    }

    pub(super) fn listed(&self, kind: Kind) -> &BitGrid {
        &self.by_kind[kind as usize].listed
    }

    pub(super) fn is_listed(&self, target: Target) -> bool {
        self.get(target, |layers| &layers.listed)
    }

    pub(super) fn is_claimed(&self, target: Target) -> bool {
        self.get(target, |layers| &layers.claimed)
    }

    pub(super) fn unlist(&mut self, target: Target) {
        self.offer(target, false);
    }

    /// Lists `target` if a scan found it and it is not withheld, and otherwise takes it off the list.
    #[inline]
    pub(super) fn offer(&mut self, target: Target, is_found: bool) {
        let is_listed = is_found && !self.get(target, |layers| &layers.withheld);
        if is_listed != self.is_listed(target) {
            self.set(target, |layers| &mut layers.listed, is_listed);
            self.list_changes.push(ListChange { target, is_listed });
        }
    }

    /// Takes `target` and all others within 16 tiles off the list, until it is released.
    pub(super) fn claim(&mut self, target: Target, killer: u32) {
        self.holders.insert(target.cell, killer);
        self.set(target, |layers| &mut layers.claimed, true);
        target.cluster(self.side()).for_each(|other| self.withhold(other));
    }

    pub(super) fn release(&mut self, target: Target) {
        self.holders.remove(&target.cell);
        self.set(target, |layers| &mut layers.claimed, false);
        target.cluster(self.side()).for_each(|other| self.reconsider(other));
    }

    pub(super) fn set_aside(&mut self, target: Target) {
        self.set(target, |layers| &mut layers.aside, true);
        self.withhold(target);
    }

    /// Gives the targets that were set aside in this tick's rows another chance.
    pub(super) fn retry_set_aside(&mut self, now: u32) {
        for kind in Kind::ALL {
            let side = self.listed(kind).width();
            let words = 0..self.listed(kind).words_per_row();
            for (y, word) in
                round_robin(side, now, ASIDE_TICKS).flat_map(|y| words.clone().map(move |word| (y, word)))
            {
                for bit in ones(self.by_kind[kind as usize].aside.row(y)[word]) {
                    let target = Target { kind, cell: kind.cell((64 * word + bit, y)) };
                    self.set(target, |layers| &mut layers.aside, false);
                    self.reconsider(target);
                }
            }
        }
    }

    fn withhold(&mut self, target: Target) {
        self.set(target, |layers| &mut layers.withheld, true);
        self.unlist(target);
    }

    fn reconsider(&mut self, target: Target) {
        let is_withheld = self.get(target, |layers| &layers.aside)
            || target.cluster(self.side()).any(|other| self.is_claimed(other));
        self.set(target, |layers| &mut layers.withheld, is_withheld);
    }

    fn side(&self) -> usize {
        self.listed(Kind::Enemy).width()
    }

    fn get(&self, target: Target, layer: impl Fn(&TargetLayers) -> &BitGrid) -> bool {
        let (x, y) = target.bit();
        layer(&self.by_kind[target.kind as usize]).get(x, y)
    }

    fn set(&mut self, target: Target, layer: impl Fn(&mut TargetLayers) -> &mut BitGrid, value: bool) {
        let (x, y) = target.bit();
        layer(&mut self.by_kind[target.kind as usize]).set(x, y, value);
    }
}
