//! How the world is cut into strips and a strip into buckets, judged from a sample.

use glam::Vec2;
use swarmbench_engine::Random;

use crate::{
    lookahead::Rule,
    spatial::point::{Rank, confine},
};

/// With more strips, a chunk's piece of each is too short to pay for the cache misses at its start.
pub(super) const MOST_STRIPS: usize = 512;

/// A bucket's number is kept in 16 bits. A longer strip would also leave the cache.
const MOST_BUCKETS: f32 = 32_000.0;

/// Each strip has three classes of vehicle: those that the strip above needs too, those that no other
/// needs, and those that the strip below needs too. So all that a strip needs is five classes in a row.
pub(super) const CLASSES: usize = 3;

/// A strip's height, in mean spacings of the vehicles. A taller strip shares fewer vehicles with its
/// neighbours, and has more of them within a probe's reach along it.
const SPACINGS_PER_STRIP: f32 = 4.0;

/// A strip is also at least this many times as tall as a vehicle and its probe reach.
const REACHES_PER_STRIP: f32 = 3.0;

/// Finer buckets end a search sooner, and take longer to count. From 0.25 to 2 the time moves by under a tenth.
const VEHICLES_PER_BUCKET: f32 = 0.5;

/// The sample is this many times the square root of the vehicles. Two sampled vehicles then share a
/// place about equally often at any size.
const SAMPLE_ROOTS: usize = 2;

/// With more others than this within a vehicle's reach along its strip, the grid is faster.
const MOST_NEIGHBOURS: usize = 24;

/// Equal cells along one axis, of which the two at the ends reach out for ever.
#[derive(Clone, Copy, Debug)]
pub(super) struct Axis {
    origin: f32,
    cells_per_tile: f32,
    last: f32,
}

impl Axis {
    fn new(low: f32, length: f32, cells: f32) -> Self {
        let side = length / cells;
        Self { origin: low + side / 2.0, cells_per_tile: side.recip(), last: cells - 1.0 }
    }

    pub(super) fn cells(self) -> usize {
        self.last as usize + 1
    }

    /// A greater coordinate never has a lesser cell, however it rounds.
    #[inline(always)]
    pub(super) fn cell(self, tiles: f32) -> i32 {
        // The sum has no bits left for a fraction. Unlike a cast, this vectorises on every instruction set.
        const ROUND: f32 = (1 << 23) as f32;
        let cells = confine((tiles - self.origin) * self.cells_per_tile, 0.0, self.last);
        (cells + ROUND).to_bits() as i32 - ROUND.to_bits() as i32
    }
}

/// The strips and buckets of one pass. They decide the speed and never the answer.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    pub(super) rule: Rule,
    /// How far along an axis a blocker can lie from a probe.
    pub(super) reach: f32,
    pub(super) strips: Axis,
    pub(super) buckets: Axis,
}

/// Working memory for [`Sample::layout`].
#[derive(Debug, Default)]
pub(super) struct Sample {
    positions: Vec<Vec2>,
    cells: Vec<i32>,
}

impl Sample {
    /// A layout for the vehicles, or `None` if the sample shows that strips would be slow.
    pub(super) fn layout(&mut self, position: &[Vec2], heading: &[Vec2], rule: Rule) -> Option<Layout> {
        let count = position.len();
        let mut random = Random::new(0, 0, 0);
        let mut offset = Vec2::ZERO;
        self.positions.clear();
        self.positions.extend((0..SAMPLE_ROOTS * count.isqrt()).map(|_| {
            let vehicle = random.below(count as u64) as usize;
            offset = offset.max((rule.ahead * heading[vehicle]).abs());
            position[vehicle]
        }));
        let low = self.positions.iter().copied().reduce(Vec2::min)?;
        let size = self.positions.iter().copied().reduce(Vec2::max)? - low;
        let reach = Rank::limit(rule.radius).reach();
        let span = reach + offset.max(Vec2::splat(reach));

        let spacing = (size.element_product() / count as f32).sqrt();
        let height = (SPACINGS_PER_STRIP * spacing).max(REACHES_PER_STRIP * span.y);
        let strips = (size.y / height).floor().clamp(1.0, MOST_STRIPS as f32);
        let buckets = (count as f32 / strips / VEHICLES_PER_BUCKET).ceil().min(MOST_BUCKETS);
        if !(spacing.is_normal() && span.is_finite() && count as f32 / strips <= MOST_BUCKETS) {
            return None;
        }
        let layout = Layout {
            rule,
            reach,
            strips: Axis::new(low.y, size.y, strips),
            buckets: Axis::new(low.x, size.x, buckets),
        };
        let places = Axis::new(low.x, size.x, (size.x / span.x).floor().clamp(1.0, buckets));
        (self.neighbours(count, layout.strips, places) <= MOST_NEIGHBOURS).then_some(layout)
    }

    /// About how many of the `count` vehicles share a vehicle's strip and place, on average.
    fn neighbours(&mut self, count: usize, strips: Axis, places: Axis) -> usize {
        let Self { positions, cells } = self;
        cells.clear();
        cells.extend(positions.iter().map(|at| strips.cell(at.y) << 16 | places.cell(at.x)));
        cells.sort_unstable();
        let pairs: usize = cells.chunk_by(|a, b| a == b).map(|run| run.len() * (run.len() - 1)).sum();
        pairs * count / cells.len().pow(2)
    }
}
