//! Skip the tiles that hold no chemical.

use std::ops::Range;

use rayon::prelude::*;
use swarmbench_engine::{BitGrid, prefetch, vectorised};

use super::{JOB_CELLS, Rule, vectors::Lanes};
use crate::{bits::ones, jobs};

/// The side of a tile, in cells. Tiles at the right and bottom edges may be smaller.
pub const TILE: usize = 64;

/// A tile's rows lie a page or more apart, where the hardware does not prefetch.
const ROWS_AHEAD: usize = 8;

/// The mask that [`tiles`] needs: a bit for each tile, set if any of its cells is not 0.
///
/// # Panics
///
/// If `field` is not whole rows of `width`.
pub fn occupied_tiles(field: &[u16], width: usize) -> BitGrid {
    let mut mask = BitGrid::new(width.div_ceil(TILE), jobs::height(field.len(), width).div_ceil(TILE));
    for (y, band) in field.chunks((width * TILE).max(1)).enumerate() {
        for x in 0..mask.width() {
            mask.set(x, y, holds_chemical(band, width, x));
        }
    }
    mask
}

/// Decays the tiles that `occupied` marks, and unmarks those that end up empty.
///
/// A game sets a tile's bit when it deposits there. An unmarked tile must be all 0.
///
/// # Panics
///
/// If `field` is not whole rows of `width`, or `occupied` is not one bit for each of its tiles.
pub fn tiles(field: &mut [u16], width: usize, occupied: &mut BitGrid, rule: Rule) {
    let tiles = (width.div_ceil(TILE), jobs::height(field.len(), width).div_ceil(TILE));
    assert_eq!((occupied.width(), occupied.height()), tiles, "the mask does not match the field");
    if field.is_empty() {
        return;
    }
    let (band_cells, band_words) = (width * TILE, occupied.words_per_row());
    let work = (occupied.count_ones() * TILE * TILE).min(field.len());
    let bands = tiles.1.div_ceil(jobs::count(work, JOB_CELLS));
    // A job owns whole bands of tiles, with their rows of the mask.
    let masks = occupied.words_mut().par_chunks_mut(bands * band_words);
    field.par_chunks_mut(bands * band_cells).zip(masks).for_each(|(cells, masks)| {
        vectorised(
            #[inline(always)]
            || {
                let lanes = Lanes::new(rule);
                for (band, mask) in cells.chunks_mut(band_cells).zip(masks.chunks_mut(band_words)) {
                    decay_band(band, width, mask, &lanes);
                }
            },
        );
    });
}

#[inline(always)]
fn decay_band(band: &mut [u16], width: usize, mask: &mut [u64], lanes: &Lanes) {
    let marked: usize = mask.iter().map(|word| word.count_ones() as usize).sum();
    // Zero stays zero, and from about half full one straight run beats hopping over the gaps.
    let straight = marked * 2 > width.div_ceil(TILE);
    if straight {
        lanes.decay(band);
    }
    for (index, word) in mask.iter_mut().enumerate() {
        let first = index * 64;
        if !straight && *word != 0 {
            for row in (0..band.len()).step_by(width) {
                for bit in ones(*word) {
                    let Range { start, end } = columns(first + bit, width);
                    for cell in [start, start + TILE / 2, end - 1] {
                        prefetch(band, row + ROWS_AHEAD * width + cell);
                    }
                    lanes.decay(&mut band[row + start..row + end]);
                }
            }
        }
        for bit in ones(*word) {
            if !holds_chemical(band, width, first + bit) {
                *word &= !(1 << bit);
            }
        }
    }
}

/// Looks from the last row, which is the likeliest to be in cache, and in a live tile rarely
/// further. That keeps the mask's upkeep out of the decay loop.
#[inline(always)]
fn holds_chemical(band: &[u16], width: usize, tile: usize) -> bool {
    band.rchunks(width).any(|row| row[columns(tile, width)].iter().fold(0, |any, cell| any | cell) != 0)
}

#[inline(always)]
fn columns(tile: usize, width: usize) -> Range<usize> {
    tile * TILE..width.min((tile + 1) * TILE)
}
