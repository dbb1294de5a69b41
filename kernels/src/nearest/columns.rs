//! Scan every target that is left, in vectors. No spread of targets makes it slower.

use glam::Vec2;

use crate::spatial::point::{Point, Rank};

/// A scan keeps only the least distance of each chunk, and reads the best chunk again to find which
/// target has it. Longer chunks make that second reading dearer, and shorter ones the first.
const CHUNK: usize = 128;

/// The columns are padded to a multiple of this, so that an unrolled vector loop has no scalar tail.
const PADDING: usize = 32;

/// Closing the gaps costs about as much as so many turns of scans.
const COMPACTION_TURNS: usize = 4;

/// Targets in the order of their ids. One that is gone has NaN for its `x`, whose distance beats nothing.
#[derive(Debug, Default)]
pub(super) struct Columns {
    x: Vec<f32>,
    y: Vec<f32>,
    ids: Vec<u32>,
    live: usize,
    /// The gaps that scans have read since they were last closed.
    gaps_read: usize,
}

impl Columns {
    /// Replaces the targets with `targets`, each with its index as its id.
    #[inline(always)]
    pub(super) fn fill(&mut self, targets: &[Vec2]) {
        self.reset(targets.len());
        self.x.extend(targets.iter().map(|target| target.x));
        self.y.extend(targets.iter().map(|target| target.y));
        self.live = targets.len();
        self.pad();
    }

    /// Replaces the targets with those that are `left`, in any order, of so many `targets`.
    pub(super) fn fill_with_left(&mut self, targets: usize, left: impl Iterator<Item = Point>) {
        self.reset(targets);
        self.x.resize(targets, f32::NAN);
        self.y.resize(targets, 0.0);
        for Point { position, id } in left {
            self.x[id as usize] = position.x;
            self.y[id as usize] = position.y;
            self.live += 1;
        }
        self.pad();
    }

    /// The number of targets that are left.
    pub(super) fn live(&self) -> usize {
        self.live
    }

    /// The target in `row`, which after [`Self::compact`] is any below [`Self::live`].
    #[inline(always)]
    pub(super) fn point(&self, row: usize) -> Point {
        Point { position: Vec2::new(self.x[row], self.y[row]), id: self.ids[row] }
    }

    /// The nearest target that is left. Ties go to the lowest id.
    #[inline(always)]
    pub(super) fn nearest(&mut self, seeker: Vec2) -> Option<Point> {
        if self.live == 0 {
            return None;
        }
        self.gaps_read += self.x.len() - self.live.next_multiple_of(PADDING);
        if self.gaps_read > COMPACTION_TURNS * self.x.len() {
            self.compact();
        }
        // Squared distances sort as their bits do, and the compiler vectorises the least of integers.
        let distance = |(&x, &y): (&f32, &f32)| Vec2::new(x, y).distance_squared(seeker).to_bits();
        let mut best = Rank::LAST;
        for (chunk, (x, y)) in (0..).zip(self.x.chunks(CHUNK).zip(self.y.chunks(CHUNK))) {
            let mut least = u32::MAX;
            for target in x.iter().zip(y) {
                least = least.min(distance(target));
            }
            best = best.min(Rank::new(f32::from_bits(least), chunk));
        }
        let start = best.id()? as usize * CHUNK;
        let rows = start..self.x.len().min(start + CHUNK);
        let least = best.distance_squared().to_bits();
        let mut first = u32::MAX;
        for (offset, target) in self.x[rows.clone()].iter().zip(&self.y[rows]).enumerate() {
            first = first.min(if distance(target) == least { offset as u32 } else { u32::MAX });
        }
        Some(self.point(start + first as usize))
    }

    /// Removes every target with `dx² + dy² ≤ radius²` from `centre`.
    #[inline(always)]
    pub(super) fn remove_within(&mut self, centre: Vec2, radius: f32) {
        let mut removed = 0;
        for (x, &y) in self.x.iter_mut().zip(&self.y) {
            let is_within = Vec2::new(*x, y).distance_squared(centre) <= radius * radius;
            // All bits set is a NaN. An OR is a plain store, where a choice would be a slow masked one.
            *x = f32::from_bits(x.to_bits() | u32::from(is_within).wrapping_neg());
            removed += u32::from(is_within);
        }
        self.live -= removed as usize;
    }

    /// Removes the target `id`, which must be left.
    pub(super) fn remove(&mut self, id: u32) {
        let row = self.ids.binary_search(&id).expect("the target is left");
        self.x[row] = f32::NAN;
        self.live -= 1;
    }

    /// Closes the gaps of the targets that are gone.
    pub(super) fn compact(&mut self) {
        let rows = self.ids.len();
        let x = &mut self.x[..rows];
        let y = &mut self.y[..rows];
        let ids = &mut self.ids[..];
        let mut kept = 0;
        for row in 0..rows {
            let is_left = !x[row].is_nan();
            x[kept] = x[row];
            y[kept] = y[row];
            ids[kept] = ids[row];
            kept += usize::from(is_left);
        }
        self.x.truncate(kept);
        self.y.truncate(kept);
        self.ids.truncate(kept);
        self.pad();
    }

    #[inline(always)]
    fn pad(&mut self) {
        let rows = self.x.len().next_multiple_of(PADDING);
        self.x.resize(rows, f32::NAN);
        self.y.resize(rows, 0.0);
        self.gaps_read = 0;
    }

    #[inline(always)]
    fn reset(&mut self, targets: usize) {
        for column in [&mut self.x, &mut self.y] {
            column.clear();
            column.reserve_exact(targets + PADDING);
        }
        self.ids.clear();
        self.ids.extend(0..targets as u32);
        self.live = 0;
    }
}
