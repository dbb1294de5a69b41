//! Pictures of the kernels' inputs and answers. In all of them, y runs down.

pub(super) mod field;
pub(super) mod map;
pub(super) mod points;

use glam::DVec2;
use swarmbench_scenarios::scenario::{Colour, Picture};

const PAPER: Colour = [247, 245, 240];
const INK: Colour = [40, 44, 52];
const BLUE: Colour = [0, 114, 178];
const RED: Colour = [213, 40, 30];

/// So many `steps` from one colour to the other, both among them.
fn ramp(from: Colour, to: Colour, steps: u8) -> impl Iterator<Item = Colour> {
    (0..steps).map(move |step| {
        let share = f32::from(step) / f32::from(steps - 1);
        std::array::from_fn(|at| (f32::from(from[at]) * (1.0 - share) + f32::from(to[at]) * share) as u8)
    })
}

/// Paints a square that is `width` pixels wide around `centre`.
fn dot(picture: &mut Picture, centre: DVec2, width: f64, colour: u8) {
    let corner = centre - (width - 1.0) / 2.0;
    picture.fill(corner.to_array(), (corner + width).to_array(), colour);
}

/// Paints a line between two places in the picture.
fn line(picture: &mut Picture, [from, to]: [DVec2; 2], width: f64, colour: u8) {
    let steps = (to - from).abs().max_element().ceil().max(1.0);
    (0..=steps as u32)
        .for_each(|step| dot(picture, from + (to - from) * f64::from(step) / steps, width, colour));
}

/// How a grid fits a picture: square blocks of cells, each of which is a square of pixels.
#[derive(Clone, Copy)]
struct Blocks {
    /// The cells along a block's side.
    cells: usize,
    /// The pixels along it.
    pixels: usize,
    across: usize,
    down: usize,
}

impl Blocks {
    /// The largest picture of a grid that has at most `side` pixels each way.
    fn new(width: usize, height: usize, side: usize) -> Self {
        let longest = width.max(height).max(1);
        let cells = longest.div_ceil(side.max(1));
        Self {
            cells,
            pixels: (side / longest).max(1),
            across: width.div_ceil(cells),
            down: height.div_ceil(cells),
        }
    }

    fn count(self) -> usize {
        self.across * self.down
    }

    /// The block of a cell.
    #[inline]
    fn index(self, x: usize, y: usize) -> usize {
        y / self.cells * self.across + x / self.cells
    }

    fn blank(self, palette: Vec<Colour>) -> Picture {
        Picture::new(self.across * self.pixels, self.down * self.pixels, palette)
    }

    /// Paints each block in its colour, starting `left` pixels from the picture's edge.
    fn paint(self, picture: &mut Picture, left: usize, colours: impl Iterator<Item = u8>) {
        for (index, colour) in colours.enumerate() {
            let x = (left + index % self.across * self.pixels) as f64;
            let y = (index / self.across * self.pixels) as f64;
            picture.fill([x, y], [x + self.pixels as f64, y + self.pixels as f64], colour);
        }
    }
}
