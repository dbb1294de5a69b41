//! What the tree is made of: leaves of sixteen agents, and nodes of sixteen boxes.

use swarmbench_engine::prefetch;

use crate::neighbours::{
    lanes::{LANES, Lanes, array_of, lane_of, least, mask},
    length_squared,
};
use crate::spatial::point::confine;

/// The id in a lane that holds no agent.
pub(crate) const NO_AGENT: u32 = u32::MAX;

/// Agents that lie close together. An empty lane is at NaN, which is near nothing.
#[derive(Clone, Debug)]
#[repr(align(64))]
pub(crate) struct Leaf<const D: usize> {
    pub(crate) position: [Lanes<f32>; D],
    pub(crate) id: Lanes<u32>,
    /// Each agent's row in the [`Rows`](super::Rows).
    pub(crate) row: Lanes<u32>,
}

/// The boxes around sixteen leaves or nodes. An empty one is at NaN.
#[derive(Clone, Debug)]
#[repr(align(64))]
pub(crate) struct Node<const D: usize> {
    low: [Lanes<f32>; D],
    high: [Lanes<f32>; D],
    lowest_id: Lanes<u32>,
}

/// The box around some agents, and the lowest of their ids.
#[derive(Clone, Copy)]
pub(crate) struct Bounds<const D: usize> {
    low: [f32; D],
    high: [f32; D],
    pub(crate) lowest_id: u32,
}

impl<const D: usize> Default for Leaf<D> {
    fn default() -> Self {
        Self { position: [[f32::NAN; LANES]; D], id: [NO_AGENT; LANES], row: [0; LANES] }
    }
}

impl<const D: usize> Default for Node<D> {
    fn default() -> Self {
        Self { low: [[f32::NAN; LANES]; D], high: [[f32::NAN; LANES]; D], lowest_id: [NO_AGENT; LANES] }
    }
}

impl<const D: usize> Leaf<D> {
    #[inline(always)]
    pub(crate) fn position(&self, lane: usize) -> [f32; D] {
        lane_of(&self.position, lane)
    }

    /// The position and the id at `place` among `leaves`.
    #[inline(always)]
    pub(crate) fn agent_at(leaves: &[Self], place: u32) -> ([f32; D], u32) {
        let leaf = &leaves[place as usize / LANES];
        let lane = place as usize % LANES;
        (leaf.position(lane), leaf.id[lane])
    }

    /// A bit for each agent whose squared distance from `bounds` is at most `limit`.
    #[inline(always)]
    pub(crate) fn near(&self, bounds: &Bounds<D>, limit: f32) -> u16 {
        mask(
            #[inline(always)]
            |lane| bounds.gap_to_point(self.position(lane)) <= limit,
        )
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self) {
        (0..D).for_each(|axis| prefetch(&self.position, axis));
        prefetch(&self.id, 0);
        prefetch(&self.row, 0);
    }

    #[inline(always)]
    pub(super) fn bounds(&self) -> Bounds<D> {
        Bounds::around(&self.position, &self.position, &self.id)
    }
}

impl<const D: usize> Node<D> {
    #[inline(always)]
    pub(crate) fn child(&self, lane: usize) -> Bounds<D> {
        Bounds {
            low: lane_of(&self.low, lane),
            high: lane_of(&self.high, lane),
            lowest_id: self.lowest_id[lane],
        }
    }

    /// A bit for each child whose squared distance from `bounds` is at most `limit`.
    #[inline(always)]
    pub(crate) fn near(&self, bounds: &Bounds<D>, limit: f32) -> u16 {
        mask(
            #[inline(always)]
            |lane| bounds.gap(&self.child(lane)) <= limit,
        )
    }

    #[inline(always)]
    pub(super) fn set_child(&mut self, lane: usize, bounds: Bounds<D>) {
        for axis in 0..D {
            self.low[axis][lane] = bounds.low[axis];
            self.high[axis][lane] = bounds.high[axis];
        }
        self.lowest_id[lane] = bounds.lowest_id;
    }

    #[inline(always)]
    pub(super) fn bounds(&self) -> Bounds<D> {
        Bounds::around(&self.low, &self.high, &self.lowest_id)
    }
}

impl<const D: usize> Bounds<D> {
    #[inline(always)]
    fn around(low: &[Lanes<f32>; D], high: &[Lanes<f32>; D], id: &Lanes<u32>) -> Self {
        let mut bounds = Self { low: [0.0; D], high: [0.0; D], lowest_id: NO_AGENT };
        for axis in 0..D {
            bounds.low[axis] = least(&low[axis], 1.0);
            bounds.high[axis] = -least(&high[axis], -1.0);
        }
        for &id in id {
            bounds.lowest_id = bounds.lowest_id.min(id);
        }
        if bounds.lowest_id == NO_AGENT {
            Self { low: [f32::NAN; D], high: [f32::NAN; D], ..bounds }
        } else {
            bounds
        }
    }

    /// The squared distance to `point`, or NaN from an empty box or to an empty lane.
    #[inline(always)]
    pub(crate) fn gap_to_point(&self, point: [f32; D]) -> f32 {
        length_squared::<D>(array_of(
            #[inline(always)]
            |axis| point[axis] - confine(point[axis], self.low[axis], self.high[axis]),
        ))
    }

    /// A squared distance that no pair of agents from the two boxes is under, or NaN if one is empty.
    /// Rounding never reverses an order, so it needs no margin.
    #[inline(always)]
    pub(crate) fn gap(&self, other: &Self) -> f32 {
        length_squared::<D>(array_of(
            #[inline(always)]
            |axis| {
                let above = other.low[axis] - self.high[axis];
                let below = self.low[axis] - other.high[axis];
                let gap = if above > below { above } else { below };
                if gap < 0.0 { 0.0 } else { gap }
            },
        ))
    }
}
