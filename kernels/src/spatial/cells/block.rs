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

/// So many points are removed before it is asked whether any are left. A spare turn removes padding, which costs
/// less than a branch that is mispredicted.
const REMOVED_TOGETHER: usize = 4;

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

/// The best point of the two blocks that begin at `starts`, with no branch on a point.
#[inline(always)]
pub(super) fn search_two(points: &[Point], starts: [usize; 2], centre: Vec2) -> Best {
    let mut best = Best::within(Rank::ANYWHERE);
    for start in starts {
        let found = Lanes16::Points(at(points, start)).nearest(centre, ALL, Rank::ANYWHERE);
        let (rank, lane) = found.unwrap_or((Rank::LAST, 0));
        best = select_unpredictable(rank < best.rank, Best { rank, index: start + lane }, best);
    }
    best
}

/// Removes from the two blocks that begin at `starts`, which may overlap, and returns how many points it removed.
#[inline(always)]
pub(super) fn remove_in_two(points: &mut [Point], starts: [usize; 2], centre: Vec2, limit: Rank) -> usize {
    let first = Lanes16::Points(at(points, starts[0])).within(centre, limit);
    let second = Lanes16::Points(at(points, starts[1])).within(centre, limit);
    let mut near = first | second << BLOCK;
    let padding = points.len() - 1;
    let mut removed = 0;
    loop {
        for _ in 0..REMOVED_TOGETHER {
            let lane = near.trailing_zeros() as usize;
            let index = starts[lane / BLOCK % 2] + lane % BLOCK;
            let point = &mut points[select_unpredictable(near == 0, padding, index)];
            removed += usize::from(point.id != Rank::NO_ID);
            *point = Point::REMOVED;
            near &= near.wrapping_sub(1);
        }
        if near == 0 {
            return removed;
        }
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
