//! The first step of a counting sort by slot: group the points by band, a range of slots.
//!
//! One pass over millions of slots would miss the cache at every write. So each chunk of the input
//! is grouped within a region of its own, and a [`Sorter`](super::Sorter) later collects one band's
//! piece of every chunk. Both steps are stable, so the order is the same at any thread count.

use std::ops::Range;

use glam::Vec2;
use rayon::prelude::*;
use swarmbench_engine::{job, prefetch, vectorised};

use super::{
    counting::{counts_to_starts, resize_exactly, take_place},
    slots::Slots,
};
use crate::spatial::point::Point;

/// A chunk's region is 384 KiB, which leaves room in L2 for the input that is read twice. At a
/// million points, half as many were 10% slower, and twice as many gained only on an idle host.
const CHUNK: usize = 1 << 15;
const _: () = assert!(CHUNK <= 1 << u16::BITS, "a place in a chunk is kept in 16 bits");

/// The slots of a band, unless that would make more than [`MOST_BANDS`]: its sort stays near L1.
/// Larger and smaller bands each gained under 5%, or lost.
const BAND_SLOTS: usize = 1 << 11;

/// With more bands, a piece is too short to pay for the cache misses at its start.
const MOST_BANDS: usize = 1 << 9;

/// How far ahead of a write its piece is prefetched, in points: a cache line and a half.
const WRITES_AHEAD: usize = 8;

/// Points grouped by chunk, and within a chunk by band.
#[derive(Debug, Default)]
pub(crate) struct Bands {
    pub(crate) points: Vec<Point>,
    /// Where in its chunk each point went, in the order of the input. Until the point has
    /// moved, it holds the point's band.
    places: Vec<u16>,
    /// For each chunk, where in it each band's piece starts.
    starts: Vec<[u32; MOST_BANDS + 1]>,
    band_slots: usize,
    count: usize,
}

impl Bands {
    /// Takes `count` points, of which `points` gives any range.
    pub(crate) fn fill<I: Iterator<Item = Point>>(
        &mut self,
        count: usize,
        points: impl Fn(Range<usize>) -> I + Sync,
        slots: Slots<impl Fn(Vec2) -> u32 + Copy + Sync>,
    ) {
        self.count = (slots.count / BAND_SLOTS).clamp(1, MOST_BANDS);
        self.band_slots = slots.count / self.count;
        resize_exactly(&mut self.points, count);
        resize_exactly(&mut self.places, count);
        self.starts.resize(count.div_ceil(CHUNK), [0; MOST_BANDS + 1]);
        let shift = self.band_slots.ilog2();
        let bands = self.count;
        let chunks = (self.points.par_chunks_mut(CHUNK), self.places.par_chunks_mut(CHUNK), &mut self.starts);
        let job_chunks = if slots.is_parallel { 1 } else { usize::MAX };
        let jobs = chunks.into_par_iter().with_min_len(job_chunks).with_max_len(job_chunks);
        jobs.enumerate().for_each(|(chunk, (region, places, starts))| {
            let range = chunk * CHUNK..chunk * CHUNK + region.len();
            job(|| {
                vectorised(
                    #[inline(always)]
                    || {
                        find_bands(points(range.clone()), slots.of, shift, places);
                        group(points(range), places, &mut starts[..=bands], region);
                    },
                );
            });
        });
    }

    pub(crate) fn count(&self) -> usize {
        self.count
    }

    /// The slots in each band, a power of two.
    pub(crate) fn band_slots(&self) -> usize {
        self.band_slots
    }

    /// The number of points in the bands before `band`.
    pub(super) fn start(&self, band: usize) -> usize {
        self.starts.iter().map(|starts| starts[band] as usize).sum()
    }

    /// The number of points in `band`.
    pub(crate) fn band_length(&self, band: usize) -> usize {
        self.start(band + 1) - self.start(band)
    }

    /// Where the points of `band` lie in `points`, in the order of their ids.
    #[inline(always)]
    pub(crate) fn pieces(&self, band: usize) -> impl Iterator<Item = Range<usize>> {
        (0..)
            .step_by(CHUNK)
            .zip(&self.starts)
            .map(move |(first, starts)| first + starts[band] as usize..first + starts[band + 1] as usize)
    }

    /// Undoes the grouping: given a value for each of `points`, lists them by id.
    pub(crate) fn ungroup<T: Sync, U: Send>(
        &self,
        values: &[T],
        read: impl Fn(&T) -> U + Sync,
        by_id: &mut [U],
    ) {
        let chunks = (by_id.par_chunks_mut(CHUNK), values.par_chunks(CHUNK), self.places.par_chunks(CHUNK));
        chunks.into_par_iter().for_each(|(by_id, values, places)| {
            job(|| {
                (0..values.len()).step_by(64 / size_of::<T>()).for_each(|index| prefetch(values, index));
                for (value, &place) in by_id.iter_mut().zip(places) {
                    *value = read(&values[usize::from(place)]);
                }
            });
        });
    }
}

#[inline(always)]
fn find_bands(
    points: impl Iterator<Item = Point>,
    slot_of: impl Fn(Vec2) -> u32,
    shift: u32,
    places: &mut [u16],
) {
    for (band, point) in places.iter_mut().zip(points) {
        *band = (slot_of(point.position) >> shift) as u16;
    }
}

/// It scatters the points themselves. Scattering indices and then fetching the points, as a
/// [`Sorter`](super::Sorter) does within L1, was 8 to 18% slower here.
#[inline(always)]
fn group(points: impl Iterator<Item = Point>, places: &mut [u16], starts: &mut [u32], region: &mut [Point]) {
    let mut next = [0; MOST_BANDS + 1];
    places.iter().for_each(|&band| next[usize::from(band) % MOST_BANDS] += 1);
    counts_to_starts(&mut next[..starts.len()], 0);
    starts.copy_from_slice(&next[..starts.len()]);
    for &start in &*starts {
        prefetch(region, start as usize);
        prefetch(region, start as usize + WRITES_AHEAD / 2);
    }
    for (point, band_then_place) in points.zip(places) {
        let place = take_place(&mut next[usize::from(*band_then_place) % MOST_BANDS]);
        prefetch(region, place + WRITES_AHEAD);
        region[place] = point;
        *band_then_place = place as u16;
    }
}
