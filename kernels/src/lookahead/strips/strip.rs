//! The second step: sort one strip along its length, answer its probes, and send the answers back.

use std::sync::atomic::Ordering::Relaxed;

use glam::Vec2;
use swarmbench_engine::{prefetch_far, vectorised};

use super::{
    chunk::{CHUNK, Chunk, Vehicle},
    columns::{Columns, LANES, PADDING},
    layout::Layout,
};
use crate::spatial::slot_sort::{Capacity, first_items};

/// Three vehicles are just under a cache line.
const VEHICLES_PER_LINE: usize = 3;

/// The cache lines of the next strip that are asked for with each group: half as many again as a group has.
const LINES_PER_GROUP: usize = 8;

/// One thread's working memory.
#[derive(Debug, Default)]
pub(super) struct Strip {
    /// The next free place of each bucket.
    next: Vec<u16>,
    /// Where each vehicle went in the sorted strip, in the order of the chunks.
    places: Vec<u16>,
    poses: Vec<[Vec2; 2]>,
    columns: Columns,
    answers: Vec<i32>,
}

impl Capacity for Strip {
    fn capacity(&self) -> usize {
        self.places.len()
    }

    fn reserve(&mut self, vehicles: usize) {
        first_items(&mut self.places, vehicles);
        first_items(&mut self.poses, vehicles);
        first_items(&mut self.answers, vehicles.next_multiple_of(LANES));
        self.columns.reserve(vehicles);
    }
}

/// The number of vehicles that `strip` needs.
pub(super) fn length(chunks: &[Chunk], strip: usize) -> usize {
    chunks.iter().map(|chunk| chunk.needed(strip).len()).sum()
}

impl Strip {
    /// Makes room for the buckets of `layout`.
    pub(super) fn start(&mut self, layout: Layout) {
        self.next.resize(layout.buckets.cells().next_multiple_of(4), 0);
    }

    /// Answers the probes of `strip`, unless one has too many neighbours, and says whether it did.
    pub(super) fn answer(&mut self, chunks: &[Chunk], layout: Layout, strip: usize) -> bool {
        let count = length(chunks, strip);
        if count > usize::from(u16::MAX) {
            return false;
        }
        self.reserve(count);
        let Self { next, places, poses, columns, answers } = self;
        let poses = &mut poses[..count];
        sort(chunks, strip, next, places, poses, &mut columns.ids[PADDING..][..count]);

        let next_strip = (strip + 1).min(layout.strips.cells() - 1);
        let mut pieces = chunks.iter().map(|chunk| &chunk.vehicles[chunk.needed(next_strip)]);
        let mut piece: &[Vehicle] = &[];
        let groups = answers[..count.next_multiple_of(LANES)].as_chunks_mut().0;
        let is_answered = vectorised(
            #[inline(always)]
            || {
                columns.fill(poses, layout);
                for (group, answers) in groups.iter_mut().enumerate() {
                    // The arithmetic needs no memory, so the next strip is loaded behind it.
                    if piece.is_empty() {
                        piece = pieces.next().unwrap_or(piece);
                    }
                    (0..LINES_PER_GROUP).for_each(|line| prefetch_far(piece, VEHICLES_PER_LINE * line));
                    piece = &piece[piece.len().min(VEHICLES_PER_LINE * LINES_PER_GROUP)..];

                    let Some(blockers) = columns.search(group * LANES, layout) else { return false };
                    *answers = blockers;
                }
                true
            },
        );
        send_back(chunks, strip, places, answers);
        is_answered
    }
}

/// A counting sort by bucket.
#[inline(never)]
fn sort(
    chunks: &[Chunk],
    strip: usize,
    next: &mut [u16],
    mut places: &mut [u16],
    poses: &mut [[Vec2; 2]],
    ids: &mut [i32],
) {
    next.fill(0);
    for chunk in chunks {
        // The answers are written once the strip is done.
        chunk.own(strip).step_by(16).for_each(|index| prefetch_far(&chunk.answers, index));
        chunk.vehicles[chunk.needed(strip)].iter().for_each(|vehicle| next[usize::from(vehicle.bucket)] += 1);
    }
    counts_to_starts(next);
    for (first, chunk) in (0..).step_by(CHUNK).zip(chunks) {
        let piece = &chunk.vehicles[chunk.needed(strip)];
        let places = places.split_off_mut(..piece.len()).expect("there is a place for each vehicle");
        scatter(piece, first, next, places, poses, ids);
    }
}

/// Turns each count into the sum of those before it, four to a multiplication. No sum may pass 16 bits.
fn counts_to_starts(counts: &mut [u16]) {
    const EACH: u64 = 0x0001_0001_0001_0001;
    let mut before = 0;
    for four in counts.as_chunks_mut::<4>().0 {
        let packed = four.iter().rev().fold(0, |packed, &count| packed << 16 | u64::from(count));
        let ends = packed.wrapping_mul(EACH);
        let starts = ends - packed + before;
        before += (ends >> 48) * EACH;
        *four = [0, 16, 32, 48].map(|shift| (starts >> shift) as u16);
    }
}

/// Moves the vehicles of a chunk whose first id is `first`. On its own, it keeps all its pointers in registers.
#[inline(never)]
fn scatter(
    piece: &[Vehicle],
    first: usize,
    next: &mut [u16],
    places: &mut [u16],
    poses: &mut [[Vec2; 2]],
    ids: &mut [i32],
) {
    let ids = &mut ids[..poses.len()];
    for (vehicle, kept) in piece.iter().zip(places) {
        let next = &mut next[usize::from(vehicle.bucket)];
        *kept = *next;
        let place = usize::from(*next);
        *next += 1;
        poses[place] = vehicle.pose;
        ids[place] = first as i32 + i32::from(vehicle.row);
    }
}

/// A probe lies in one strip, so each answer is written once and the order of the strips cannot matter.
#[inline(never)]
fn send_back(chunks: &[Chunk], strip: usize, mut places: &[u16], answers: &[i32]) {
    for chunk in chunks {
        let needed = chunk.needed(strip);
        let own = chunk.own(strip);
        for (answer, &place) in chunk.answers[own.clone()].iter().zip(&places[own.start - needed.start..]) {
            answer.store(answers[place as usize], Relaxed);
        }
        places = &places[needed.len()..];
    }
}
