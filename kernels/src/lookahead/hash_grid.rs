//! The plain grid of [`typical`](super::typical) and [`columns`](super::columns): a counting sort by cell.

use std::ops::Range;

use glam::{IVec2, Vec2};
use rayon::prelude::*;
use swarmbench_engine::{Split, job};

use crate::spatial::point::Rank;

/// The fewest vehicles worth a job: about 50 µs of queries.
pub(super) const SPLIT: Split = Split::at_least(1 << 11);

/// Of a quarter to two, this was the fastest on 100,000 vehicles, and as fast as any on a million.
const SLOTS_PER_VEHICLE: usize = 2;

/// The side of the smallest cell. It lets a radius of 0 tell vehicles apart.
const LEAST_SIDE: f32 = 1.0 / 1024.0;

/// Cells as wide as a probe's circle, hashed onto a table that follows the number of vehicles, so that
/// the world's extent costs no memory. The hash keeps the cells of a row side by side.
#[derive(Debug, Default)]
pub(super) struct HashGrid {
    hash: CellHash,
    reach: f32,
    /// Where each slot starts among the sorted vehicles, and after them where the last one ends.
    starts: Vec<u32>,
    slots: Vec<u32>,
}

#[derive(Clone, Copy, Debug, Default)]
struct CellHash {
    cells_per_tile: f32,
    pitch: i32,
    mask: i32,
}

impl CellHash {
    #[inline]
    fn cell(self, position: Vec2) -> IVec2 {
        (position * self.cells_per_tile).as_ivec2()
    }

    #[inline]
    fn slot(self, cell: IVec2) -> usize {
        (cell.y.wrapping_mul(self.pitch).wrapping_add(cell.x) & self.mask) as usize
    }
}

impl HashGrid {
    /// Sorts the vehicles by slot, and calls `put` with the id and the sorted place of each.
    #[inline]
    pub(super) fn rebuild(&mut self, position: &[Vec2], radius: f32, mut put: impl FnMut(usize, usize)) {
        let slots = (SLOTS_PER_VEHICLE * position.len()).next_power_of_two().max(16);
        self.reach = Rank::limit(radius).reach();
        let hash = CellHash {
            cells_per_tile: (2.0 * self.reach).max(LEAST_SIDE).recip(),
            pitch: slots.isqrt() as i32 | 1,
            mask: (slots - 1) as i32,
        };
        self.hash = hash;
        self.slots.resize(position.len(), 0);
        let length = SPLIT.length(position.len());
        self.slots.par_chunks_mut(length).zip(position.par_chunks(length)).for_each(|(slots, position)| {
            job(|| {
                for (slot, &position) in slots.iter_mut().zip(position) {
                    *slot = hash.slot(hash.cell(position)) as u32;
                }
            });
        });

        self.starts.clear();
        self.starts.resize(slots + 1, 0);
        let starts = &mut self.starts[..];
        for &slot in &self.slots {
            starts[slot as usize] += 1;
        }
        let mut end = 0;
        for start in &mut *starts {
            end += *start;
            *start = end;
        }
        for (id, &slot) in self.slots.iter().enumerate() {
            starts[slot as usize] -= 1;
            put(id, starts[slot as usize] as usize);
        }
    }

    /// Calls `visit` with runs of sorted vehicles that hold all within the radius of `probe`.
    #[inline(always)]
    pub(super) fn for_each_run(&self, probe: Vec2, mut visit: impl FnMut(Range<usize>)) {
        let low = self.hash.cell(probe - self.reach);
        let high = self.hash.cell(probe + self.reach);
        let start = |slot: usize| self.starts[slot] as usize;
        for y in i64::from(low.y)..i64::from(high.y) + 1 {
            let first = self.hash.slot(low.with_y(y as i32));
            let last = self.hash.slot(high.with_y(y as i32));
            if first <= last {
                visit(start(first)..start(last + 1));
            } else {
                visit(start(first)..self.slots.len());
                visit(0..start(last + 1));
            }
        }
    }
}
