//! What idle killers search: fresh targets, and the targets of groups that are not yet filled.

use super::{board::Kind, geometry::Cell, ground::Ground, window::all_ones};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum List {
    Unfilled(Kind),
    Fresh(Kind),
}

impl List {
    pub(super) const ALL: [Self; 4] = [
        Self::Unfilled(Kind::Enemy),
        Self::Unfilled(Kind::Place),
        Self::Fresh(Kind::Enemy),
        Self::Fresh(Kind::Place),
    ];

    /// Its place in [`Self::ALL`].
    pub(super) fn number(self) -> usize {
        match self {
            Self::Unfilled(kind) => kind as usize,
            Self::Fresh(kind) => 2 + kind as usize,
        }
    }

    /// The cells that are on it.
    pub(super) fn cells(self, ground: &Ground) -> Vec<Cell> {
        match self {
            Self::Fresh(kind) => all_ones(ground.board.listed(kind)).map(|bit| kind.cell(bit)).collect(),
            Self::Unfilled(kind) => {
                let unfilled = ground.groups.forming.iter().filter(|group| ground.groups.is_unfilled(group));
                unfilled.filter(|group| group.target.kind == kind).map(|group| group.target.cell).collect()
            }
        }
    }
}

/// Says whether a cell is now on a list. It may have been so before.
#[derive(Clone, Copy, Debug, Hash)]
pub(super) struct Notice {
    pub(super) list: List,
    pub(super) cell: Cell,
    pub(super) is_listed: bool,
}

/// A spatial index over one [`List`].
pub(super) trait Index: Sync + Sized {
    /// For a map `side` cells across.
    fn of(cells: Vec<Cell>, side: usize) -> Self;

    fn set(&mut self, cell: Cell, is_listed: bool);

    /// The nearest that is at most `range` cells away. Ties go to the first in the order of cells.
    fn nearest(&self, from: Cell, range: u32) -> Option<Cell>;
}

/// An index for each list.
#[derive(Debug)]
pub(super) struct Indices<I>([I; 4]);

impl<I: Index> Indices<I> {
    pub(super) fn of(ground: &Ground) -> Self {
        Self(List::ALL.map(|list| I::of(list.cells(ground), ground.enemies.side())))
    }

    pub(super) fn get(&self, list: List) -> &I {
        &self.0[list.number()]
    }

    /// Reads the notices that have gone up since the last call.
    pub(super) fn catch_up(&mut self, ground: &mut Ground) {
        for Notice { list, cell, is_listed } in
            ground.board.notices.drain(..).chain(ground.groups.notices.drain(..))
        {
            self.0[list.number()].set(cell, is_listed);
        }
    }
}
