//! One thread's walk along the bands of the grid.

use std::{
    array,
    ops::Range,
    sync::atomic::{AtomicI32, Ordering::Relaxed},
};

use swarmbench_engine::prefetch;

use super::{
    crowds::PutOff,
    lanes::{LANES, Lanes},
};
use crate::{
    neighbours::Helix,
    point::Point,
    slot_sort::{Bands, Sorted, Sorter, room},
};

/// With more candidates than this, a group is answered sooner from a tree.
const MOST_CANDIDATES: usize = 1500;

/// What the threads of one pass share.
pub(super) struct Pass<'a> {
    pub(super) vehicles: &'a Bands,
    pub(super) probes: &'a Bands,
    pub(super) helix: Helix,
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
    pub(super) put_off: PutOff,
}

/// The vehicles of one band and the next, by slot. A band is longer than the helix's pitch, so
/// these are all that the first band's probes can meet.
#[derive(Debug, Default)]
struct Window {
    band: Option<usize>,
    vehicles: Vec<Point>,
    starts: Vec<u32>,
}

impl Sweep {
    /// Forgets the vehicles of the pass before.
    pub(super) fn start(&mut self) {
        self.window.band = None;
    }

    /// Answers the probes of `band`, or puts them off.
    #[inline(always)]
    pub(super) fn answer(&mut self, pass: &Pass<'_>, band: usize) {
        let (helix, window) = (pass.helix, &mut self.window);
        window.move_to(pass, band, &mut self.sorter);
        let ends = room(&mut self.ends, pass.probes.band_slots());
        let Sorted { points: probes, slots, order } =
            self.sorter.sort(pass.probes, band, move |probe| helix.corner_slot(probe), ends);
        let answers = room(&mut self.answers, probes.len());
        let bands = pass.probes.count();
        let mut next_vehicles = Lines::of(pass.vehicles.pieces((band + 2) % bands));
        let mut next_probes = Lines::of(pass.probes.pieces((band + 1) % bands));
        let mut own_answers = Lines::of(pass.probes.pieces(band));

        let (groups, rest) = order.as_chunks::<LANES>();
        // Spare lanes repeat the last probe, and so write its answer again.
        let padded = rest.last().map(|last| array::from_fn(|lane| *rest.get(lane).unwrap_or(last)));
        for indices in groups.iter().chain(&padded) {
            let (first, last) =
                (slots[indices[0] as usize] as usize, slots[indices[LANES - 1] as usize] as usize);
            let runs =
                [window.run(first, last + 1), window.run(first + helix.pitch(), last + 1 + helix.pitch())];
            let mut group = [Point::default(); LANES];
            for (probe, &index) in group.iter_mut().zip(indices) {
                *probe = probes[index as usize];
            }
            if runs[0].len() + runs[1].len() > MOST_CANDIDATES {
                self.put_off.add(group, runs);
                continue;
            }
            // The arithmetic below needs no memory, so the next band is loaded behind it.
            next_vehicles.prefetch(&pass.vehicles.points);
            next_probes.prefetch(&pass.probes.points);
            own_answers.prefetch(pass.answers);
            let mut lanes = Lanes::new(&group, pass.radius);
            for run in runs {
                for &candidate in &window.vehicles[run] {
                    lanes.meet(candidate);
                }
            }
            for (&index, blocker) in indices.iter().zip(lanes.blocker) {
                answers[index as usize] = blocker;
            }
        }
        self.put_off.keep_candidates(&window.vehicles);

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
        let (helix, slots) = (pass.helix, pass.vehicles.band_slots());
        self.starts.resize(2 * slots + 1, 0);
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
            let (ends, before) = (&mut self.starts[1 + half * slots..][..slots], self.vehicles.len() as u32);
            let band = (band + half) % pass.vehicles.count();
            let sorted = sorter.sort(pass.vehicles, band, move |position| helix.slot(position), ends);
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
struct Lines<I> {
    piece: Range<usize>,
    later: I,
}

impl<I: Iterator<Item = Range<usize>>> Lines<I> {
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
        // A little more than a group's worth, as the next band may be the longer.
        let per_line = 64 / size_of::<T>();
        for _ in 0..LANES / per_line + 1 {
            prefetch(items, self.piece.start);
            self.piece.start += per_line;
        }
    }
}
