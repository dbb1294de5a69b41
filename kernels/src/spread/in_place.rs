//! Overwrite the map, remembering only what two rows give.
//!
//! What a chunk gives, its outflow, is divided out once, not five times. An edge needs no case of its
//! own: a missing neighbour is treated as one that gives back exactly what it gets.

use std::mem;

use rayon::prelude::*;
use swarmbench_engine::{job, prefetch, vectorised};

use super::{LEAST_BAND_ROWS, Rule, SPLIT};
use crate::rows;

/// A row is updated in blocks, each of which first asks for the memory a page ahead of it.
const BLOCK: usize = 128;
const CHUNKS_AHEAD: usize = 1024;

/// Working memory for [`tuned`](super::tuned): three rows for each job. Keep it between passes.
#[derive(Debug, Default)]
pub struct Scratch {
    outflows: Vec<u32>,
}

/// Spreads `pollution`, a map `width` chunks wide, without a second map.
///
/// # Panics
///
/// If `pollution` is not whole rows of `width`.
pub fn in_place(pollution: &mut [u32], width: usize, rule: Rule, scratch: &mut Scratch) {
    let height = rows::height(pollution.len(), width);
    if height == 0 {
        return;
    }
    // A single column lies in memory as a single row does, and the rule is the same both ways.
    let (width, height) = if width == 1 { (height, 1) } else { (width, height) };
    let band_rows = SPLIT.rows(height, width).max(LEAST_BAND_ROWS);
    let padded = width + 2;
    scratch.outflows.resize(height.div_ceil(band_rows) * 3 * padded, 0);

    // The rows just outside each band are copied before any band is overwritten, so the order in
    // which bands run cannot matter.
    for (band, outflows) in scratch.outflows.chunks_mut(3 * padded).enumerate() {
        let row = |y: usize| &pollution[y.min(height - 1) * width..][..width];
        outflows[1..][..width].copy_from_slice(row((band * band_rows).saturating_sub(1)));
        outflows[2 * padded..][..width].copy_from_slice(row((band + 1) * band_rows));
    }
    let bands = pollution.par_chunks_mut(band_rows * width);
    bands.zip(scratch.outflows.par_chunks_mut(3 * padded)).for_each(|(band, outflows)| {
        job(|| {
            vectorised(
                #[inline(always)]
                || spread_band(band, width, rule, outflows),
            );
        });
    });
}

/// As [`tuned`](super::tuned) for some rows of a map, on the calling thread.
///
/// `above` and `below` are the old values of the rows just outside `band`. At the map's edge, pass a copy
/// of the band's own edge row.
///
/// # Panics
///
/// If `above` and `below` differ in length, or `band` is not whole rows of that length.
pub fn tuned_band(band: &mut [u32], above: &[u32], below: &[u32], rule: Rule, scratch: &mut Scratch) {
    let width = above.len();
    assert_eq!(below.len(), width, "the rows differ in length");
    if rows::height(band.len(), width) == 0 {
        return;
    }
    let padded = width + 2;
    let outflows = &mut scratch.outflows;
    outflows.resize(3 * padded, 0);
    outflows[1..][..width].copy_from_slice(above);
    outflows[2 * padded..][..width].copy_from_slice(below);
    vectorised(
        #[inline(always)]
        || spread_band(band, width, rule, outflows),
    );
}

/// `outflows` is three padded rows. The first holds the row above the band, the last the row below.
#[inline(always)]
fn spread_band(band: &mut [u32], width: usize, rule: Rule, outflows: &mut [u32]) {
    let (mut above, rest) = outflows.split_at_mut(width + 2);
    let (mut level, beyond) = rest.split_at_mut(width + 2);
    for ((above, level), &held) in above[1..].iter_mut().zip(&mut level[1..]).zip(&band[..width]) {
        *above = rule.outflow(*above);
        *level = rule.outflow(held);
    }
    let mut rows = band.chunks_exact_mut(width).peekable();
    while let Some(row) = rows.next() {
        level[0] = level[1];
        level[width + 1] = level[width];
        let below = rows.peek().map_or(&*beyond, |below| below);
        for (start, block) in (0..).step_by(BLOCK).zip(row.chunks_mut(BLOCK)) {
            (0..BLOCK).step_by(16).for_each(|chunk| prefetch(below, start + CHUNKS_AHEAD + chunk));
            spread_block(block, &below[start..], &mut above[1 + start..], &level[start..], rule);
        }
        mem::swap(&mut above, &mut level);
    }
}

/// Updates part of a row, and replaces the outflows from `above` with those from `below`.
#[inline(always)]
fn spread_block(row: &mut [u32], below: &[u32], above: &mut [u32], level: &[u32], rule: Rule) {
    let width = row.len();
    let below = &below[..width];
    let above = &mut above[..width];
    let left = &level[..width];
    let own = &level[1..][..width];
    let right = &level[2..][..width];
    for x in 0..width {
        let from_below = rule.outflow(below[x]);
        // Four outflows are at most 8% of `u32::MAX`, so only the last sum can overflow.
        let received = mem::replace(&mut above[x], from_below) + from_below + left[x] + right[x];
        row[x] = (row[x] - 4 * own[x]).saturating_add(received).saturating_sub(rule.absorb);
    }
}
