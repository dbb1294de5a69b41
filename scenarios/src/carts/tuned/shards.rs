//! The vehicles' index: a neighbour grid for each range of rows, of which one is rebuilt in a tick.
//!
//! Vehicles are slow, so a grid can serve for many ticks. A search is widened by the furthest that
//! any can have moved since, and the rules test where each is now. Rebuilding by turns keeps every
//! tick as long as the next, and a rebuild within the cache. Rows are in spatial order, so a search
//! seldom concerns more than one shard.

use glam::Vec2;
use swarmbench_engine::vectorised;
use swarmbench_kernels::neighbours::NeighbourGrid;

use crate::carts::{geometry::Position, vehicle::Kind};

/// The shards, and so the ticks between two rebuilds of each.
pub(in crate::carts) const REBUILD_TICKS: usize = 16;

/// A smaller world has fewer shards, so that its searches do not span several.
const LEAST_ROWS: usize = 1 << 12;

/// The furthest that a vehicle moves in a tick.
const DRIFT: f32 = Kind::LARGEST.speed() as f32;

#[derive(Debug, Default)]
pub(super) struct Shards {
    grids: [NeighbourGrid; REBUILD_TICKS],
    /// How far each grid's vehicles may have moved since it was built.
    drifts: [f32; REBUILD_TICKS],
    /// The least x and y, then the greatest, that each shard's vehicles can reach until its next turn.
    bounds: [[f32; REBUILD_TICKS]; 4],
    shard_rows: usize,
    usual_radius: f32,
    rough: Vec<Vec2>,
}

impl Shards {
    pub(super) fn new(usual_radius: f32) -> Self {
        Self { usual_radius: usual_radius + DRIFT * REBUILD_TICKS as f32, ..Self::default() }
    }

    pub(super) fn rebuild_all(&mut self, positions: &[Position]) {
        self.shard_rows = positions.len().div_ceil(REBUILD_TICKS).max(LEAST_ROWS);
        (0..REBUILD_TICKS).for_each(|shard| self.rebuild(shard, positions));
    }

    /// Takes note that the vehicles have moved, in the tick `now`.
    pub(super) fn follow(&mut self, positions: &[Position], now: u32) {
        self.drifts.iter_mut().for_each(|drift| *drift += DRIFT);
        self.rebuild(now as usize % REBUILD_TICKS, positions);
    }

    #[inline(always)]
    pub(super) fn for_each_near(&self, centre: Vec2, radius: f32, mut visit: impl FnMut(usize)) {
        let mut shards = self.touched(centre, radius);
        while shards != 0 {
            let shard = shards.trailing_zeros() as usize;
            let (first, radius) = (shard * self.shard_rows, radius + self.drifts[shard]);
            self.grids[shard].for_each_within(centre, radius, |row, _| visit(first + row as usize));
            shards &= shards - 1;
        }
    }

    /// Starts loading what searches around `centres` will read in the shard that holds `row`.
    #[inline(always)]
    pub(super) fn prefetch(&self, row: usize, centres: impl Iterator<Item = Vec2> + Clone) {
        self.grids[row / self.shard_rows].prefetch(centres);
    }

    /// A bit for each shard that could hold a vehicle within `radius` of `centre`.
    #[inline(always)]
    fn touched(&self, centre: Vec2, radius: f32) -> u32 {
        let ([left, top, right, bottom], low, high) = (&self.bounds, centre - radius, centre + radius);
        (0..REBUILD_TICKS).fold(0, |shards, at| {
            let meets =
                (left[at] <= high.x) & (top[at] <= high.y) & (right[at] >= low.x) & (bottom[at] >= low.y);
            shards | u32::from(meets) << at
        })
    }

    fn rebuild(&mut self, shard: usize, positions: &[Position]) {
        let positions = positions.chunks(self.shard_rows).nth(shard).unwrap_or_default();
        self.rough.clear();
        vectorised(
            #[inline(always)]
            || self.rough.extend(positions.iter().map(|position| position.rough())),
        );
        let widen = |(low, high): (Vec2, Vec2), &at| (low.min(at), high.max(at));
        let (low, high) = self.rough.iter().fold((Vec2::INFINITY, Vec2::NEG_INFINITY), widen);
        let (low, high) = (low - DRIFT * REBUILD_TICKS as f32, high + DRIFT * REBUILD_TICKS as f32);
        self.bounds
            .iter_mut()
            .zip([low.x, low.y, high.x, high.y])
            .for_each(|(bounds, bound)| bounds[shard] = bound);
        self.drifts[shard] = 0.0;
        if !positions.is_empty() {
            self.grids[shard].rebuild(&self.rough, self.usual_radius);
        }
    }
}
