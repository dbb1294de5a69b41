//! A counting sort by slot in two steps, each of which writes within one core's cache.
//!
//! First each chunk of the input is grouped by band, a range of slots, in a region of its own. Then
//! each band collects its piece of every chunk and sorts it by slot. Chunks have a fixed size and
//! both steps are stable, so the order is the same at any thread count.

use std::ops::Range;

use glam::Vec2;
use rayon::prelude::*;
use swarmbench_engine::{prefetch, vectorised};

use crate::point::{Point, counts_to_starts};

/// A chunk's region is 512 KiB, which leaves room in L2 for the input that is read twice.
const CHUNK: usize = 1 << 15;

/// The slots of a band, unless that would make more than [`MOST_BANDS`]: their counters fit in L1.
const BAND_SLOTS: usize = 1 << 12;

/// With more bands, a piece is too short to pay for the cache misses at its start.
const MOST_BANDS: usize = 1 << 8;

/// Slots are computed this many at a time, in a loop of their own that vectorises.
const BLOCK: usize = 64;

/// A point on its way to its slot.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(16))]
pub(crate) struct Entry {
    pub(crate) point: Point,
    pub(crate) slot: u32,
}

/// Points grouped by chunk, and within a chunk by band.
#[derive(Debug, Default)]
pub(crate) struct Bands {
    entries: Vec<Entry>,
    /// For each chunk, where in it each band's piece ends.
    ends: Vec<[u32; MOST_BANDS]>,
    band_slots: usize,
    count: usize,
}

impl Bands {
    /// Takes `points` points, of which `positions` gives any range, bound for `slots` slots.
    pub(crate) fn fill<I: Iterator<Item = Vec2>>(
        &mut self,
        points: usize,
        positions: impl Fn(Range<usize>) -> I + Sync,
        slots: usize,
        slot_of: impl Fn(Vec2) -> u32 + Copy + Sync,
    ) {
        self.count = (slots / BAND_SLOTS).clamp(1, MOST_BANDS);
        self.band_slots = slots / self.count;
        self.entries.reserve_exact(points.saturating_sub(self.entries.len()));
        self.entries.resize(points, Entry::default());
        self.ends.resize(points.div_ceil(CHUNK), [0; MOST_BANDS]);
        let shift = self.band_slots.ilog2();
        let chunks = self.entries.par_chunks_mut(CHUNK).zip(&mut self.ends).with_max_len(1);
        chunks.enumerate().for_each(|(chunk, (entries, ends))| {
            vectorised(
                #[inline(always)]
                || *ends = group(chunk * CHUNK, &positions, slot_of, shift, entries),
            );
        });
    }

    pub(crate) fn count(&self) -> usize {
        self.count
    }

    /// The slots in each band.
    pub(crate) fn band_slots(&self) -> usize {
        self.band_slots
    }

    /// The points in `band`.
    pub(crate) fn len(&self, band: usize) -> usize {
        (0..self.ends.len()).map(|chunk| self.piece(chunk, band).len()).sum()
    }

    /// Writes `band` to `sorted` in slot order, and to `ends` where each of its slots ends there.
    #[inline(always)]
    pub(crate) fn sort<T>(&self, band: usize, ends: &mut [u32], sorted: &mut [T], keep: impl Fn(Entry) -> T) {
        let ends = &mut ends[..self.band_slots];
        let mask = ends.len().checked_sub(1).expect("a band has slots");
        ends.fill(0);
        let mut seen = 0;
        for chunk in 0..self.ends.len() {
            let next = self.piece((chunk + 1).min(self.ends.len() - 1), band).start;
            for (index, entry) in self.entries[self.piece(chunk, band)].iter().enumerate() {
                prefetch(&self.entries, next + index);
                prefetch(sorted, seen);
                seen += 1;
                ends[entry.slot as usize & mask] += 1;
            }
        }
        counts_to_starts(ends, 0);
        for chunk in 0..self.ends.len() {
            for &entry in &self.entries[self.piece(chunk, band)] {
                let end = &mut ends[entry.slot as usize & mask];
                let place = *end;
                *end += 1;
                sorted[place as usize] = keep(entry);
            }
        }
    }

    #[inline(always)]
    fn piece(&self, chunk: usize, band: usize) -> Range<usize> {
        let ends = &self.ends[chunk];
        let start = band.checked_sub(1).map_or(0, |before| ends[before]);
        chunk * CHUNK + start as usize..chunk * CHUNK + ends[band] as usize
    }
}

/// Fills `entries` with the points from `first` on, grouped by band, and says where each band ends.
#[inline(always)]
fn group<I: Iterator<Item = Vec2>>(
    first: usize,
    positions: impl Fn(Range<usize>) -> I,
    slot_of: impl Fn(Vec2) -> u32,
    shift: u32,
    entries: &mut [Entry],
) -> [u32; MOST_BANDS] {
    let end = first + entries.len();
    let blocks = || (first..end).step_by(BLOCK).map(|start| start..end.min(start + BLOCK));
    let band_of = |slot: u32| (slot >> shift) as usize % MOST_BANDS;
    let (mut ends, mut slots) = ([0; MOST_BANDS], [0; BLOCK]);
    for block in blocks() {
        for (slot, position) in slots.iter_mut().zip(positions(block.clone())) {
            *slot = slot_of(position);
        }
        for (id, &slot) in block.zip(&slots) {
            // The writes below jump about, so their region is fetched now, in order.
            prefetch(entries, id - first);
            ends[band_of(slot)] += 1;
        }
    }
    counts_to_starts(&mut ends, 0);
    for block in blocks() {
        for (slot, position) in slots.iter_mut().zip(positions(block.clone())) {
            *slot = slot_of(position);
        }
        for ((id, position), &slot) in block.clone().zip(positions(block)).zip(&slots) {
            let place = ends[band_of(slot)];
            ends[band_of(slot)] += 1;
            entries[place as usize] = Entry { point: Point { position, id: id as u32 }, slot };
        }
    }
    ends
}
