//! A stable counting sort of points by the slot of their position, which stays in cache at any size.

mod bands;
mod counting;
mod sorter;

use std::ops::Range;

use arrayvec::ArrayVec;
pub(crate) use bands::Bands;
use bands::MOST_BANDS;
pub(crate) use counting::{resize_exactly, room};
use glam::Vec2;
use rayon::prelude::*;
pub(crate) use sorter::{Sorted, Sorter};
use swarmbench_engine::vectorised;

use crate::{point::Point, workers::Workers};

/// A fuller band is a pile, for which only the thread that meets it makes room.
const MOST_RESERVED: usize = 1 << 15;

/// How positions are put in slots, and by which threads.
#[derive(Clone, Copy)]
pub(crate) struct Slots<F> {
    /// A power of two, above every slot that `of` gives.
    count: usize,
    of: F,
    /// The fewest chunks or bands in a rayon job.
    job: usize,
}

impl<F: Fn(Vec2) -> u32 + Copy + Sync> Slots<F> {
    pub(crate) fn in_parallel(count: usize, of: F) -> Self {
        Self { count: count.next_power_of_two(), of, job: 1 }
    }

    pub(crate) fn on_this_thread(count: usize, of: F) -> Self {
        Self { job: usize::MAX, ..Self::in_parallel(count, of) }
    }
}

/// The sort's working memory: 14 bytes a point.
#[derive(Debug, Default)]
pub(crate) struct SlotSort {
    bands: Bands,
    sorters: Workers<Sorter>,
}

/// Nothing in it outlasts a sort, so a copy starts empty.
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
        mut sorted: &mut [Point],
        first: u32,
        starts: &mut Vec<u32>,
    ) {
        resize_exactly(starts, slots.count + 1);
        starts[0] = first;
        let (bands, sorters, mut next) = (&self.bands, self.sorters.for_this_pool(), first);
        // On the stack, so that a rebuild allocates nothing.
        let mut regions: ArrayVec<_, MOST_BANDS> = (0..bands.count())
            .map(|band| {
                let length: usize = bands.pieces(band).map(|piece| piece.len()).sum();
                next += length as u32;
                (
                    band,
                    next - length as u32,
                    sorted.split_off_mut(..length).expect("there is room for each point"),
                )
            })
            .collect();
        // Any thread may get the fullest band, and should not allocate on the day that it first does.
        if slots.job == 1 {
            let fullest = regions.iter().map(|(_, _, region)| region.len()).max().unwrap_or(0);
            sorters.iter_mut().for_each(|sorter| sorter.reserve(fullest.min(MOST_RESERVED)));
        }
        let jobs = regions.par_iter_mut().zip(starts[1..].par_chunks_mut(bands.band_slots()));
        jobs.with_min_len(slots.job).with_max_len(slots.job).for_each(
            |(&mut (band, first, ref mut region), ends)| {
                sorters.with(|sorter, _| {
                    vectorised(
                        #[inline(always)]
                        || {
                            let sorted = sorter.sort(bands, band, slots.of, ends);
                            region
                                .iter_mut()
                                .zip(sorted.in_order())
                                .for_each(|(place, point)| *place = point);
                            ends.iter_mut().for_each(|end| *end += first);
                        },
                    );
                });
            },
        );
    }
}
