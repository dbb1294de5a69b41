//! Skip the tiles that hold no chemical.

use std::ops::Range;

use rayon::prelude::*;
use swarmbench_engine::{BitGrid, job, ones, prefetch, vectorised};

use super::{Rule, SPLIT, vectors::Lanes};
use crate::rows;

/// The side of a tile, in cells. Tiles at the right and bottom edges may be smaller.
pub const TILE: usize = 64;

/// A tile's rows lie a page or more apart, where the hardware does not prefetch.
const ROWS_AHEAD: usize = 16;

/// A smaller field is decayed whole in about the time that planning a pass over its tiles takes.
const LEAST_SKIPPING: usize = 4 * TILE * TILE;

/// Fewer cells are done before the [`Lanes`] would be filled.
const LEAST_IN_LANES: usize = 256;

/// The mask that [`tuned`](super::tuned) needs: a bit for each tile, set if any of its cells is not 0.
///
/// # Panics
///
/// If `field` is not whole rows of `width`.
pub fn occupied_tiles(field: &[u16], width: usize) -> BitGrid {
    let mut mask = BitGrid::new(width.div_ceil(TILE), rows::height(field.len(), width).div_ceil(TILE));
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
    let tile_rows = rows::height(field.len(), width).div_ceil(TILE);
    assert_eq!(
        (occupied.width(), occupied.height()),
        (width.div_ceil(TILE), tile_rows),
        "the mask does not match the field"
    );
    if field.len() < LEAST_SKIPPING {
        return decay_whole(field, width, occupied.words_mut(), rule);
    }
    let band_cells = width * TILE;
    let band_words = occupied.words_per_row();
    let work = (occupied.count_ones() * TILE * TILE).min(field.len());
    let bands = tile_rows.div_ceil(SPLIT.count(work));
    // A job owns whole bands of tiles, with their rows of the mask.
    let masks = occupied.words_mut().par_chunks_mut(bands * band_words);
    field.par_chunks_mut(bands * band_cells).zip(masks).for_each(|(cells, masks)| {
        job(|| {
            vectorised(
                #[inline(always)]
                || decay_bands(cells, width, masks, &Lanes::new(rule)),
            );
        });
    });
}

/// Decays a field that is too small to gain from the mask or from the pool.
#[inline(always)]
fn decay_whole(field: &mut [u16], width: usize, masks: &mut [u64], rule: Rule) {
    if field.len() < LEAST_IN_LANES {
        field.iter_mut().for_each(|cell| *cell = rule.apply(*cell));
    } else {
        vectorised(
            #[inline(always)]
            || Lanes::new(rule).decay_cached(field),
        );
    }
    unmark_empty(field, width, masks);
}

#[inline(always)]
fn decay_bands(cells: &mut [u16], width: usize, masks: &mut [u64], lanes: &Lanes) {
    let band_cells = width * TILE;
    let columns = width.div_ceil(TILE);
    // A tile waits until the next is known, so that the prefetching runs on from one to the other.
    let mut waiting = None;
    // Full bands that follow each other are one run, which is aligned once.
    let mut run_start = 0;
    for (top, mask) in (0..).step_by(band_cells).zip(masks.chunks(columns.div_ceil(64))) {
        let marked: usize = mask.iter().map(|word| word.count_ones() as usize).sum();
        // Zero stays zero, and from about half full one straight run beats hopping over the gaps.
        if marked * 2 > columns {
            continue;
        }
        if run_start < top {
            lanes.decay(&mut cells[run_start..top]);
        }
        run_start = top + band_cells;
        for (index, &word) in mask.iter().enumerate() {
            for corner in ones(word).map(|bit| top + (index * 64 + bit) * TILE) {
                if let Some(before) = waiting.replace(corner) {
                    decay_tile(cells, width, before, corner, lanes);
                }
            }
        }
    }
    if let Some(run) = cells.get_mut(run_start..) {
        lanes.decay(run);
    }
    if let Some(last) = waiting {
        decay_tile(cells, width, last, last, lanes);
    }
    unmark_empty(cells, width, masks);
}

/// Unmarks the tiles that hold no chemical.
///
/// It steps from band to band by hand, which needs no division and suits a field with no cells.
#[inline(always)]
fn unmark_empty(mut cells: &[u16], width: usize, masks: &mut [u64]) {
    let mut first_tile = 0;
    for word in masks {
        let band = &cells[..cells.len().min(width * TILE)];
        for bit in ones(*word) {
            *word &= !(u64::from(!holds_chemical(band, width, first_tile + bit)) << bit);
        }
        first_tile += 64;
        if first_tile * TILE >= width {
            cells = &cells[band.len()..];
            first_tile = 0;
        }
    }
}

/// Decays the tile whose first cell is `corner`, and starts loading the one at `next`.
#[inline(always)]
fn decay_tile(cells: &mut [u16], width: usize, corner: usize, next: usize, lanes: &Lanes) {
    let length = TILE.min(width - corner % width);
    for row in 0..TILE {
        let ahead = if row + ROWS_AHEAD < TILE { corner } else { next } + (row + ROWS_AHEAD) % TILE * width;
        for cell in [0, TILE / 2, TILE - 1] {
            prefetch(cells, ahead + cell);
        }
        let Some(cells) = cells.get_mut(corner + row * width..) else { return };
        match cells.first_chunk_mut::<TILE>() {
            Some(whole) if length == TILE => lanes.decay_block(whole),
            _ => cells.iter_mut().take(length).for_each(|cell| *cell = lanes.rule().apply(*cell)),
        }
    }
}

/// In a live tile the first cell looked at usually settles it, which keeps the mask's upkeep out of
/// the decay loop.
#[inline(always)]
fn holds_chemical(band: &[u16], width: usize, tile: usize) -> bool {
    let any = |row: &[u16]| row[columns(tile, width)].iter().fold(0, |any, cell| any | cell) != 0;
    band[tile * TILE] != 0 || band.chunks(width).any(any)
}

#[inline(always)]
fn columns(tile: usize, width: usize) -> Range<usize> {
    tile * TILE..width.min((tile + 1) * TILE)
}
