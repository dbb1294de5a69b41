//! Both scans, 64 chunks or cells to a word. Only a bit that changes costs more than that.

use std::ops::Range;

use rayon::prelude::*;
use swarmbench_engine::{BitGrid, Phase, ones, vectorised};
use swarmbench_kernels::scan::Widener;

use crate::hunters::{
    board::{Kind, Sheet, Target},
    ground::Ground,
    window::doubled,
};

/// The fewest chunks worth a job: about 90 µs of work. A job's rows move to another core's cache, and
/// with less than this that costs more than the second thread gains.
const JOB_CHUNKS: usize = 1 << 19;

/// The changes that a job has room for from the start, as a share of its chunks.
const CHUNKS_A_CHANGE: usize = 64;

#[derive(Debug)]
pub(super) struct Sweep(Vec<Sweeper>);

/// One job's memory.
#[derive(Debug)]
#[repr(align(128))]
struct Sweeper {
    widener: Widener,
    /// The frontier, or the chunks near the cloud, in its rows.
    marked: BitGrid,
    /// A row of those, with a bit for each cell.
    near: Vec<u64>,
    /// The targets that it found, and the words of the list that are wrong: row, word and bits.
    found: usize,
    changes: Vec<(u32, u32, u64)>,
}

impl Sweep {
    pub(super) fn new(ground: &Ground) -> Self {
        let (side, words) = (ground.charted.width(), ground.enemies.alive.words_per_row());
        let chunks = side * side.div_ceil(ground.parameters.freq_targets as usize);
        let jobs = (chunks / JOB_CHUNKS).clamp(1, rayon::current_num_threads());
        let sweeper = |_| {
            let (mut widener, mut marked) = (Widener::default(), BitGrid::new(side, side));
            // One whole pass gives the widener all the memory that a slice can need.
            widener.frontier_rows(ground.layers(), ground.parameters.radius_chunks, 0..side, &mut marked);
            let changes = Vec::with_capacity(words + chunks / CHUNKS_A_CHANGE);
            Sweeper { widener, marked, near: vec![0; words], found: 0, changes }
        };
        Self((0..jobs).map(sweeper).collect())
    }

    pub(super) fn scan(
        &mut self,
        ground: &mut Ground,
        kind: Kind,
        rows: Range<usize>,
        phase: Phase,
    ) -> usize {
        let length = rows.len().div_ceil(self.0.len());
        self.0.par_iter_mut().enumerate().for_each(|(job, sweeper)| {
            let edge = |job: usize| rows.end.min(rows.start + job * length);
            phase.job(|| sweeper.scan(ground, kind, edge(job)..edge(job + 1)));
        });
        for &(y, word, bits) in self.0.iter().flat_map(|sweeper| &sweeper.changes) {
            for bit in ones(bits) {
                let target = Target { kind, cell: kind.cell((64 * word as usize + bit, y as usize)) };
                ground.board.offer(target, !ground.board.is_listed(target));
            }
        }
        self.0.iter().map(|sweeper| sweeper.found).sum()
    }
}

impl Sweeper {
    fn scan(&mut self, ground: &Ground, kind: Kind, rows: Range<usize>) {
        let (Self { widener, marked, near, changes, found }, radius) =
            (self, ground.parameters.radius_chunks);
        match kind {
            Kind::Enemy => widener.near_cloud_rows(ground.layers(), radius, rows.clone(), marked),
            Kind::Place => widener.frontier_rows(ground.layers(), radius, rows.clone(), marked),
        }
        let (sheet, alive) = (&ground.board.sheets[kind as usize], &ground.enemies.alive);
        changes.clear();
        *found = vectorised(
            #[inline(always)]
            || {
                let mut count = 0;
                for y in rows {
                    if kind == Kind::Place {
                        count += compare(sheet, y, marked.row(y).iter().copied(), changes);
                        continue;
                    }
                    let (pairs, last) = near.as_chunks_mut();
                    for (pair, &chunks) in pairs.iter_mut().zip(marked.row(y)) {
                        *pair = [doubled(chunks, 0), doubled(chunks, 1)];
                    }
                    last.iter_mut().for_each(|cells| *cells = doubled(marked.row(y)[pairs.len()], 0));
                    for y in [2 * y, 2 * y + 1] {
                        let found = alive.row(y).iter().zip(&*near).map(|(alive, near)| alive & near);
                        count += compare(sheet, y, found, changes);
                    }
                }
                count
            },
        );
    }
}

/// Notes where row `y` of the list is not what was `found` and is not withheld, and counts what was found.
#[inline(always)]
fn compare(
    sheet: &Sheet,
    y: usize,
    found: impl Iterator<Item = u64> + Clone,
    changes: &mut Vec<(u32, u32, u64)>,
) -> usize {
    let words = found.zip(sheet.withheld.row(y)).zip(sheet.listed.row(y));
    let wrong = words.map(|((found, withheld), listed)| (found, (found & !withheld) ^ listed));
    let (mut count, mut any) = (0, 0);
    for (found, wrong) in wrong.clone() {
        count += u64::from(found.count_ones());
        any |= wrong;
    }
    if any != 0 {
        changes.extend(
            (0..).zip(wrong).filter(|(_, pair)| pair.1 != 0).map(|(word, pair)| (y as u32, word, pair.1)),
        );
    }
    count as usize
}
