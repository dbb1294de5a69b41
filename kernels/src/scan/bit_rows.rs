//! 64 chunks a word: widen the two layers that a window must meet, and AND them.

use std::ops::Range;

use rayon::prelude::*;
use swarmbench_engine::{BitGrid, PerJob, Split, job, vectorised};

use super::{Layers, Widener, widen::Window};

/// The fewest words worth a job: about 40 µs of work, more than waking a worker costs.
const SPLIT: Split = Split::at_least(1 << 14);

/// Working memory for [`tuned`](super::tuned): a band of rows for each job. Keep it between passes.
#[derive(Debug, Default)]
pub struct Scratch {
    wideners: PerJob<Widener>,
}

/// Marks the frontier on rows of bits. The cost grows with the logarithm of the radius.
///
/// # Panics
///
/// If the four grids differ in size.
pub fn bit_rows(layers: Layers<'_, BitGrid>, radius: usize, frontier: &mut BitGrid, scratch: &mut Scratch) {
    let (_, height) = layers.size(frontier, |grid| (grid.width(), grid.height()));
    let Some(window) = Window::new(frontier, radius) else { return };
    let words = frontier.words_per_row();
    let job_rows = SPLIT.rows(height, words).next_multiple_of(window.span());
    scratch.wideners.resize_with(height.div_ceil(job_rows), Widener::default);
    let jobs = frontier.words_mut().par_chunks_mut(job_rows * words).zip(scratch.wideners.par_iter_mut());
    jobs.enumerate().for_each(|(band, (rows, widener))| {
        job(|| widener.mark(layers, window, band * job_rows, rows));
    });
}

impl Widener {
    /// Marks the frontier in `rows` as [`tuned`](super::tuned) does, and leaves the other rows alone.
    ///
    /// # Panics
    ///
    /// If the four grids differ in size, or `rows` is not a range of their rows.
    pub fn frontier_rows(
        &mut self,
        layers: Layers<'_, BitGrid>,
        radius: usize,
        rows: Range<usize>,
        frontier: &mut BitGrid,
    ) {
        layers.size(frontier, |grid| (grid.width(), grid.height()));
        let Some(window) = Window::new(frontier, radius) else { return };
        let words = frontier.words_per_row();
        self.mark(
            layers,
            window,
            rows.start,
            &mut frontier.words_mut()[rows.start * words..rows.end * words],
        );
    }

    /// Marks the chunks in `rows` whose window holds one that is both charted and polluted, and leaves
    /// the other rows alone.
    ///
    /// # Panics
    ///
    /// As [`Self::frontier_rows`].
    pub fn near_cloud_rows(
        &mut self,
        layers: Layers<'_, BitGrid>,
        radius: usize,
        rows: Range<usize>,
        near: &mut BitGrid,
    ) {
        layers.size(near, |grid| (grid.width(), grid.height()));
        self.widen_source(radius, rows, near, |y| layers.seen_cloud(y));
    }

    fn mark(&mut self, layers: Layers<'_, BitGrid>, window: Window, first: usize, rows: &mut [u64]) {
        let Layers { charted, water, .. } = layers;
        vectorised(
            #[inline(always)]
            || {
                for (first, band) in window.bands(first, rows) {
                    let start = first * charted.words_per_row();
                    let ground = charted.words()[start..].iter().zip(&water.words()[start..]);
                    band.iter_mut().zip(ground).for_each(|(word, (charted, water))| *word = charted & !water);
                    self.intersect(window, first, band, |y| charted.row(y).iter().map(|charted| !charted));
                    self.intersect(window, first, band, |y| layers.seen_cloud(y));
                }
            },
        );
    }
}

impl<'a> Layers<'a, BitGrid> {
    /// The words of row `y`, with a bit for each chunk that is both charted and polluted.
    #[inline(always)]
    fn seen_cloud(self, y: usize) -> impl Iterator<Item = u64> + use<'a> {
        self.charted.row(y).iter().zip(self.polluted.row(y)).map(|(charted, polluted)| charted & polluted)
    }
}
