//! A stable counting sort of points by the slot of their position, which stays in cache at any size.

mod bands;
mod counting;
mod scratch;
mod slots;
mod sorter;

use std::ops::Range;

pub(crate) use bands::Bands;
pub(crate) use counting::{counts_to_starts, first_items, resize_exactly, take_place};
use glam::Vec2;
pub(crate) use scratch::{BandScratch, Capacity};
pub(crate) use slots::Slots;
pub(crate) use sorter::{Sorted, Sorter};
use swarmbench_engine::{job, vectorised};

use crate::spatial::point::Point;

/// The sort's working memory: 14 bytes a point, and 30 for each point of the bands being sorted.
#[derive(Debug, Default)]
pub(crate) struct SlotSort {
    bands: Bands,
    sorters: BandScratch<Sorter>,
}

/// Nothing in the memory outlasts a sort, so a copy starts empty.
impl Clone for SlotSort {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl SlotSort {
    /// Takes `count` points, of which `points` gives any range.
    pub(crate) fn fill<I: Iterator<Item = Point>>(
        &mut self,
        count: usize,
        points: impl Fn(Range<usize>) -> I + Sync,
        slots: Slots<impl Fn(Vec2) -> u32 + Copy + Sync>,
    ) {
        self.bands.fill(count, points, slots);
    }

    /// Writes those points to `sorted` by slot. `starts` gets where each slot starts, counted from
    /// `first`, and then where the last one ends.
    pub(crate) fn drain(
        &mut self,
        slots: Slots<impl Fn(Vec2) -> u32 + Copy + Sync>,
        sorted: &mut [Point],
        first: u32,
        starts: &mut Vec<u32>,
    ) {
        resize_exactly(starts, slots.count + 1);
        starts[0] = first;
        let Self { bands, sorters } = self;
        let points = bands.points.len();
        sorters.prepare(
            points,
            bands.count(),
            if slots.is_parallel { rayon::current_num_threads() } else { 1 },
        );
        if slots.is_parallel {
            sorters.reserve((0..bands.count()).map(|band| bands.band_length(band)));
        }
        Drain { bands, sorters, slots }.sort(
            0..bands.count(),
            first,
            &mut sorted[..points],
            &mut starts[1..],
        );
    }
}

/// What the jobs of [`SlotSort::drain`] share.
struct Drain<'a, F> {
    bands: &'a Bands,
    sorters: &'a BandScratch<Sorter>,
    slots: Slots<F>,
}

impl<F: Fn(Vec2) -> u32 + Copy + Sync> Drain<'_, F> {
    /// Sorts a `range` of bands into `sorted`, whose first place is `first`. `ends` has a place for each
    /// of their slots.
    fn sort(&self, range: Range<usize>, first: u32, sorted: &mut [Point], ends: &mut [u32]) {
        if range.len() == 1 {
            return self.sort_band(range.start, first, sorted, ends);
        }
        let middle = range.start.midpoint(range.end);
        let low_points = self.bands.start(middle) - self.bands.start(range.start);
        let (low_sorted, high_sorted) = sorted.split_at_mut(low_points);
        let (low_ends, high_ends) = ends.split_at_mut((middle - range.start) * self.bands.band_slots());
        let mut low = || self.sort(range.start..middle, first, low_sorted, low_ends);
        let mut high = || self.sort(middle..range.end, first + low_points as u32, high_sorted, high_ends);
        if self.slots.is_parallel {
            rayon::join(low, high);
        } else {
            low();
            high();
        }
    }

    fn sort_band(&self, band: usize, first: u32, sorted: &mut [Point], ends: &mut [u32]) {
        self.sorters.with(band, |sorter| {
            job(|| {
                vectorised(
                    #[inline(always)]
                    || {
                        let band = sorter.sort(self.bands, band, self.slots.of, ends);
                        sorted.iter_mut().zip(band.in_order()).for_each(|(place, point)| *place = point);
                        ends.iter_mut().for_each(|end| *end += first);
                    },
                );
            });
        });
    }
}
