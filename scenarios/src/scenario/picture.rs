//! A picture of a world.

use swarmbench_engine::Grid;

/// Red, green and blue.
pub type Colour = [u8; 3];

/// Pixels that are indices into a palette, which is the form that both PNG and GIF store.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Picture {
    /// At most 256 colours.
    pub palette: Vec<Colour>,
    /// The top row comes first.
    pub pixels: Grid<u8>,
}

impl Picture {
    /// A picture in the first colour of `palette`, at least one pixel each way.
    pub fn new(width: usize, height: usize, palette: Vec<Colour>) -> Self {
        Self { palette, pixels: Grid::filled(width.max(1), height.max(1), 0) }
    }

    /// Paints the pixels that the box from `min` to `max` covers, and at least the one that holds
    /// `min`. What lies outside the picture is left out.
    pub fn fill(&mut self, min: [f64; 2], max: [f64; 2], colour: u8) {
        let span = |axis: usize, side: usize| {
            let first = min[axis].floor();
            (first as usize).min(side)..(max[axis].floor().max(first + 1.0) as usize).min(side)
        };
        let columns = span(0, self.pixels.width());
        for y in span(1, self.pixels.height()) {
            self.pixels.row_mut(y)[columns.clone()].fill(colour);
        }
    }
}
