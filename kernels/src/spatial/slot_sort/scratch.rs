//! Working memory for the threads that share some bands, which follows the points and not the threads.

use std::sync::{Mutex, PoisonError};

/// A fuller band is a pile, for which only the thread that meets it makes room.
const MOST_RESERVED: usize = 1 << 15;

/// What a thread needs to work on one band.
pub(crate) trait Capacity: Default {
    /// The points of the fullest band that it has room for.
    fn capacity(&self) -> usize;

    /// Makes room for a band of so many `points`.
    fn reserve(&mut self, points: usize);
}

/// Two cache lines, because processors prefetch lines in pairs.
#[derive(Debug, Default)]
#[repr(align(128))]
struct Padded<T>(Mutex<T>);

/// A `T` for each thread, or for each band if those are fewer. No two threads ever want the same one.
///
/// Bands are uneven, so threads take them one by one. Fixed shares of bands made a sort on two threads
/// 10 to 15% slower.
#[derive(Debug, Default)]
pub(crate) struct BandScratch<T> {
    values: Vec<Padded<T>>,
    bands: usize,
    most_points: usize,
}

impl<T: Capacity> BandScratch<T> {
    /// Prepares for so many `points` in `bands`, which so many `threads` of the current pool will take.
    pub(crate) fn prepare(&mut self, points: usize, bands: usize, threads: usize) {
        self.bands = bands;
        self.most_points = self.most_points.max(points);
        // Another thread may meet a pile in each pass, and all would end up with room for it.
        let total: usize = self.iter_mut().map(|value| value.capacity()).sum();
        let largest = self.iter_mut().map(|value| value.capacity()).max().unwrap_or(0);
        if total - largest > 2 * self.most_points {
            self.values.clear();
        }
        self.values.resize_with(self.len().max(bands.min(threads)), Padded::default);
    }

    /// Gives each thread room for the fullest of the bands, which have these `lengths`. Any thread may get
    /// it, and should not allocate on the day that it first does.
    pub(crate) fn reserve(&mut self, lengths: impl Iterator<Item = usize>) {
        if self.len() > 1 {
            let points = lengths.max().unwrap_or(0).min(MOST_RESERVED).min(self.most_points / self.len());
            self.iter_mut().for_each(|value| value.reserve(points));
        }
    }

    fn len(&self) -> usize {
        self.values.len()
    }

    /// Runs `work`, which must not call into rayon, with the memory for `band`.
    #[inline(always)]
    pub(crate) fn with<R>(&self, band: usize, work: impl FnOnce(&mut T) -> R) -> R {
        let thread = || rayon::current_thread_index().unwrap_or(0) % self.len();
        let value = &self.values[if self.bands <= self.len() { band } else { thread() }];
        work(&mut value.0.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.values.iter_mut().map(|value| value.0.get_mut().unwrap_or_else(PoisonError::into_inner))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Capacity for usize {
        fn capacity(&self) -> usize {
            *self
        }

        fn reserve(&mut self, points: usize) {
            *self = points.max(*self);
        }
    }

    #[test]
    fn threads_beyond_the_bands_get_no_memory() {
        let mut scratch = BandScratch::<usize>::default();
        scratch.prepare(1000, 4, 1024);
        (0..4).for_each(|band| scratch.with(band, |capacity| *capacity += 250));
        scratch.prepare(1000, 4, 1024);
        assert!(scratch.iter_mut().map(|capacity| *capacity).eq([250; 4]));
    }

    #[test]
    fn every_thread_has_room_for_the_fullest_band_before_it_meets_it() {
        let mut scratch = BandScratch::<usize>::default();
        scratch.prepare(1000, 5, 2);
        scratch.reserve([100, 400, 200, 100, 200].into_iter());
        assert!(scratch.iter_mut().map(|capacity| *capacity).eq([400; 2]));
    }

    #[test]
    fn room_for_a_pile_is_not_kept_in_every_thread() {
        let mut scratch = BandScratch::<usize>::default();
        for pass in 0..64 {
            scratch.prepare(1000, 64, 64);
            scratch.with(pass, |capacity| *capacity = 1000);
            assert!(scratch.iter_mut().map(|capacity| *capacity).sum::<usize>() <= 4000);
        }
    }
}
