//! The strip below a world's picture: its tick, a scale bar and the legend.

mod strip;

use swarmbench_reports::units;
use swarmbench_scenarios::scenario::{Colour, Picture, Scale};

use self::strip::{LETTER, Strip};

const PAPER: Colour = [10, 11, 15];
const INK: Colour = [228, 230, 236];

// Lengths are in dots of the font. In a large picture, a dot is several pixels.
const LINE: usize = 14;
const MARGIN: usize = 6;
const GAP: usize = 14;
const SWATCH: usize = 10;
const RAMP: usize = 34;
const LONGEST_BAR: usize = 120;

/// A narrower world is set in the middle of a strip this wide, where the picture's size allows it.
const LEAST_WIDTH: usize = 480;

/// A dot is a pixel larger for each so many pixels of the longer side.
const PIXELS_PER_ZOOM: usize = 640;

/// The layout of the strip, which is the same at every tick.
pub(super) struct Caption {
    /// The longer side at which to draw the world, so that the strip fits below it.
    pub(super) world_side: usize,
    /// The pixels of the whole picture's width, and of a dot.
    width: usize,
    zoom: usize,
    /// The tick is left out with no lines, and the legend with no places.
    lines: usize,
    bar: Option<Bar>,
    /// Where each entry of the legend begins.
    places: Vec<[usize; 2]>,
}

struct Bar {
    place: [usize; 2],
    pixels: usize,
    text: String,
}

impl Caption {
    /// For the pictures that `draw` makes up to `last_tick`, which with their strip get at most `side` pixels each
    /// way. The strip takes at most half of that, and leaves out what would need more.
    pub(super) fn fitting(side: usize, last_tick: u64, draw: impl Fn(usize) -> Picture) -> Self {
        let mut world_side = side;
        loop {
            let world = draw(world_side);
            let caption = Self { world_side, ..Self::below(&world, side, last_tick) };
            let room = side - caption.height();
            if world.pixels.height() <= room || world_side <= room {
                return caption;
            }
            world_side = room;
        }
    }

    fn below(world: &Picture, side: usize, last_tick: u64) -> Self {
        let zoom = (side / PIXELS_PER_ZOOM).max(1);
        let width = world.pixels.width().max(side.min(LEAST_WIDTH * zoom));
        let mut caption = Self { world_side: side, width, zoom, lines: 0, bar: None, places: Vec::new() };
        let most_lines = (side / 2 / zoom).saturating_sub(MARGIN) / LINE;
        let mut flow = Flow { width: width / zoom, x: MARGIN, line: 0 };

        flow.place(LETTER * tick_text(last_tick).len());
        if most_lines == 0 {
            return caption;
        }
        caption.lines = 1;
        let longest_bar = (LONGEST_BAR * zoom).min(world.pixels.width() / 3);
        if let Some((pixels, text)) =
            world.scale.and_then(|scale| bar(scale, world.pixels.width(), longest_bar))
        {
            let place = flow.place(pixels / zoom + LETTER * (text.len() + 1));
            if flow.line < most_lines {
                caption.bar = Some(Bar { place, pixels, text });
                caption.lines = flow.line + 1;
            }
        }
        flow.break_line();
        let entries = world.legend.iter();
        let lengths =
            entries.map(|entry| swatch(&entry.colours) + LETTER * (entry.meaning.chars().count() + 1));
        let places: Vec<_> = lengths.map(|length| flow.place(length)).collect();
        if !places.is_empty() && flow.line < most_lines {
            caption.places = places;
            caption.lines = flow.line + 1;
        }
        caption
    }

    fn height(&self) -> usize {
        if self.lines == 0 { 0 } else { (self.lines * LINE + MARGIN) * self.zoom }
    }

    /// `world` as it is at `tick`, with the strip below it.
    pub(super) fn add_to(&self, world: &Picture, tick: u64) -> Picture {
        let mut palette = world.palette.clone();
        palette.extend([PAPER, INK]);
        // A full palette lends its darkest and its lightest colour.
        palette.truncate(256);
        let light = |index: &usize| palette[*index].map(usize::from).iter().sum::<usize>();
        let paper = (0..palette.len()).min_by_key(light).unwrap_or(0) as u8;
        let ink = (0..palette.len()).max_by_key(light).unwrap_or(0) as u8;

        let top = world.pixels.height();
        let width = self.width.max(world.pixels.width());
        let mut picture = Picture::new(width, top + self.height(), palette);
        picture.pixels.cells_mut().fill(paper);
        let left = (width - world.pixels.width()) / 2;
        for y in 0..top {
            picture.pixels.row_mut(y)[left..][..world.pixels.width()].copy_from_slice(world.pixels.row(y));
        }

        let mut strip = Strip { picture, top, zoom: self.zoom, ink };
        strip.write([MARGIN, MARGIN], &tick_text(tick));
        if let Some(Bar { place: [x, y], pixels, text }) = &self.bar {
            strip.bar([*x, *y], *pixels);
            strip.write([x + pixels / self.zoom + LETTER, *y], text);
        }
        for (entry, &[x, y]) in world.legend.iter().zip(&self.places) {
            let length = swatch(&entry.colours);
            strip.fill([x, y - 1], [length, SWATCH], ink);
            for dot in 0..length - 2 {
                let colour = entry.colours.get(dot * entry.colours.len() / (length - 2));
                strip.fill([x + 1 + dot, y], [1, SWATCH - 2], colour.copied().unwrap_or(paper));
            }
            strip.write([x + length + LETTER, y], entry.meaning);
        }
        strip.picture
    }
}

fn tick_text(tick: u64) -> String {
    format!("tick {}", units::count(tick))
}

fn swatch(colours: &[u8]) -> usize {
    if colours.len() > 1 { RAMP } else { SWATCH }
}

/// The pixels and the text of a bar of 1, 2 or 5 times a power of ten units, in a picture so many pixels wide.
fn bar(scale: Scale, width: usize, most_pixels: usize) -> Option<(usize, String)> {
    let pixels = |length: u64| (length as f64 * width as f64 / scale.width as f64).round() as usize;
    let lengths = (0..18).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u64.pow(power)));
    let length = lengths.take_while(|&length| pixels(length) <= most_pixels).last()?;
    let name = if length == 1 { scale.units.trim_end_matches('s') } else { scale.units };
    Some((pixels(length), format!("{} {name}", units::count(length))))
}

/// Places things from left to right, and begins a new line where one is full.
struct Flow {
    width: usize,
    x: usize,
    line: usize,
}

impl Flow {
    fn place(&mut self, length: usize) -> [usize; 2] {
        if self.x > MARGIN && self.x + length + MARGIN > self.width {
            self.break_line();
        }
        let place = [self.x, MARGIN + self.line * LINE];
        self.x += length + GAP;
        place
    }

    fn break_line(&mut self) {
        self.x = MARGIN;
        self.line += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RED: u8 = 1;

    /// A black square of 1,000 tiles, whose legend has so many red `entries`.
    fn world(side: usize, entries: usize) -> Picture {
        let mut picture = Picture::new(side, side, vec![[30; 3], [200, 0, 0]]);
        (0..entries).for_each(|_| picture.explain([RED], "a killer"));
        picture.set_scale(side as f64 / 1000.0, "tiles");
        picture
    }

    #[test]
    fn the_strip_stays_within_the_size_and_leaves_the_world_whole() {
        for side in [16, 39, 40, 100, 200, 768, 2500] {
            let caption = Caption::fitting(side, 1_000_000, |side| world(side, 20));
            let picture = caption.add_to(&world(caption.world_side, 20), 5);
            let count = |colour: u8| picture.pixels.cells().iter().filter(|&&pixel| pixel == colour).count();
            assert!(picture.pixels.width().max(picture.pixels.height()) <= side, "{side}");
            assert!(count(0) == caption.world_side.pow(2) && 2 * caption.world_side >= side, "{side}");
            let swatches = count(RED) / ((SWATCH - 2) * caption.zoom).pow(2);
            assert_eq!(swatches, if side >= 768 { 20 } else { 0 }, "{side}");
        }
    }

    #[test]
    fn the_tick_is_written_and_the_bar_is_true() {
        let caption = Caption::fitting(600, 20, |side| world(side, 1));
        let [early, late] = [10, 20].map(|tick| caption.add_to(&world(caption.world_side, 1), tick));
        assert!(early != late && early.pixels.height() == late.pixels.height());
        let bar = caption.bar.unwrap();
        assert_eq!((bar.text.as_str(), bar.pixels), ("200 tiles", (caption.world_side + 2) / 5));
    }
}
