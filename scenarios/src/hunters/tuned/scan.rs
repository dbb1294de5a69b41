//! Both scans, 64 chunks or cells to a word. Only a bit that changes costs more than that.

use std::ops::Range;

use rayon::prelude::*;
use swarmbench_engine::{BitGrid, PerJob, Phase, Split, ones, vectorised};
use swarmbench_kernels::scan::Widener;

use crate::hunters::{
    ground::Ground,
    parameters::Parameters,
    target::{Kind, Target},
    target_lists::TargetLayers,
    window::doubled,
};

/// The fewest chunks worth a job: about 40 µs of work. A job's rows move to another core's cache, and
/// with less than this that costs more than the second thread gains.
const JOB_CHUNKS: usize = 1 << 18;

/// A job has room from the start for one change in so many of its chunks.
const CHUNKS_PER_CHANGE: usize = 64;

#[derive(Debug)]
pub(super) struct Scan(PerJob<ScanJob>);

/// One job's memory.
#[derive(Debug)]
struct ScanJob {
    widener: Widener,
    /// The frontier, or the chunks near the cloud, in the job's rows.
    marked: BitGrid,
    /// One row of `marked`, with a bit for each cell.
    near: Vec<u64>,
    /// The number of targets that the job found.
    found: usize,
    changes: Vec<WordChange>,
}

/// The `bits` that are wrong in one word of a list of targets.
#[derive(Clone, Copy, Debug)]
struct WordChange {
    y: u32,
    word: u32,
    bits: u64,
}

/// The most chunks that one tick scans, on a map `side` chunks across.
fn tick_chunks(side: usize, parameters: &Parameters) -> usize {
    side * side.div_ceil(parameters.freq_targets as usize)
}

/// About how many bytes the jobs of the scans take in a pool of so many `threads`.
pub(in crate::hunters) fn scan_bytes(side: usize, parameters: &Parameters, threads: usize) -> f64 {
    let jobs = (tick_chunks(side, parameters) / JOB_CHUNKS).clamp(1, threads);
    // A job has a bit for each chunk, and its widener has up to three more.
    jobs as f64 * side.pow(2) as f64 / 2.0
}

impl Scan {
    pub(super) fn new(ground: &Ground) -> Self {
        let side = ground.charted.width();
        let words = ground.enemies.alive.words_per_row();
        let chunks = tick_chunks(side, &ground.parameters);
        let jobs = Split::at_least(JOB_CHUNKS).per_thread(1).count(chunks);
        let job = |_| {
            let mut widener = Widener::default();
            let mut marked = BitGrid::new(side, side);
            // One whole pass gives the widener all the memory that a slice can need.
            widener.frontier_rows(ground.layers(), ground.parameters.radius_chunks, 0..side, &mut marked);
            let changes = Vec::with_capacity(words + chunks / CHUNKS_PER_CHANGE / jobs);
            ScanJob { widener, marked, near: vec![0; words], found: 0, changes }
        };
        Self(PerJob::new(jobs, job))
    }

    pub(super) fn scan(
        &mut self,
        ground: &mut Ground,
        kind: Kind,
        rows: Range<usize>,
        phase: Phase,
    ) -> usize {
        self.0.par_ranges(rows).for_each(|(rows, job)| phase.job(|| job.scan(ground, kind, rows)));
        for &WordChange { y, word, bits } in self.0.iter().flat_map(|job| &job.changes) {
            for bit in ones(bits) {
                let target = Target { kind, cell: kind.cell((64 * word as usize + bit, y as usize)) };
                ground.target_lists.offer(target, !ground.target_lists.is_listed(target));
            }
        }
        self.0.iter().map(|job| job.found).sum()
    }
}

impl ScanJob {
    fn scan(&mut self, ground: &Ground, kind: Kind, rows: Range<usize>) {
        let Self { widener, marked, near, changes, found } = self;
        let radius = ground.parameters.radius_chunks;
        match kind {
            Kind::Enemy => widener.near_cloud_rows(ground.layers(), radius, rows.clone(), marked),
            Kind::Place => widener.frontier_rows(ground.layers(), radius, rows.clone(), marked),
        }
        let layers = &ground.target_lists.by_kind[kind as usize];
        let alive = &ground.enemies.alive;
        changes.clear();
        *found = vectorised(
            #[inline(always)]
            || {
                let mut count = 0;
                for y in rows {
                    if kind == Kind::Place {
                        count += compare(layers, y, marked.row(y).iter().copied(), changes);
                        continue;
                    }
                    let (pairs, last) = near.as_chunks_mut();
                    for (pair, &chunks) in pairs.iter_mut().zip(marked.row(y)) {
                        *pair = [doubled(chunks, 0), doubled(chunks, 1)];
                    }
                    last.iter_mut().for_each(|cells| *cells = doubled(marked.row(y)[pairs.len()], 0));
                    for y in [2 * y, 2 * y + 1] {
                        let found = alive.row(y).iter().zip(&*near).map(|(alive, near)| alive & near);
                        count += compare(layers, y, found, changes);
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
    layers: &TargetLayers,
    y: usize,
    found: impl Iterator<Item = u64> + Clone,
    changes: &mut Vec<WordChange>,
) -> usize {
    let words = found.zip(layers.withheld.row(y)).zip(layers.listed.row(y));
    let wrong = words.map(|((found, withheld), listed)| (found, (found & !withheld) ^ listed));
    let mut count = 0;
    let mut any = 0;
    for (found, wrong) in wrong.clone() {
        count += u64::from(found.count_ones());
        any |= wrong;
    }
    if any != 0 {
        let words = (0..).zip(wrong).map(|(word, (_, bits))| WordChange { y: y as u32, word, bits });
        changes.extend(words.filter(|change| change.bits != 0));
    }
    count as usize
}
