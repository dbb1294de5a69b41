//! Both scans by a summed table, of which one row is kept: what a window holds costs two reads at any radius.

use std::ops::Range;

use rayon::prelude::*;
use swarmbench_engine::{Grid, PerJob, Phase, Split, ones};
use swarmbench_kernels::scan::Layers;

use crate::hunters::{
    geometry::Cell,
    ground::Ground,
    target::{Kind, Target},
};

/// The chunks for about 50 µs of work in a job.
const SPLIT: Split = Split::at_least(1 << 16);

/// A count has the uncharted chunks in its low half, and the charted, polluted ones from this bit up.
/// The largest window has fewer than 2¹⁶ chunks.
const CLOUD_BIT: u32 = 16;

#[derive(Debug, Default)]
pub(super) struct Scan(PerJob<ScanJob>);

/// One job's memory.
#[derive(Debug, Default)]
struct ScanJob {
    /// For each column, the count of the rows within the radius.
    columns: Vec<u32>,
    /// The sums of `columns` up to each column, wrapping, with a radius to spare at either end.
    sums: Vec<u32>,
    is_on_frontier: Vec<bool>,
    /// The targets that are to be listed, or taken off the list.
    changes: Vec<(Cell, bool)>,
    found: usize,
}

impl Scan {
    pub(super) fn run(
        &mut self,
        ground: &mut Ground,
        layers: Layers<'_, Grid<bool>>,
        kind: Kind,
        rows: Range<usize>,
        phase: Phase,
    ) -> usize {
        let jobs = SPLIT.count(rows.len() * layers.charted.width());
        self.0.resize_with(jobs.max(self.0.len()), ScanJob::default);
        self.0.par_ranges(rows).for_each(|(rows, job)| phase.job(|| job.run(ground, layers, kind, rows)));
        for &(cell, is_listed) in self.0.iter().flat_map(|job| &job.changes) {
            ground.target_lists.offer(Target { kind, cell }, is_listed);
        }
        self.0.iter().map(|job| job.found).sum()
    }
}

impl ScanJob {
    fn run(&mut self, ground: &Ground, layers: Layers<'_, Grid<bool>>, kind: Kind, rows: Range<usize>) {
        self.changes.clear();
        self.found = 0;
        if rows.is_empty() {
            return;
        }
        let side = layers.charted.width();
        let radius = ground.parameters.radius_chunks;
        self.columns.clear();
        self.columns.resize(side, 0);
        for y in rows.start.saturating_sub(radius)..side.min(rows.start + radius) {
            self.count_row(layers, y, u32::wrapping_add);
        }
        for y in rows {
            if y + radius < side {
                self.count_row(layers, y + radius, u32::wrapping_add);
            }
            self.sum_columns(radius);
            match kind {
                Kind::Enemy => (2 * y..2 * y + 2).for_each(|y| self.check_enemies(ground, y)),
                Kind::Place => self.check_places(ground, layers, y),
            }
            if y >= radius {
                self.count_row(layers, y - radius, u32::wrapping_sub);
            }
        }
    }

    fn count_row(&mut self, layers: Layers<'_, Grid<bool>>, y: usize, combine: impl Fn(u32, u32) -> u32) {
        let chunks = layers.charted.row(y).iter().zip(layers.polluted.row(y));
        for (count, (&charted, &polluted)) in self.columns.iter_mut().zip(chunks) {
            *count = combine(*count, u32::from(!charted) | u32::from(charted & polluted) << CLOUD_BIT);
        }
    }

    fn sum_columns(&mut self, radius: usize) {
        let mut sum = 0_u32;
        self.sums.clear();
        self.sums.resize(radius + 1, 0);
        self.sums.extend(self.columns.iter().map(move |&count| {
            sum = sum.wrapping_add(count);
            sum
        }));
        self.sums.resize(self.sums.len() + radius, self.sums[self.sums.len() - 1]);
    }

    /// Checks the enemies in row `y` of cells.
    fn check_enemies(&mut self, ground: &Ground, y: usize) {
        let span = 2 * ground.parameters.radius_chunks + 1;
        for (word, &alive) in ground.enemies.alive.row(y).iter().enumerate() {
            let mut found = 0;
            for bit in ones(alive) {
                let x = (64 * word + bit) / 2;
                found |= u64::from(self.sums[x + span].wrapping_sub(self.sums[x]) >> CLOUD_BIT != 0) << bit;
            }
            self.note(ground, Kind::Enemy, y, word, found);
        }
    }

    /// Checks row `y` of chunks.
    fn check_places(&mut self, ground: &Ground, layers: Layers<'_, Grid<bool>>, y: usize) {
        let span = 2 * ground.parameters.radius_chunks + 1;
        let windows = self.sums[span..].iter().zip(&self.sums).map(|(right, left)| right.wrapping_sub(*left));
        let chunks = layers.charted.row(y).iter().zip(layers.water.row(y)).zip(windows);
        self.is_on_frontier.clear();
        self.is_on_frontier.extend(chunks.map(|((&charted, &water), count)| {
            charted & !water & (count as u16 != 0) & (count >> CLOUD_BIT != 0)
        }));
        for word in 0..self.is_on_frontier.len().div_ceil(64) {
            let chunks = self.is_on_frontier[64 * word..].iter().take(64);
            let found =
                chunks.enumerate().fold(0, |found, (bit, &is_found)| found | u64::from(is_found) << bit);
            self.note(ground, Kind::Place, y, word, found);
        }
    }

    /// Counts the targets that were `found` in one word of a list, and notes where the list is wrong.
    #[inline]
    fn note(&mut self, ground: &Ground, kind: Kind, y: usize, word: usize, found: u64) {
        let layers = &ground.target_lists.by_kind[kind as usize];
        let wanted = found & !layers.withheld.row(y)[word];
        self.found += found.count_ones() as usize;
        for bit in ones(wanted ^ layers.listed.row(y)[word]) {
            self.changes.push((kind.cell((64 * word + bit, y)), wanted >> bit & 1 == 1));
        }
    }
}
