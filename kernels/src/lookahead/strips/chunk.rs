//! The first step: group one chunk of the input by strip, within one core's cache.

use std::{
    ops::Range,
    sync::atomic::{AtomicI32, Ordering::Relaxed},
};

use glam::Vec2;
use swarmbench_engine::{prefetch, vectorised};

use super::layout::{CLASSES, Layout, MOST_STRIPS};
use crate::spatial::slot_sort::{counts_to_starts, resize_exactly, take_place};

/// The vehicles in a chunk.
pub(super) const CHUNK: usize = 1 << 14;
const _: () = assert!(CHUNK <= 1 << u16::BITS, "a row of a chunk is kept in 16 bits");

/// The counters of a chunk's classes. A power of two, so that an index needs no check.
const COUNTERS: usize = (CLASSES * MOST_STRIPS + 2).next_power_of_two();

/// How far ahead of a write its class is prefetched, in vehicles: a cache line and a quarter.
const WRITES_AHEAD: usize = 4;

/// A vehicle on its way to its strip.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(super) struct Vehicle {
    /// Its position and its heading, which move as one vector.
    pub(super) pose: [Vec2; 2],
    /// Its row in the chunk.
    pub(super) row: u16,
    pub(super) bucket: u16,
}

/// Some consecutive vehicles of the input, by class.
#[derive(Debug, Default)]
pub(super) struct Chunk {
    pub(super) vehicles: Vec<Vehicle>,
    /// A blocker for each of `vehicles`.
    pub(super) answers: Vec<AtomicI32>,
    /// Where each class starts. The first and the last class are empty.
    starts: Vec<u32>,
}

impl Chunk {
    /// Takes these vehicles, unless one of them concerns more than two strips, and says whether it did.
    /// It writes to `places` where each went.
    pub(super) fn fill(
        &mut self,
        position: &[Vec2],
        heading: &[Vec2],
        layout: Layout,
        places: &mut [i32],
    ) -> bool {
        let is_regular = vectorised(
            #[inline(always)]
            || classify(position, heading, layout, places),
        );
        if is_regular {
            resize_exactly(&mut self.vehicles, position.len());
            resize_exactly(&mut self.answers, position.len());
            self.starts.clear();
            self.starts.resize(CLASSES * layout.strips.cells() + 3, 0);
            group(position, heading, places, &mut self.starts[1..], &mut self.vehicles);
        }
        is_regular
    }

    /// The vehicles that `strip` needs: its own, and those of its neighbours that its probes can meet.
    #[inline(always)]
    pub(super) fn needed(&self, strip: usize) -> Range<usize> {
        self.starts[CLASSES * strip] as usize..self.starts[CLASSES * (strip + 1) + 2] as usize
    }

    /// The vehicles whose probes lie in `strip`.
    #[inline(always)]
    pub(super) fn own(&self, strip: usize) -> Range<usize> {
        self.starts[CLASSES * strip + 1] as usize..self.starts[CLASSES * (strip + 1) + 1] as usize
    }

    /// Replaces each of the `places` that [`Self::fill`] wrote with the answer there.
    pub(super) fn ungroup(&self, places: &mut [i32]) {
        let answers = &self.answers[..];
        (0..answers.len()).step_by(16).for_each(|index| prefetch(answers, index));
        for place in places {
            *place = answers[*place as u32 as usize].load(Relaxed);
        }
    }
}

/// Gives each vehicle a key: its bucket above its class. A vehicle belongs to the strip of its probe, and
/// is needed in each strip from which a probe could meet it.
#[inline(always)]
fn classify(position: &[Vec2], heading: &[Vec2], layout: Layout, keys: &mut [i32]) -> bool {
    let Layout { rule, reach, strips, buckets } = layout;
    let mut widest = 0;
    for ((key, &position), &heading) in keys.iter_mut().zip(position).zip(heading) {
        let own = strips.cell(rule.probe(position, heading).y);
        let first = own.min(strips.cell(position.y - reach));
        let last = own.max(strips.cell(position.y + reach));
        widest = widest.max(last - first);
        // The middle class of strip 0 is 2, and an end that lies in another strip moves it by one.
        *key = buckets.cell(position.x) << 16 | (2 + first + own + last);
    }
    widest <= 1
}

/// A counting sort by class. It replaces each key with a place, and leaves in `ends` where each class ends.
#[inline(never)]
fn group(position: &[Vec2], heading: &[Vec2], keys: &mut [i32], ends: &mut [u32], vehicles: &mut [Vehicle]) {
    let mut next = [0_u32; COUNTERS];
    keys.iter().for_each(|&key| next[key as usize % COUNTERS] += 1);
    counts_to_starts(&mut next[..ends.len()], 0);
    next[..ends.len()].iter().for_each(|&start| prefetch(vehicles, start as usize));
    for (row, ((key, &position), &heading)) in keys.iter_mut().zip(position).zip(heading).enumerate() {
        let place = take_place(&mut next[*key as usize % COUNTERS]);
        prefetch(vehicles, place + WRITES_AHEAD);
        vehicles[place] = Vehicle { pose: [position, heading], row: row as u16, bucket: (*key >> 16) as u16 };
        *key = place as i32;
    }
    ends.copy_from_slice(&next[..ends.len()]);
}
