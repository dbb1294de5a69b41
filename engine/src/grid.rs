//! A rectangle of cells.

use std::ops::{Index, IndexMut};

/// A rectangle of cells, stored row after row and indexed `[(x, y)]`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Grid<T> {
    width: usize,
    height: usize,
    cells: Vec<T>,
}

impl<T> Grid<T> {
    /// A grid with `value` in every cell.
    pub fn filled(width: usize, height: usize, value: T) -> Self
    where
        T: Clone,
    {
        Self { width, height, cells: vec![value; width.saturating_mul(height)] }
    }

    /// A grid of `cells`, given row after row, or `None` unless there are `width × height` of them.
    pub fn from_cells(width: usize, height: usize, cells: Vec<T>) -> Option<Self> {
        (width.checked_mul(height) == Some(cells.len())).then_some(Self { width, height, cells })
    }

    /// The number of columns.
    pub const fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    pub const fn height(&self) -> usize {
        self.height
    }

    /// Every cell, row after row.
    pub fn cells(&self) -> &[T] {
        &self.cells
    }

    /// Every cell, row after row, to change.
    pub fn cells_mut(&mut self) -> &mut [T] {
        &mut self.cells
    }

    /// Row `y`. Panics if there is none.
    #[inline]
    pub fn row(&self, y: usize) -> &[T] {
        &self.cells[y * self.width..][..self.width]
    }

    /// Row `y`, to change. Panics if there is none.
    #[inline]
    pub fn row_mut(&mut self, y: usize) -> &mut [T] {
        &mut self.cells[y * self.width..][..self.width]
    }
}

impl<T> Index<(usize, usize)> for Grid<T> {
    type Output = T;

    #[inline]
    fn index(&self, (x, y): (usize, usize)) -> &T {
        &self.row(y)[x]
    }
}

impl<T> IndexMut<(usize, usize)> for Grid<T> {
    #[inline]
    fn index_mut(&mut self, (x, y): (usize, usize)) -> &mut T {
        &mut self.row_mut(y)[x]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_must_fill_the_rectangle() {
        assert_eq!(Grid::from_cells(3, 2, vec![0, 1, 2, 3, 4, 5]).unwrap()[(0, 1)], 3);
        assert_eq!(Grid::from_cells(3, 2, vec![0; 5]), None);
        assert_eq!(Grid::<u8>::from_cells(usize::MAX / 2 + 1, 2, vec![]), None);
    }

    #[test]
    #[should_panic(expected = "out of bounds")]
    fn a_column_past_the_edge_is_not_the_next_row() {
        let _ = Grid::filled(3, 2, 0)[(3, 0)];
    }
}
