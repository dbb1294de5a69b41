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
    /// The pixels, the top row first.
    pub pixels: Grid<u8>,
    /// What its colours mean. `simulate` writes it below the picture.
    pub legend: Vec<LegendEntry>,
    /// How large it shows the world.
    pub scale: Option<Scale>,
}

/// What one colour of a [`Picture`] means, or a ramp of them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LegendEntry {
    /// Indices into the palette.
    pub colours: Vec<u8>,
    /// A few words, in the letters of Latin-1.
    pub meaning: &'static str,
}

/// The length in the world that the width of a [`Picture`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Scale {
    /// The length, in whole units.
    pub width: u64,
    /// What the units are called, such as `tiles`.
    pub units: &'static str,
}

impl Picture {
    /// A picture in the first colour of `palette`, at least one pixel each way.
    pub fn new(width: usize, height: usize, palette: Vec<Colour>) -> Self {
        Self {
            palette,
            pixels: Grid::filled(width.max(1), height.max(1), 0),
            legend: Vec::new(),
            scale: None,
        }
    }

    /// Adds `colours` to the legend: one, or a ramp from least to most.
    pub fn explain(&mut self, colours: impl IntoIterator<Item = u8>, meaning: &'static str) {
        self.legend.push(LegendEntry { colours: colours.into_iter().collect(), meaning });
    }

    /// Says that so many `pixels` stand for one of the world's `units`, such as `tiles`.
    pub fn set_scale(&mut self, pixels: f64, units: &'static str) {
        self.scale = Some(Scale { width: (self.pixels.width() as f64 / pixels).round() as u64, units });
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
