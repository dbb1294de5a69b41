//! The planner's searches, with a short cut for open ground and the map prefetched along each trip.

use glam::{IVec2, UVec2};
use swarmbench_engine::{Phase, prefetch};
use swarmbench_kernels::path::Space;

use super::hints::prefetch_one;
use crate::hunters::{
    geometry::Cell,
    planner::Job,
    planning::{ScratchPool, Terrain},
    search_space::{DIAGONAL, NEAR_NODES, NEAR_SIDE, STRAIGHT, SearchSpace},
};

/// The rows beyond either end of a trip that a search is likely to read.
const MARGIN_ROWS: usize = 2;

/// Spends this tick's budget on `jobs`.
pub(super) fn search(terrain: Terrain, jobs: &mut [Job], pool: &mut ScratchPool, phase: Phase) {
    terrain.search(jobs, pool, phase, |jobs, share, warm| {
        jobs.first().inspect(|job| prefetch_trip(terrain, job));
        for index in 0..jobs.len() {
            jobs.get(index + 1).inspect(|job| prefetch_trip(terrain, job));
            let space = terrain.space(&jobs[index]);
            jobs[index].advance(space, &OpenGround::new(space), share, warm);
        }
    });
}

/// Starts loading the map around a trip. Each of its rows is in a cache line of its own.
fn prefetch_trip(terrain: Terrain, job: &Job) {
    let trip = job.request.trip;
    if trip.to == Cell::NOWHERE {
        return;
    }
    prefetch_one(&job.scratch.cells);
    terrain.land.prefetch_mass(trip.from);
    terrain.land.prefetch_mass(trip.to);
    let (left, top) = trip.from.min(trip.to).xy();
    let (right, bottom) = trip.from.max(trip.to).xy();
    let stride = terrain.avoided.words_per_row();
    for y in (top.saturating_sub(MARGIN_ROWS)..=bottom + MARGIN_ROWS).take(NEAR_SIDE as usize) {
        prefetch(terrain.avoided.words(), y * stride + (left + right) / 2 / 64);
    }
}

/// A [`SearchSpace`] with the same steps in the same order. Where no neighbour of a node is avoided, which
/// three words tell, they are constants.
struct OpenGround<'a> {
    space: SearchSpace<'a>,
    corner: IVec2,
    /// The nodes from `inner_low` up to `inner_high` have all their neighbours in the square and on the map.
    inner_low: IVec2,
    inner_high: IVec2,
}

impl<'a> OpenGround<'a> {
    fn new(space: SearchSpace<'a>) -> Self {
        let corner = space.corner();
        let inner_low = (-corner).max(IVec2::ZERO) + 1;
        let inner_high = (space.avoided.width() as i32 - corner).min(IVec2::splat(NEAR_SIDE as i32)) - 1;
        Self { space, corner, inner_low, inner_high }
    }

    #[inline(always)]
    fn is_open_around(&self, node: u32) -> bool {
        let place = place_of(node);
        if place.cmplt(self.inner_low).any() | place.cmpge(self.inner_high).any() {
            return false;
        }
        let (left, top) = Cell::of_vector(self.corner + place - 1).xy();
        let stride = self.space.avoided.words_per_row();
        let words = &self.space.avoided.words()[top * stride..];
        let down = |x: usize| words[x / 64] | words[stride + x / 64] | words[2 * stride + x / 64];
        ((u128::from(down(left + 2)) << 64 | u128::from(down(left))) >> (left % 64)) & 0b111 == 0
    }

    /// Lists the steps from any node, and counts them.
    #[inline(never)]
    fn list_steps(&self, node: u32, steps: &mut [(u32, u64); 8]) -> usize {
        let mut count = 0;
        self.space.for_each_step(node, |next, cost| {
            steps[count] = (next, cost);
            count += 1;
        });
        count
    }
}

/// Where a node lies in the square. A node beyond the square lies below it.
#[inline(always)]
fn place_of(node: u32) -> IVec2 {
    UVec2::new(node % NEAR_SIDE, node / NEAR_SIDE).as_ivec2()
}

impl Space for OpenGround<'_> {
    #[inline(always)]
    fn for_each_step(&self, node: u32, mut visit: impl FnMut(u32, u64)) {
        let mut steps = [(0, 0); 8];
        let mut count = steps.len();
        if self.is_open_around(node) {
            let below = node + NEAR_SIDE;
            let above = node - NEAR_SIDE;
            let straight = [node + 1, below, node - 1, above].map(|next| (next, STRAIGHT));
            let diagonal = [below + 1, below - 1, above - 1, above + 1].map(|next| (next, DIAGONAL));
            steps[..4].copy_from_slice(&straight);
            steps[4..].copy_from_slice(&diagonal);
        } else {
            count = self.list_steps(node, &mut steps);
        }
        for &(next, cost) in &steps[..count] {
            visit(next, cost);
        }
    }

    #[inline(always)]
    fn estimate(&self, node: u32) -> u64 {
        if node >= NEAR_NODES {
            return self.space.estimate(node);
        }
        self.space.trip.estimate(place_of(node) + self.corner - self.space.trip.to.vector())
    }

    #[inline(always)]
    fn is_goal(&self, node: u32) -> bool {
        self.space.is_goal(node)
    }
}
