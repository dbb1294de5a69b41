//! Runs a function of a pair on one leaf and its candidates.
//!
//! Each lane is an agent of the leaf, and each candidate is put to all lanes at once. Nothing is gathered
//! and no lanes are added together, so each agent's sum grows in the order of the candidates.

use swarmbench_engine::vectorised;

use super::{
    Term, delta,
    lanes::{LANES, Lanes, array_of, lane_of},
    length_squared,
    tree::Leaf,
};

/// The candidates in one round of the loop over lanes. With fewer, the compiler unrolls that loop before it
/// looks for vectors, and then misses some.
pub(super) const TOGETHER: usize = 4;

/// An agent and one of its neighbours.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Pair<const D: usize, const A: usize> {
    /// The neighbour's position less the agent's.
    pub delta: [f32; D],
    /// The squared length of `delta`.
    pub distance_squared: f32,
    /// The agent's values.
    pub own: [f32; A],
    /// The neighbour's values.
    pub other: [f32; A],
}

/// Says which candidates count.
pub(super) trait Limit: Copy {
    fn admits(&self, lane: usize, distance_squared: f32, id: u32) -> bool;
}

/// A squared radius.
impl Limit for f32 {
    #[inline(always)]
    fn admits(&self, _: usize, distance_squared: f32, _: u32) -> bool {
        distance_squared <= *self
    }
}

/// The leaves, the values at each of their places, and the game's function.
pub(super) struct Pairs<'a, const D: usize, const A: usize, F> {
    pub(super) leaves: &'a [Leaf<D>],
    pub(super) values: &'a [f32],
    pub(super) term: F,
}

/// A candidate.
#[derive(Clone, Copy)]
struct Other<'a, const D: usize, const A: usize> {
    place: u32,
    leaf: &'a Leaf<D>,
    values: [f32; A],
}

impl<const D: usize, const A: usize, F: Copy> Pairs<'_, D, A, F> {
    /// Adds to `sums` the term of each agent of `leaf` with each of `candidates` that `limit` admits.
    #[inline(never)]
    pub(super) fn add<T: Term, const N: usize>(
        &self,
        leaf: usize,
        candidates: &[[u32; TOGETHER]],
        limit: impl Limit,
        sums: &mut [Lanes<T>; N],
    ) where
        F: Fn(Pair<D, A>) -> [T; N],
    {
        vectorised(
            #[inline(always)]
            || *sums = self.added(leaf, candidates, limit, *sums),
        );
    }

    #[inline(always)]
    fn added<T: Term, const N: usize>(
        &self,
        leaf: usize,
        candidates: &[[u32; TOGETHER]],
        limit: impl Limit,
        mut sums: [Lanes<T>; N],
    ) -> [Lanes<T>; N]
    where
        F: Fn(Pair<D, A>) -> [T; N],
    {
        // In a copy, what the function has captured is in registers. Read through a pointer under an `if`,
        // it would be gathered for each candidate.
        let term = self.term;
        let first = leaf * LANES;
        let position = self.leaves[leaf].position;
        let mut values = [[0.0; LANES]; A];
        for lane in 0..LANES {
            for (lanes, value) in values.iter_mut().zip(self.values_at(first + lane)) {
                lanes[lane] = value;
            }
        }
        for &[a, b, c, d] in candidates {
            // With all bounds checks first, each load below is a broadcast.
            let [a, b, c, d] = [self.find(a), self.find(b), self.find(c), self.find(d)];
            for lane in 0..LANES {
                let mut sum = lane_of(&sums, lane);
                let mut add = {
                    #[inline(always)]
                    |other: Other<'_, D, A>| {
                        let other_lane = other.place as usize % LANES;
                        let delta = delta(lane_of(&position, lane), other.leaf.position(other_lane));
                        let distance_squared = length_squared(delta);
                        let pair = Pair {
                            delta,
                            distance_squared,
                            own: lane_of(&values, lane),
                            other: other.values,
                        };
                        let is_other = other.place != first as u32 + lane as u32;
                        if is_other & limit.admits(lane, distance_squared, other.leaf.id[other_lane]) {
                            let term = term(pair);
                            for index in 0..N {
                                sum[index] = sum[index].plus(term[index]);
                            }
                        }
                    }
                };
                add(a);
                add(b);
                add(c);
                add(d);
                for index in 0..N {
                    sums[index][lane] = sum[index];
                }
            }
        }
        sums
    }

    #[inline(always)]
    fn find(&self, place: u32) -> Other<'_, D, A> {
        Other { place, leaf: &self.leaves[place as usize / LANES], values: self.values_at(place as usize) }
    }

    #[inline(always)]
    fn values_at(&self, place: usize) -> [f32; A] {
        let values = &self.values[place * A..][..A];
        array_of(|index| values[index])
    }
}
