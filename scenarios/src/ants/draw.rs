//! The surface from above.

use rayon::prelude::*;

use super::{ant::Tile, food::pile_tiles, world::World};
use crate::scenario::{Colour, Picture};

/// The palette is two ramps of this many shades, for chemical below and above the trail
/// threshold, and then the marks.
const SHADES: u8 = 32;
const SCENT: [Colour; 2] = [[14, 16, 24], [44, 62, 96]];
const TRAIL: [Colour; 2] = [[84, 58, 40], [255, 176, 48]];
const MARKS: [Colour; 4] = [[150, 176, 214], [255, 244, 190], [70, 226, 104], [255, 64, 96]];
const SEARCHER: u8 = 2 * SHADES;
const CARRIER: u8 = SEARCHER + 1;
const FOOD: u8 = SEARCHER + 2;
const ENTRANCE: u8 = SEARCHER + 3;

/// The fewest pixels to a tile at which ants are drawn. With fewer, they would only be noise over their
/// trails.
const LEAST_SCALE_FOR_ANTS: f64 = 1.0;

pub(super) fn draw(World { ground, ants }: &World, side: usize) -> Picture {
    let width = ground.layout.width();
    let height = ground.layout.height();
    let fit = side as f64 / width.max(height) as f64;
    // Whole pixels to a tile keep the tiles alike.
    let scale = if fit >= 2.0 { fit.floor() } else { fit };
    let pixels = |tiles: usize| ((tiles as f64 * scale).round() as usize).min(side);
    let palette = ramp(SCENT).chain(ramp(TRAIL)).chain(MARKS).collect();
    let mut picture = Picture::new(pixels(width), pixels(height), palette);

    let tiles = |pixel: usize, limit: usize| {
        let first = (((pixel as f64 + 0.5 * scale.min(1.0)) / scale) as usize).min(limit - 1);
        first..(((pixel + 1) as f64 / scale) as usize).clamp(first + 1, limit)
    };
    let threshold = ground.parameters.trail_threshold;
    let cap = ground.parameters.max_chemical;
    let row_pixels = picture.pixels.width();
    picture.pixels.cells_mut().par_chunks_mut(row_pixels).enumerate().for_each(|(y, row)| {
        for (x, pixel) in row.iter_mut().enumerate() {
            let cells = tiles(y, height).flat_map(|y| &ground.chemical.row(y)[tiles(x, width)]);
            let sum: f64 = cells.map(|&cell| f64::from(cell)).sum();
            let count = tiles(y, height).len() * tiles(x, width).len();
            *pixel = shade(sum / count as f64, threshold.into(), cap.into());
        }
    });

    let mut mark = |tile: Tile, reach: f64, colour: u8| {
        let middle = [tile.x, tile.y].map(|at| (f64::from(at) + 0.5) * scale);
        picture.fill(middle.map(|at| at - reach * scale), middle.map(|at| at + reach * scale), colour);
    };
    let pile_area = ground.piles.iter().copied().flat_map(pile_tiles);
    pile_area
        .filter(|&tile| ground.food.cells()[ground.index(tile)] > 0)
        .for_each(|tile| mark(tile, 0.5, FOOD));
    if scale >= LEAST_SCALE_FOR_ANTS {
        for ant in ants.iter().filter(|ant| !ant.mind.is_underground()) {
            mark(ant.tile, 0.3, if ant.mind.is_carrying() { CARRIER } else { SEARCHER });
        }
    }
    let entrance_reach = (2.5 / scale).clamp(0.8, 4.0);
    (0..ground.layout.colonies)
        .for_each(|colony| mark(ground.layout.entrance(colony), entrance_reach, ENTRANCE));

    picture.set_scale(scale, "tiles");
    picture.explain([ENTRANCE], "entrance");
    picture.explain([FOOD], "food");
    if scale >= LEAST_SCALE_FOR_ANTS {
        picture.explain([SEARCHER], "searching ant");
        picture.explain([CARRIER], "ant with food");
    }
    picture.explain(0..SHADES, "scent");
    picture.explain(SHADES..2 * SHADES, "trail");
    picture
}

fn ramp([dark, bright]: [Colour; 2]) -> impl Iterator<Item = Colour> {
    let blend = move |shade: u8, channel: usize| {
        let dark = i32::from(dark[channel]);
        let bright = i32::from(bright[channel]);
        (dark + (bright - dark) * i32::from(shade) / i32::from(SHADES - 1)) as u8
    };
    (0..SHADES).map(move |shade| [0, 1, 2].map(|channel| blend(shade, channel)))
}

fn shade(chemical: f64, threshold: f64, cap: f64) -> u8 {
    let level = |share: f64| ((share * f64::from(SHADES)) as u8).min(SHADES - 1);
    if chemical < threshold {
        level((chemical / threshold).sqrt())
    } else {
        SHADES + level((chemical - threshold) / (cap - threshold).max(1.0))
    }
}
