//! The stop between the caller's order and the tree's, which keeps both ways within the cache.
//!
//! Each chunk of the input is grouped by band within a region of its own. A band's rows are then one
//! piece of every chunk. They carry positions to the tree, and later carry answers back.

use std::{
    ops::Range,
    sync::atomic::{AtomicU32, Ordering::Relaxed},
};

use rayon::prelude::*;
use swarmbench_engine::{Split, job, prefetch, prefetch_far};

use super::{
    cuts::{Cuts, MOST_BANDS},
    grown,
};

/// The shortest and the longest chunk, as powers of two. The longest fills half of a 1 MiB L2.
const CHUNK_BITS: (u32, u32) = (12, 15);

/// About 20 µs of work.
const GROUP: Split = Split::at_least(1 << 12).per_thread(16);

/// A row of words for each agent.
///
/// The words are atomic only so that jobs can write rows that lie scattered. No two write the same one,
/// and relaxed loads and stores are plain moves.
#[derive(Debug, Default)]
pub(crate) struct Rows {
    words: Vec<AtomicU32>,
    width: usize,
    /// Each agent's row, counted from its chunk's first.
    places: Vec<u16>,
    /// For each chunk, where in it each band starts, and where the last one ends.
    starts: Vec<u32>,
    bands: usize,
    agents: usize,
    chunk: usize,
}

impl Rows {
    /// Gives each agent a row, with its position and then its id. Rows of one band keep the order of ids.
    pub(super) fn fill<const D: usize>(&mut self, position: &[[f32; D]], cuts: &Cuts<D>) {
        self.agents = position.len();
        self.bands = cuts.bands();
        self.chunk = 1 << (self.agents / 32).max(1).ilog2().clamp(CHUNK_BITS.0, CHUNK_BITS.1);
        self.set_width(D + 1);
        let Self { agents, bands, chunk, .. } = *self;
        let chunks = (
            position.par_chunks(chunk),
            self.words.par_chunks_mut(chunk * (D + 1)),
            grown(&mut self.places, agents).par_chunks_mut(chunk),
            grown(&mut self.starts, agents.div_ceil(chunk) * (bands + 1)).par_chunks_mut(bands + 1),
        );
        let job_chunks = GROUP.length(agents).div_ceil(chunk);
        let jobs = chunks.into_par_iter().enumerate().with_min_len(job_chunks).with_max_len(job_chunks);
        jobs.for_each(|(index, (position, words, places, starts))| {
            job(|| {
                cuts.find_bands(position, places);
                group(position, index * chunk, words, places, starts);
            });
        });
    }

    /// Makes each row so many `words` long. What they hold is lost.
    pub(crate) fn set_width(&mut self, words: usize) {
        self.width = words;
        grown(&mut self.words, self.agents * words);
    }

    pub(crate) fn agents(&self) -> usize {
        self.agents
    }

    /// The rows of `band`, in the order of their ids.
    pub(super) fn pieces(&self, band: usize) -> impl Iterator<Item = Range<usize>> + Clone {
        let chunks = (0..self.agents).step_by(self.chunk).zip(self.starts.chunks_exact(self.bands + 1));
        chunks.map(move |(first, starts)| first + starts[band] as usize..first + starts[band + 1] as usize)
    }

    /// The number of agents in each band.
    pub(super) fn band_lengths(&self) -> [u32; MOST_BANDS] {
        let mut lengths = [0; MOST_BANDS];
        for starts in self.starts.chunks_exact(self.bands + 1).take(self.agents.div_ceil(self.chunk)) {
            for ((length, start), end) in lengths.iter_mut().zip(starts).zip(&starts[1..]) {
                *length += end - start;
            }
        }
        lengths
    }

    /// The words of some `rows`.
    #[inline(always)]
    pub(super) fn words(&self, rows: Range<usize>) -> &[AtomicU32] {
        &self.words[rows.start * self.width..rows.end * self.width]
    }

    #[inline(always)]
    pub(crate) fn row(&self, row: u32) -> &[AtomicU32] {
        &self.words[row as usize * self.width..][..self.width]
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, row: usize) {
        prefetch(&self.words, row * self.width);
    }

    #[inline(always)]
    pub(crate) fn row_of(&self, agent: usize) -> &[AtomicU32] {
        // Agents who are read in order fetch the next chunk's rows between them.
        prefetch_far(&self.words, (agent + self.chunk) * self.width);
        let place = self.places[..self.agents][agent];
        self.row((agent & !(self.chunk - 1)) as u32 + u32::from(place))
    }
}

/// A counting sort of one chunk, whose ids start at `first`. `places` comes with each agent's band.
fn group<const D: usize>(
    position: &[[f32; D]],
    first: usize,
    words: &[AtomicU32],
    places: &mut [u16],
    starts: &mut [u32],
) {
    let mut next = [0_u32; MOST_BANDS];
    places.iter().for_each(|&band| next[usize::from(band) % MOST_BANDS] += 1);
    starts[0] = 0;
    let mut end = 0;
    for (next, band_end) in next.iter_mut().zip(&mut starts[1..]) {
        end += std::mem::replace(next, end);
        *band_end = end;
    }
    for ((position, band_then_place), id) in position.iter().zip(places).zip(first as u32..) {
        let next = &mut next[usize::from(*band_then_place) % MOST_BANDS];
        let place = *next as usize;
        *next += 1;
        *band_then_place = place as u16;
        prefetch(words, (place + 6) * (D + 1));
        let row = &words[place * (D + 1)..][..=D];
        for axis in 0..D {
            row[axis].store(position[axis].to_bits(), Relaxed);
        }
        row[D].store(id, Relaxed);
    }
}
