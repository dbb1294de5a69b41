//! Widen a layer of bits by a square window, a band of rows at a time.
//!
//! Down the columns it costs three ORs a word at any radius (van Herk's method): the windows of up
//! to `2 × radius + 1` consecutive rows all hold one pivot row, so each is a running OR up from the
//! pivot joined with a running OR down from it. Along the rows the reach triples with each step.

use std::{mem, ops::Range};

use swarmbench_engine::{BitGrid, vectorised};

/// The size of a band, unless the radius asks for more: with its three layers it stays in L2.
const BAND_WORDS: usize = 1 << 12;

/// The rows widened sideways together: two buffers of this size stay in L1 through all the steps.
const BATCH_WORDS: usize = 1 << 10;

/// Widens layers of bits over a range of rows, on the calling thread. Keep it between calls: it
/// holds the working memory.
///
/// ```
/// use swarmbench_engine::BitGrid;
/// use swarmbench_kernels::scan::Widener;
///
/// let mut cloud = BitGrid::new(7, 4);
/// let mut near = BitGrid::new(7, 4);
/// cloud.set(3, 0, true);
/// Widener::default().widen_rows(&cloud, 2, 2..4, &mut near);
/// assert_eq!(near.words(), [0, 0, 0b0111110, 0]);
/// ```
#[derive(Debug, Default)]
pub struct Widener {
    /// The band, widened down the columns. Each row ends in zeros enough to part it from the next.
    band: Vec<u64>,
    running: Vec<u64>,
    batches: [Vec<u64>; 2],
}

/// A square window over a grid that is not empty.
#[derive(Clone, Copy, Debug)]
pub(super) struct Window {
    words: usize,
    height: usize,
    last_word_mask: u64,
    across: usize,
    down: usize,
}

impl Window {
    pub(super) fn new(grid: &BitGrid, radius: usize) -> Option<Self> {
        Some(Self {
            words: grid.words_per_row(),
            height: grid.height(),
            last_word_mask: grid.last_word_mask(),
            across: radius.min(grid.width().checked_sub(1)?),
            down: radius.min(grid.height().checked_sub(1)?),
        })
    }

    /// The rows that share a pivot. Cutting the work finer would read the same rows again.
    pub(super) fn span(self) -> usize {
        2 * self.down + 1
    }

    /// Cuts `words`, whose first row is `first`, into bands, each with its own first row.
    #[inline(always)]
    pub(super) fn bands(self, first: usize, words: &mut [u64]) -> impl Iterator<Item = (usize, &mut [u64])> {
        let rows = (BAND_WORDS / self.words).max(1).next_multiple_of(self.span());
        (first..).step_by(rows).zip(words.chunks_mut(rows * self.words))
    }

    fn gap(self) -> usize {
        self.across.div_ceil(64)
    }
}

impl Widener {
    /// Sets each bit in `rows` of `widened` to whether `layer` has a bit within `radius` of it, across
    /// and down. Other rows are left alone. Reads `radius` rows to either side of `rows`.
    ///
    /// # Panics
    ///
    /// If the grids differ in size, or `rows` is not a range of their rows.
    pub fn widen_rows(&mut self, layer: &BitGrid, radius: usize, rows: Range<usize>, widened: &mut BitGrid) {
        assert_eq!(
            (layer.width(), layer.height()),
            (widened.width(), widened.height()),
            "grids differ in size"
        );
        self.widen_source(radius, rows, widened, |y| layer.row(y).iter().copied());
    }

    /// As [`Self::widen_rows`], for a layer of which `source` gives any row.
    pub(super) fn widen_source<R: Iterator<Item = u64>>(
        &mut self,
        radius: usize,
        rows: Range<usize>,
        widened: &mut BitGrid,
        source: impl Fn(usize) -> R,
    ) {
        let Some(window) = Window::new(widened, radius) else { return };
        let words = &mut widened.words_mut()[rows.start * window.words..rows.end * window.words];
        vectorised(
            #[inline(always)]
            || {
                for (first, band) in window.bands(rows.start, words) {
                    band.fill(u64::MAX);
                    self.intersect(window, first, band, &source);
                }
            },
        );
    }

    /// ANDs the widened layer into `band`, whose first row is `first`. `source` gives a row of the
    /// layer, and may set bits past its end.
    #[inline(always)]
    pub(super) fn intersect<R: Iterator<Item = u64>>(
        &mut self,
        window: Window,
        first: usize,
        band: &mut [u64],
        source: impl Fn(usize) -> R,
    ) {
        let stride = window.words + window.gap();
        self.widen_down(window, first..first + band.len() / window.words, source);
        let rows = (BATCH_WORDS / stride).max(1);
        for (batch, band) in self.band.chunks(rows * stride).zip(band.chunks_mut(rows * window.words)) {
            let widened = widen_across(batch, window, &mut self.batches);
            for (row, widened) in band.chunks_exact_mut(window.words).zip(widened.chunks_exact(stride)) {
                row.iter_mut().zip(widened).for_each(|(word, widened)| *word &= widened);
                row[window.words - 1] &= window.last_word_mask;
            }
        }
    }

    #[inline(always)]
    fn widen_down<R: Iterator<Item = u64>>(
        &mut self,
        window: Window,
        rows: Range<usize>,
        source: impl Fn(usize) -> R,
    ) {
        let Window { words, height, down, .. } = window;
        let stride = words + window.gap();
        self.band.clear();
        self.band.resize(rows.len() * stride, 0);
        self.running.resize(words, 0);
        let running = &mut self.running[..words];
        for (first, block) in rows.step_by(window.span()).zip(self.band.chunks_mut(window.span() * stride)) {
            let pivot = first + down;
            let last = first + block.len() / stride - 1;

            running.fill(0);
            for y in (last + 1).saturating_sub(down)..height.min(pivot + 1) {
                running.iter_mut().zip(source(y)).for_each(|(running, word)| *running |= word);
            }
            for (y, row) in (first..last + 1).zip(block.chunks_exact_mut(stride)).rev() {
                accumulate(running, y.checked_sub(down).map(&source), row);
            }

            running.fill(0);
            for (y, row) in (pivot..).zip(block.chunks_exact_mut(stride)) {
                if y > pivot {
                    accumulate(running, (y < height).then(|| source(y)), row);
                }
                row[words - 1] &= window.last_word_mask;
            }
        }
    }
}

/// ORs `source`, unless it is off the map, into `running`, and `running` into `row`.
#[inline(always)]
fn accumulate(running: &mut [u64], source: Option<impl Iterator<Item = u64>>, row: &mut [u64]) {
    let Some(source) = source else {
        return row.iter_mut().zip(running).for_each(|(word, running)| *word |= *running);
    };
    for ((word, running), new) in row.iter_mut().zip(running).zip(source) {
        *running |= new;
        *word |= *running;
    }
}

/// Widens `batch` as one long string of bits. The gaps keep each row out of the next.
#[inline(always)]
fn widen_across<'a>(batch: &[u64], window: Window, buffers: &'a mut [Vec<u64>; 2]) -> &'a [u64] {
    // Bits spill one gap ahead of the first row, and a step reads up to a gap and a word further.
    let margin = window.gap() + 1;
    let start = margin + window.gap();
    let length = window.gap() + batch.len();
    let [from, to] = buffers;
    for buffer in [&mut *from, &mut *to] {
        buffer.resize(length + 2 * margin, 0);
        buffer[..start].fill(0);
        buffer[margin + length..].fill(0);
    }
    from[start..][..batch.len()].copy_from_slice(batch);
    let mut reach = 0;
    while reach < window.across {
        let step = (2 * reach + 1).min(window.across - reach);
        let whole = step / 64;
        let bits = step % 64;
        let at = |offset: usize| &from[offset..][..length];
        let here = at(margin);
        let left = at(margin - whole);
        let right = at(margin + whole);
        let far_left = at(margin - whole - 1);
        let far_right = at(margin + whole + 1);
        // A shift by 64 is not 0 in Rust, so a step of whole words masks the carry out instead.
        let back = (64 - bits) % 64;
        let carry = if bits == 0 { 0 } else { u64::MAX };
        for (i, word) in to[margin..][..length].iter_mut().enumerate() {
            let carried = far_left[i] >> back | far_right[i] << back;
            *word = here[i] | left[i] << bits | right[i] >> bits | carried & carry;
        }
        mem::swap(from, to);
        reach += step;
    }
    &from[start..]
}
