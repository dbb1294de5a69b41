//! The homebases.

use swarmbench_kernels::nearest::TargetIndex;

use super::{geometry::Cell, land::Land};

#[derive(Clone, Debug, Default)]
pub(super) struct Homes {
    cells: Vec<Cell>,
    index: TargetIndex,
}

impl Homes {
    /// Homebases on one cell count as one.
    pub(super) fn new(mut cells: Vec<Cell>) -> Self {
        cells.sort_unstable();
        cells.dedup();
        let mut index = TargetIndex::default();
        index.rebuild(&cells.iter().map(|cell| cell.vector().as_vec2()).collect::<Vec<_>>());
        Self { cells, index }
    }

    pub(super) fn cells(&self) -> &[Cell] {
        &self.cells
    }

    pub(super) fn is_at(&self, cell: Cell) -> bool {
        self.cells.binary_search(&cell).is_ok()
    }

    pub(super) fn closest(&self, from: Cell) -> Option<Cell> {
        self.index.nearest(from.vector().as_vec2()).map(|(home, _)| self.cells[home as usize])
    }

    /// The closest homebase that no water cuts off.
    pub(super) fn closest_on_foot(&self, from: Cell, land: &Land) -> Option<Cell> {
        let is_joined = |home: &Cell| land.are_joined(from, *home);
        let slowly =
            || self.cells.iter().copied().filter(is_joined).min_by_key(|home| home.distance_squared(from));
        self.closest(from).filter(is_joined).or_else(slowly)
    }
}
