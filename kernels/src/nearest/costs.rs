//! What each way to serve a seeker costs, so that the cheapest can be picked.
//!
//! The unit is one target read by a vector scan, about 0.15 ns with AVX2. The ratios were measured, and
//! need only be right within a factor of two. They decide the speed and never the answer.

use glam::Vec2;
use swarmbench_engine::Random;

/// A turn scans each target twice: for the nearest, and for those that it clears.
pub(super) const SCANNED_TURN: usize = 2;

/// For each target: sorting it into the cells, stacking boxes over the cells, and copying it from the
/// tree into columns.
pub(super) const CELLS: usize = 48;
pub(super) const BOXES: usize = 32;
pub(super) const COLUMNS: usize = 24;

/// For each target in a crowded cell, besides [`BOXES`]: the grids within grids that part them.
pub(super) const CROWDED: usize = 384;

/// Opening one box of the tree.
pub(super) const STEP: usize = 160;

/// A turn in the tree that goes well: one search and one removal.
pub(super) const TREE_TURN: usize = 1024;

/// Up to this many targets, a scan is about as fast as a search of the cells.
const FEW_TARGETS: usize = 224;

/// The targets sampled, each against all others of a second sample.
const SAMPLE: usize = 32;

/// Whether scans serve so many `seekers` sooner than the cells could be built and searched.
pub(super) fn is_too_small_to_index(targets: usize, seekers: usize) -> bool {
    targets <= FEW_TARGETS || seekers <= CELLS / SCANNED_TURN
}

/// About how often scans would read each target before all are gone: `1 / p`, if a turn clears the share
/// `p` of them. It is judged from a sample, and is `usize::MAX` where that shows no target near another.
#[inline(always)]
pub(super) fn turns_to_clear(targets: &[Vec2], clear: f32) -> usize {
    // One sample takes even rows and the other odd ones, so that no target meets itself.
    let pairs = targets.as_chunks::<2>().0;
    let mut random = Random::new(0, 0, 0);
    let mut pick = || pairs[random.below(pairs.len() as u64) as usize];
    let mut x = [0.0; SAMPLE];
    let mut y = [0.0; SAMPLE];
    for lane in 0..SAMPLE {
        [x[lane], y[lane]] = pick()[0].to_array();
    }
    let mut cleared = [0_u32; SAMPLE];
    for _ in 0..SAMPLE {
        let centre = pick()[1];
        for lane in 0..SAMPLE {
            cleared[lane] += u32::from(Vec2::new(x[lane], y[lane]).distance_squared(centre) <= clear * clear);
        }
    }
    (SAMPLE * SAMPLE).checked_div(cleared.iter().sum::<u32>() as usize).unwrap_or(usize::MAX)
}
