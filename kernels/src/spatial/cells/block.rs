//! Test points a whole vector at a time, so that the length of a run seldom costs a branch.

use std::{hint::select_unpredictable, ops::Range};

use glam::Vec2;

use swarmbench_engine::ones;

use super::Bounds;
use crate::spatial::{
    lanes16::{ALL, LANES, Lanes16},
    point::{Point, Rank},
};

/// The points in a block. A block may reach past its run, so `points` ends in a block of padding.
pub(super) const BLOCK: usize = LANES;

/// The best point so far. While `rank` is still the limit of the search, there is none.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Best {
    pub(crate) rank: Rank,
    /// The point's place among the points that are searched.
    pub(crate) index: usize,
}

impl Best {
    #[inline(always)]
    pub(crate) fn within(limit: Rank) -> Self {
        Self { rank: limit, index: 0 }
    }
}

/// Points past the end of `run` are as good candidates as any, so they are not masked out.
#[inline(always)]
pub(super) fn search(points: &[Point], run: Range<usize>, centre: Vec2, except: u32, best: &mut Best) {
    let mut start = run.start;
    let mut open = ALL;
    while start < run.end {
        let found = Lanes16::Points(at(points, start)).nearest(centre, open, Rank::ANYWHERE);
        let (rank, lane) = found.unwrap_or((Rank::LAST, 0));
        if rank.id() == Some(except) {
            open &= !(1 << lane);
            continue;
        }
        *best = select_unpredictable(rank < best.rank, Best { rank, index: start + lane }, *best);
        start += BLOCK;
        open = ALL;
    }
}

/// Returns how many points it removed.
#[inline(always)]
pub(super) fn remove(
    points: &mut [Point],
    run: Range<usize>,
    centre: Vec2,
    limit: Rank,
    mut should_remove: impl FnMut(u32) -> bool,
) -> usize {
    let mut start = run.start;
    let mut removed = 0;
    while start < run.end {
        let near = u64::from(Lanes16::Points(at(points, start)).within(centre, limit));
        for lane in ones(near & ((1 << BLOCK.min(run.end - start)) - 1)) {
            if should_remove(points[start + lane].id) {
                points[start + lane] = Point::REMOVED;
                removed += 1;
            }
        }
        start += BLOCK;
    }
    removed
}

#[inline(always)]
pub(super) fn bounds(points: &[Point], run: Range<usize>) -> Bounds {
    let mut start = run.start;
    let mut bounds = Bounds::EMPTY;
    while start < run.end {
        let length = BLOCK.min(run.end - start) as u32;
        for (lane, point) in at(points, start).iter().enumerate() {
            bounds = bounds.join(Bounds::of(*point, (lane as u32) < length));
        }
        start += BLOCK;
    }
    bounds
}

#[inline(always)]
fn at(points: &[Point], start: usize) -> &[Point; BLOCK] {
    points[start..].first_chunk().expect("the points end in padding")
}
