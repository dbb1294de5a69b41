//! What idle killers search: fresh targets, and the targets of groups that are not yet filled.

use super::{
    geometry::Cell,
    ground::Ground,
    target::{Kind, List, ListChange},
    window::all_ones,
};

/// The cells that are on `list`.
fn cells_on(list: List, ground: &Ground) -> Vec<Cell> {
    match list {
        List::Fresh(kind) => all_ones(ground.target_lists.listed(kind)).map(|bit| kind.cell(bit)).collect(),
        List::Unfilled(kind) => {
            let unfilled = ground.groups.forming.iter().filter(|group| ground.groups.is_unfilled(group));
            unfilled.filter(|group| group.target.kind == kind).map(|group| group.target.cell).collect()
        }
    }
}

/// A spatial index over one [`List`].
pub(super) trait Index: Sync + Sized {
    /// An index of `cells`, for a map `side` cells across.
    fn of(cells: Vec<Cell>, side: usize) -> Self;

    fn set(&mut self, cell: Cell, is_listed: bool);

    /// The nearest listed cell that is at most `range` cells away. Ties go to the first in the order of
    /// cells.
    fn nearest(&self, from: Cell, range: u32) -> Option<Cell>;
}

/// Finds the nearest cell of any list, as [`Index::nearest`] does.
pub(super) trait Lists {
    fn nearest(&self, list: List, from: Cell, range: u32) -> Option<Cell>;
}

/// An index for each list, by kind of target.
#[derive(Debug)]
pub(super) struct Indices<I> {
    pub(super) unfilled: [I; 2],
    pub(super) fresh: [I; 2],
}

impl<I: Index> Indices<I> {
    pub(super) fn of(ground: &Ground) -> Self {
        let index = |list| I::of(cells_on(list, ground), ground.enemies.side());
        Self {
            unfilled: Kind::ALL.map(List::Unfilled).map(index),
            fresh: Kind::ALL.map(List::Fresh).map(index),
        }
    }

    pub(super) fn get(&self, list: List) -> &I {
        match list {
            List::Unfilled(kind) => &self.unfilled[kind as usize],
            List::Fresh(kind) => &self.fresh[kind as usize],
        }
    }

    /// Applies the changes to the lists since the last call.
    pub(super) fn apply_changes(&mut self, ground: &mut Ground) {
        apply_changes(&mut self.fresh, &mut ground.target_lists.list_changes);
        apply_changes(&mut self.unfilled, &mut ground.groups.list_changes);
    }
}

/// Drains `changes` into an index for each kind of target.
pub(super) fn apply_changes(by_kind: &mut [impl Index; 2], changes: &mut Vec<ListChange>) {
    for ListChange { target, is_listed } in changes.drain(..) {
        by_kind[target.kind as usize].set(target.cell, is_listed);
    }
}

impl<I: Index> Lists for Indices<I> {
    #[inline]
    fn nearest(&self, list: List, from: Cell, range: u32) -> Option<Cell> {
        self.get(list).nearest(from, range)
    }
}
