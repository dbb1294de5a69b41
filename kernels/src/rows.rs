//! Grids that are passed as a slice and a width.

/// The rows of a row-major grid of `cells`. Panics unless they are whole.
pub(crate) fn height(cells: usize, width: usize) -> usize {
    assert!(cells.is_multiple_of(width), "{cells} cells are not whole rows of {width}");
    cells.checked_div(width).unwrap_or(0)
}
