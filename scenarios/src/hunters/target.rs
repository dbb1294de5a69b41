//! Targets, and the lists that they can be on.

use super::geometry::Cell;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Kind {
    Enemy,
    Place,
}

impl Kind {
    /// The kinds, in the order in which they are handed out.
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

    /// Whatever could be a target within 16 tiles, this target included.
    pub(super) fn cluster(self, side: usize) -> impl Iterator<Item = Self> {
        let both = |cell| Kind::ALL.map(|kind| Self { kind, cell });
        self.cell.cluster(side).flat_map(both).filter(|other| other.kind.cell(other.bit()) == other.cell)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum List {
    Unfilled(Kind),
    Fresh(Kind),
}

/// Says whether a target is now on a list. It may have been on it before.
#[derive(Clone, Copy, Debug, Hash)]
pub(super) struct ListChange {
    pub(super) target: Target,
    pub(super) is_listed: bool,
}
