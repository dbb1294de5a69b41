//! Which targets are on offer, taken or set aside.

use rustc_hash::FxHashMap;
use swarmbench_engine::BitGrid;

use super::{
    geometry::Cell,
    index::{List, Notice},
    rota::turn,
};

/// What is set aside is offered again within this many ticks, since what walled it in may have fallen.
const ASIDE_TICKS: u32 = 36_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Kind {
    Enemy,
    Place,
}

impl Kind {
    /// In the order in which they are handed out.
    pub(super) const ALL: [Self; 2] = [Self::Enemy, Self::Place];

    /// The cell of a bit in this kind's layers.
    pub(super) fn cell(self, (x, y): (usize, usize)) -> Cell {
        match self {
            Self::Enemy => Cell::new(x, y),
            Self::Place => Cell::of_chunk(x, y),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Target {
    pub(super) kind: Kind,
    pub(super) cell: Cell,
}

impl Target {
    pub(super) fn bit(self) -> (usize, usize) {
        match self.kind {
            Kind::Enemy => self.cell.xy(),
            Kind::Place => self.cell.chunk(),
        }
    }

    /// Whatever could be a target within 16 tiles, this one included.
    pub(super) fn cluster(self, side: usize) -> impl Iterator<Item = Self> {
        let both = |cell| Kind::ALL.map(|kind| Self { kind, cell });
        self.cell.cluster(side).flat_map(both).filter(|other| other.kind.cell(other.bit()) == other.cell)
    }
}

/// A bit for each cell (enemies) or each chunk (places).
#[derive(Clone, Debug)]
pub(super) struct Sheet {
    /// On offer.
    pub(super) listed: BitGrid,
    /// Accepted by a killer that has not finished with it.
    pub(super) claimed: BitGrid,
    /// Found to be out of reach.
    pub(super) aside: BitGrid,
    /// What a scan must not list: set aside, or within 16 tiles of a claim.
    pub(super) withheld: BitGrid,
}

#[derive(Clone, Debug)]
pub(super) struct Board {
    pub(super) sheets: [Sheet; 2],
    /// The killer that holds each claim.
    pub(super) holders: FxHashMap<Cell, u32>,
    /// The changes to the lists that the index has not yet seen.
    pub(super) notices: Vec<Notice>,
}

impl Board {
    pub(super) fn new(chunks_across: usize) -> Self {
        let sheet = |side| {
            let [listed, claimed, aside, withheld] = [(); 4].map(|()| BitGrid::new(side, side));
            Sheet { listed, claimed, aside, withheld }
        };
        Self {
            sheets: [sheet(2 * chunks_across), sheet(chunks_across)],
            holders: FxHashMap::default(),
            notices: Vec::new(),
        }
    }

    pub(super) fn listed(&self, kind: Kind) -> &BitGrid {
        &self.sheets[kind as usize].listed
    }

    pub(super) fn is_listed(&self, target: Target) -> bool {
        self.get(target, |sheet| &sheet.listed)
    }

    pub(super) fn is_claimed(&self, target: Target) -> bool {
        self.get(target, |sheet| &sheet.claimed)
    }

    pub(super) fn unlist(&mut self, target: Target) {
        self.offer(target, false);
    }

    /// Lists `target` if a scan found it and it is not withheld, and otherwise takes it off the list.
    #[inline]
    pub(super) fn offer(&mut self, target: Target, is_found: bool) {
        let is_listed = is_found && !self.get(target, |sheet| &sheet.withheld);
        if is_listed != self.is_listed(target) {
            self.set(target, |sheet| &mut sheet.listed, is_listed);
            self.notices.push(Notice { list: List::Fresh(target.kind), cell: target.cell, is_listed });
        }
    }

    /// Takes `target` and all others within 16 tiles off the list, until it is released.
    pub(super) fn claim(&mut self, target: Target, killer: u32) {
        self.holders.insert(target.cell, killer);
        self.set(target, |sheet| &mut sheet.claimed, true);
        target.cluster(self.side()).for_each(|other| self.withhold(other));
    }

    pub(super) fn release(&mut self, target: Target) {
        self.holders.remove(&target.cell);
        self.set(target, |sheet| &mut sheet.claimed, false);
        target.cluster(self.side()).for_each(|other| self.reconsider(other));
    }

    pub(super) fn set_aside(&mut self, target: Target) {
        self.set(target, |sheet| &mut sheet.aside, true);
        self.withhold(target);
    }

    /// Gives the targets that were set aside in this tick's rows another chance.
    pub(super) fn forgive(&mut self, now: u32) {
        for kind in Kind::ALL {
            let side = self.listed(kind).width();
            for bit in turn(side, now, ASIDE_TICKS).flat_map(|y| (0..side).map(move |x| (x, y))) {
                let target = Target { kind, cell: kind.cell(bit) };
                if self.get(target, |sheet| &sheet.aside) {
                    self.set(target, |sheet| &mut sheet.aside, false);
                    self.reconsider(target);
                }
            }
        }
    }

    fn withhold(&mut self, target: Target) {
        self.set(target, |sheet| &mut sheet.withheld, true);
        self.unlist(target);
    }

    fn reconsider(&mut self, target: Target) {
        let is_withheld = self.get(target, |sheet| &sheet.aside)
            || target.cluster(self.side()).any(|other| self.is_claimed(other));
        self.set(target, |sheet| &mut sheet.withheld, is_withheld);
    }

    fn side(&self) -> usize {
        self.listed(Kind::Enemy).width()
    }

    fn get(&self, target: Target, layer: impl Fn(&Sheet) -> &BitGrid) -> bool {
        let (x, y) = target.bit();
        layer(&self.sheets[target.kind as usize]).get(x, y)
    }

    fn set(&mut self, target: Target, layer: impl Fn(&mut Sheet) -> &mut BitGrid, value: bool) {
        let (x, y) = target.bit();
        layer(&mut self.sheets[target.kind as usize]).set(x, y, value);
    }
}
