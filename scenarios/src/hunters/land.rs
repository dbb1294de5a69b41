//! Water and dry land, which never change.

use glam::IVec2;
use swarmbench_engine::{BitGrid, Grid, prefetch};

use super::geometry::{Cell, is_open_between};

/// A square of chunks.
#[derive(Debug)]
pub(super) struct Land {
    pub(super) water: BitGrid,
    /// Chunks that can be walked between share a number, which is 0 for water.
    masses: Grid<u32>,
    /// The number of the largest land mass.
    mainland: u32,
}

impl Land {
    pub(super) fn new(water: BitGrid) -> Self {
        let side = water.width();
        let mut masses = Grid::filled(side, side, 0);
        let mut sizes = vec![0];
        let mut waiting = std::collections::VecDeque::new();
        for first in (0..side).flat_map(|y| (0..side).map(move |x| (x, y))) {
            let mass = sizes.len() as u32;
            let mut size = 0;
            waiting.push_back(first);
            while let Some((x, y)) = waiting.pop_front() {
                if x < side && y < side && masses[(x, y)] == 0 && !water.get(x, y) {
                    masses[(x, y)] = mass;
                    size += 1;
                    waiting.extend([(x + 1, y), (x.wrapping_sub(1), y), (x, y + 1), (x, y.wrapping_sub(1))]);
                }
            }
            sizes.extend((size > 0).then_some(size));
        }
        let mainland = (0..sizes.len()).max_by_key(|&mass| sizes[mass]).unwrap_or(0) as u32;
        Self { water, masses, mainland }
    }

    pub(super) fn chunks_across(&self) -> usize {
        self.water.width()
    }

    pub(super) fn cells_across(&self) -> usize {
        2 * self.water.width()
    }

    #[inline]
    pub(super) fn is_dry(&self, cell: Cell) -> bool {
        let (x, y) = cell.chunk();
        !self.water.get(x, y)
    }

    /// No cell is joined to [`Cell::NOWHERE`].
    pub(super) fn are_joined(&self, a: Cell, b: Cell) -> bool {
        b != Cell::NOWHERE && self.masses[a.chunk()] == self.masses[b.chunk()]
    }

    /// Starts loading what [`Self::are_joined`] reads of `cell`.
    #[inline]
    pub(super) fn prefetch_mass(&self, cell: Cell) {
        prefetch(self.masses.cells(), cell.chunk_row() * self.chunks_across() + cell.chunk_column());
    }

    /// The cell of the mainland that is fewest rings of chunks from `cell`.
    pub(super) fn mainland_near(&self, cell: Cell) -> Cell {
        let ring = |reach: i32| {
            let sides = move |along| [(along, -reach), (along, reach), (-reach, along), (reach, along)];
            (-reach..=reach).flat_map(sides).map(|offset| 2 * IVec2::from(offset))
        };
        let offsets = (0..self.chunks_across() as i32).flat_map(ring);
        let mut cells = offsets.filter_map(|offset| cell.moved(offset, self.cells_across()));
        cells.find(|cell| self.masses[cell.chunk()] == self.mainland).unwrap_or(cell)
    }

    /// Whether the straight line between the middles of two cells touches no water.
    pub(super) fn is_dry_between(&self, from: Cell, to: Cell) -> bool {
        is_open_between(from, to, |cell| self.is_dry(cell))
    }
}
