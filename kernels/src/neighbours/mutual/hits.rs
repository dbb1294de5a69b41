//! Lists the halves of leaves in which an agent has a neighbour.
//!
//! With 30 neighbours in 3D, an agent is near the boxes of about ten later leaves, and has a neighbour in a third
//! of their halves. Each loop here is short and has no branch on a pair, so that many rounds overlap.

use std::ops::Range;

use swarmbench_engine::vectorised;

use crate::neighbours::{
    distance_squared,
    lanes::{LANES, mask, write_lanes},
    tree::{Leaf, Tree},
};

/// The lanes of half a leaf.
pub(super) const HALF: usize = LANES / 2;

/// The most pairs of leaves that are taken together.
pub(super) const BATCH: usize = 64;

/// Two leaves that are near each other.
#[derive(Clone, Copy)]
pub(super) struct Meeting<'a, const D: usize> {
    pub(super) earlier: &'a Leaf<D>,
    pub(super) later: &'a Leaf<D>,
    /// 0 if the earlier leaf is this job's, and else a leaf's length.
    pub(super) first_asker: u32,
    /// The later leaf's first half among this job's, or the half after those if it is another job's.
    pub(super) first_half: u32,
    /// All ones, unless the two are the same leaf.
    are_apart: u32,
}

/// An agent of a meeting's earlier leaf, and its neighbours in one half of the later leaf. From the top, the bits
/// hold the meeting, the agent's lane, the half, and one for each lane there.
#[derive(Clone, Copy)]
pub(super) struct Hit(u32);

impl Hit {
    #[inline(always)]
    pub(super) fn lane(self) -> usize {
        (self.0 >> HALF) as usize / 2 % LANES
    }

    #[inline(always)]
    pub(super) fn half(self) -> usize {
        (self.0 >> HALF) as usize % 2
    }

    #[inline(always)]
    pub(super) fn neighbours(self) -> u8 {
        self.0 as u8
    }
}

/// One job's lists.
pub(super) struct Hits<'a, const D: usize> {
    tree: &'a Tree<D>,
    /// The job's leaves.
    own: Range<usize>,
    /// The squared radius.
    limit: f32,
    meetings: [Meeting<'a, D>; BATCH],
    /// The agents that are near the later leaf's box, each as its meeting above its lane.
    askers: [u32; BATCH * LANES],
    hits: [Hit; 2 * BATCH * LANES],
    length: usize,
}

impl<'a, const D: usize> Hits<'a, D> {
    pub(super) fn new(tree: &'a Tree<D>, own: Range<usize>, limit: f32) -> Self {
        let leaf = &tree.leaves()[own.start];
        let meeting = Meeting { earlier: leaf, later: leaf, first_asker: 0, first_half: 0, are_apart: 0 };
        Self { tree, own, limit, meetings: [meeting; _], askers: [0; _], hits: [Hit(0); _], length: 0 }
    }

    /// Replaces the hits with those between `leaf` and up to a [`BATCH`] of leaves that are `near`.
    #[inline(never)]
    pub(super) fn find(&mut self, leaf: usize, near: &[u32]) {
        vectorised(
            #[inline(always)]
            || {
                let askers = self.find_askers(leaf, near);
                self.find_neighbours(askers);
                self.list_hits(askers);
            },
        );
    }

    #[inline(always)]
    pub(super) fn all(&self) -> &[Hit] {
        &self.hits[..self.length]
    }

    #[inline(always)]
    pub(super) fn meeting(&self, hit: Hit) -> &Meeting<'a, D> {
        &self.meetings[(hit.0 >> HALF) as usize / (2 * LANES) % BATCH]
    }

    /// Returns their number.
    #[inline(always)]
    fn find_askers(&mut self, leaf: usize, near: &[u32]) -> usize {
        let leaves = self.tree.leaves();
        let mut masks = [0; BATCH];
        for ((&other, meeting), mask) in near.iter().zip(&mut self.meetings).zip(&mut masks) {
            let earlier = leaf.min(other as usize);
            let later = leaf.max(other as usize);
            *meeting = Meeting {
                earlier: &leaves[earlier],
                later: &leaves[later],
                first_asker: if earlier == leaf { 0 } else { LANES as u32 },
                first_half: 2 * (later.min(self.own.end) - self.own.start) as u32,
                are_apart: if earlier == later { 0 } else { u32::MAX },
            };
            *mask = meeting.earlier.near(&self.tree.bounds_of(later), self.limit);
        }
        let mut length = 0;
        for (first, &mask) in (0..).step_by(LANES).zip(&masks[..near.len()]) {
            length += write_lanes(&mut self.askers[length..], first, mask);
        }
        length
    }

    /// Puts under each of the first `askers` a bit for each of its neighbours in the later leaf.
    #[inline(always)]
    fn find_neighbours(&mut self, askers: usize) {
        let limit = self.limit;
        for asker in &mut self.askers[..askers] {
            let Meeting { earlier, later, are_apart, .. } = self.meetings[*asker as usize / LANES % BATCH];
            let own_lane = *asker as usize % LANES;
            let own = earlier.position(own_lane);
            let near = mask(
                #[inline(always)]
                |lane| distance_squared(own, later.position(lane)) <= limit,
            );
            // Within one leaf, an agent meets only the lanes after its own.
            let met = are_apart | (!1 << own_lane);
            *asker = (*asker << LANES) | (u32::from(near) & met);
        }
    }

    #[inline(always)]
    fn list_hits(&mut self, askers: usize) {
        let mut length = 0;
        for &found in &self.askers[..askers] {
            let asker = found >> LANES;
            for (half, near) in (0..).zip((found as u16).to_le_bytes()) {
                self.hits[length % self.hits.len()] = Hit((2 * asker + half) << HALF | u32::from(near));
                length += usize::from(near != 0);
            }
        }
        self.length = length;
    }
}
