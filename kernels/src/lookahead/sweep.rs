//! One thread's walk along the bands of the grid.

use std::{
    array,
    ops::Range,
    sync::atomic::{AtomicI32, Ordering::Relaxed},
};

use swarmbench_engine::prefetch;

use super::{
    crowds::Deferred,
    lanes::{LANES, Lanes},
};
use crate::spatial::{
    point::Point,
    slot_sort::{Bands, Capacity, Sorted, Sorter, first_items},
    wrapped_grid::WrappedGrid,
};

/// With more candidates than this, a group is answered sooner from a tree.
const MOST_CANDIDATES: usize = 1500;

/// What the threads of one pass share.
pub(super) struct Pass<'a> {
    pub(super) vehicles: &'a Bands,
    pub(super) probes: &'a Bands,
    pub(super) grid: WrappedGrid,
    pub(super) radius: f32,
    /// A blocker for each of `probes.points`.
    pub(super) answers: &'a [AtomicI32],
}

/// One thread's working memory.
#[derive(Debug, Default)]
pub(super) struct Sweep {
    window: Window,
    sorter: Sorter,
    ends: Vec<u32>,
    answers: Vec<u32>,
    pub(super) deferred: Deferred,
}

/// The vehicles of one band and the next, by slot. A band is longer than the grid's pitch, so
/// these are all that the first band's probes can meet.
#[derive(Debug, Default)]
struct Window {
    band: Option<usize>,
    vehicles: Vec<Point>,
    starts: Vec<u32>,
}

impl Capacity for Sweep {
    fn capacity(&self) -> usize {
        self.sorter.capacity()
    }

    fn reserve(&mut self, points: usize) {
        self.sorter.reserve(points);
        let room = self.sorter.capacity();
        self.answers.reserve_exact(room.saturating_sub(self.answers.len()));
        self.window.vehicles.clear();
        self.window.vehicles.reserve_exact(2 * room);
    }
}

impl Sweep {
    /// Forgets the vehicles of the pass before, and makes room for bands of so many `slots`.
    pub(super) fn start(&mut self, slots: usize) {
        self.window.band = None;
        self.window.starts.resize(2 * slots + 1, 0);
        self.ends.resize(slots, 0);
    }

    /// Answers the probes of `band`, or defers them.
    #[inline(always)]
    pub(super) fn answer(&mut self, pass: &Pass<'_>, band: usize) {
        let grid = pass.grid;
        let window = &mut self.window;
        window.move_to(pass, band, &mut self.sorter);
        let Sorted { points: probes, slots, order } =
            self.sorter.sort(pass.probes, band, move |probe| grid.corner_slot(probe), &mut self.ends);
        let answers = first_items(&mut self.answers, probes.len());
        let bands = pass.probes.count();
        let mut next_vehicles = Prefetcher::of(pass.vehicles.pieces((band + 2) % bands));
        let mut next_probes = Prefetcher::of(pass.probes.pieces((band + 1) % bands));
        let mut own_answers = Prefetcher::of(pass.probes.pieces(band));

        let (groups, rest) = order.as_chunks::<LANES>();
        // Spare lanes repeat the last probe, and so write its answer again.
        let padded = rest.last().map(|last| array::from_fn(|lane| *rest.get(lane).unwrap_or(last)));
        for indices in groups.iter().chain(&padded) {
            let first = slots[indices[0] as usize] as usize;
            let last = slots[indices[LANES - 1] as usize] as usize;
            let runs =
                [window.run(first, last + 1), window.run(first + grid.pitch(), last + 1 + grid.pitch())];
            let mut group = [Point::default(); LANES];
            for (probe, &index) in group.iter_mut().zip(indices) {
                *probe = probes[index as usize];
            }
            if runs[0].len() + runs[1].len() > MOST_CANDIDATES {
                self.deferred.add(group, runs);
                continue;
            }
            // The arithmetic below needs no memory, so the next band is loaded behind it.
            next_vehicles.prefetch(&pass.vehicles.points);
            next_probes.prefetch(&pass.probes.points);
            own_answers.prefetch(pass.answers);
            let mut lanes = Lanes::new(&group, pass.radius);
            for run in runs {
                for &candidate in &window.vehicles[run] {
                    lanes.consider(candidate);
                }
            }
            for (&index, blocker) in indices.iter().zip(lanes.blocker) {
                answers[index as usize] = blocker;
            }
        }
        self.deferred.keep_candidates(&window.vehicles);

        let mut answers = &*answers;
        for piece in pass.probes.pieces(band) {
            let own = answers.split_off(..piece.len()).expect("the pieces add up to the band");
            pass.answers[piece]
                .iter()
                .zip(own)
                .for_each(|(answer, &blocker)| answer.store(blocker as i32, Relaxed));
        }
    }
}

impl Window {
    #[inline(always)]
    fn move_to(&mut self, pass: &Pass<'_>, band: usize, sorter: &mut Sorter) {
        let grid = pass.grid;
        let slots = pass.vehicles.band_slots();
        let kept = self.band.replace(band).is_some_and(|before| before + 1 == band);
        if kept {
            let (first, second) = self.starts[1..].split_at_mut(slots);
            let gone = first[slots - 1];
            first.iter_mut().zip(second).for_each(|(start, later)| *start = *later - gone);
            self.vehicles.drain(..gone as usize);
        } else {
            self.vehicles.clear();
        }
        for half in usize::from(kept)..2 {
            let ends = &mut self.starts[1 + half * slots..][..slots];
            let before = self.vehicles.len() as u32;
            let band = (band + half) % pass.vehicles.count();
            let sorted = sorter.sort(pass.vehicles, band, move |position| grid.slot(position), ends);
            self.vehicles.extend(sorted.in_order());
            ends.iter_mut().for_each(|end| *end += before);
        }
    }

    /// The vehicles of the slots from `first` to `last`.
    #[inline(always)]
    fn run(&self, first: usize, last: usize) -> Range<usize> {
        self.starts[first] as usize..self.starts[last + 1] as usize
    }
}

/// Prefetches a band's pieces, a group's worth at a time.
struct Prefetcher<I> {
    piece: Range<usize>,
    later: I,
}

impl<I: Iterator<Item = Range<usize>>> Prefetcher<I> {
    #[inline(always)]
    fn of(pieces: I) -> Self {
        Self { piece: 0..0, later: pieces }
    }

    #[inline(always)]
    fn prefetch<T>(&mut self, items: &[T]) {
        if self.piece.is_empty() {
            let Some(piece) = self.later.next() else { return };
            self.piece = piece;
        }
        // It fetches a little more than a group's worth, as the next band may be the longer.
        let per_line = 64 / size_of::<T>();
        for _ in 0..LANES / per_line + 1 {
            prefetch(items, self.piece.start);
            self.piece.start += per_line;
        }
    }
}
