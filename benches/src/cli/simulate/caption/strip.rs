//! Boxes and text on the lowest rows of a picture.

use font8x8::{BASIC_FONTS, LATIN_FONTS, UnicodeFonts};
use swarmbench_scenarios::scenario::Picture;

/// The side of a letter, in dots.
pub(super) const LETTER: usize = 8;

/// The rows of a picture from `top` down. Places are in dots of the font, each `zoom` pixels wide.
pub(super) struct Strip {
    pub(super) picture: Picture,
    pub(super) top: usize,
    pub(super) zoom: usize,
    pub(super) ink: u8,
}

impl Strip {
    pub(super) fn fill(&mut self, corner: [usize; 2], size: [usize; 2], colour: u8) {
        let min = self.pixel(corner);
        let max = self.pixel([corner[0] + size[0], corner[1] + size[1]]);
        self.picture.fill(min, max, colour);
    }

    /// A letter that the font lacks is left blank.
    pub(super) fn write(&mut self, [left, top]: [usize; 2], text: &str) {
        for (index, letter) in text.chars().enumerate() {
            let rows = BASIC_FONTS.get(letter).or_else(|| LATIN_FONTS.get(letter)).unwrap_or_default();
            for (y, row) in rows.into_iter().enumerate() {
                for x in (0..LETTER).filter(|x| row >> x & 1 == 1) {
                    self.fill([left + index * LETTER + x, top + y], [1, 1], self.ink);
                }
            }
        }
    }

    /// A bar as high as a letter, whose length is in `pixels`.
    pub(super) fn bar(&mut self, corner: [usize; 2], pixels: usize) {
        let [left, top] = self.pixel(corner);
        let right = left + pixels as f64;
        let dot = self.zoom as f64;
        self.picture.fill([left, top + 3.0 * dot], [right, top + 5.0 * dot], self.ink);
        for end in [left, right - dot] {
            self.picture.fill([end, top], [end + dot, top + LETTER as f64 * dot], self.ink);
        }
    }

    fn pixel(&self, [x, y]: [usize; 2]) -> [f64; 2] {
        [(x * self.zoom) as f64, (self.top + y * self.zoom) as f64]
    }
}
