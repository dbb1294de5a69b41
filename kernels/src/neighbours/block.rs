//! The building block's public face, and how its work is shared among threads.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use rayon::prelude::*;
use swarmbench_engine::{Split, job, prefetch};

use super::{
    MOST_NEAREST, Nearest, Pair, Sums, Term,
    lanes::{LANES, lane_of},
    mutual::Mutual,
    nearest::{Lists, search},
    pairs::Pairs,
    tree::{Leaf, NO_AGENT, Tree, grown},
    within::Walk,
};

/// In leaves. Jobs are many because a leaf in a crowd takes far longer than one outside.
const ASK: Split = Split::at_least(64).per_thread(64);

/// In leaves: about 20 µs of work.
const COPY_VALUES: Split = Split::at_least(512);

/// For a function of a pair that needs only the positions.
pub const NO_VALUES: &[[f32; 0]] = &[];

/// Which of the agents within the radius count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Among {
    /// All of them.
    All,
    /// The nearest so many, up to [`MOST_NEAREST`]. Ties go to the lowest index.
    Nearest(usize),
}

/// Every agent's neighbours, in `D` dimensions, which is 2 or 3.
///
/// An agent's neighbours are the others whose [`distance_squared`](super::distance_squared) is at most
/// `radius²`. All work runs in the current rayon pool, and gives the same bits at any thread count and vector
/// level. Memory follows the number of agents, however far apart they lie, and is reused.
#[derive(Debug, Default)]
pub struct Neighbours<const D: usize> {
    tree: Tree<D>,
    /// The squared radius.
    limit: f32,
    /// The caller's values, by place in the tree.
    values: Vec<f32>,
    mutual: Mutual,
}

impl<const D: usize> Neighbours<D> {
    /// Replaces the agents with those at `position`, which must be finite. `radius` may be infinite.
    ///
    /// # Panics
    ///
    /// If `radius` is negative or NaN, or there are 2³¹ positions or more.
    pub fn rebuild(&mut self, position: &[[f32; D]], radius: f32) {
        assert!(radius >= 0.0, "the radius is {radius}, and must be 0 or more");
        self.limit = radius * radius;
        self.tree.rebuild(position);
    }

    /// Sums `term` over each agent's neighbours. `values` has a row for each agent, such as its velocity, or
    /// is [`NO_VALUES`].
    ///
    /// `term` is compiled into a loop over sixteen agents. For that to become vector code, mark it
    /// `#[inline(always)]` and keep it to arithmetic, `sqrt`, `min`, `max` and `if`. It must own what it
    /// captures, as a `move` closure does, because a value behind a reference would be loaded for each lane.
    ///
    /// Floats are added in an order that depends only on the positions and their order.
    ///
    /// # Panics
    ///
    /// If `values` has another length than the positions, or more than [`MOST_NEAREST`] are asked for.
    pub fn sum<const A: usize, T: Term, const N: usize>(
        &mut self,
        among: Among,
        values: &[[f32; A]],
        term: impl Fn(Pair<D, A>) -> [T; N] + Copy + Sync + 'static,
    ) -> Sums<'_, T, N> {
        if let Among::Nearest(k) = among {
            assert_few_enough(k);
        }
        self.copy_values(values);
        self.tree.rows.set_width(Sums::<T, N>::WORDS);
        let Self { tree, limit, values, .. } = &*self;
        let pairs = Pairs { leaves: tree.leaves(), values, term };
        let zero = [[T::default(); LANES]; N];
        let write = |leaf: usize, sums: &[[T; LANES]; N]| {
            self.write_rows(leaf, |lane, row| Sums::write(row, lane_of(sums, lane)));
        };
        match among {
            Among::All => self.for_each_leaf(Walk::new, |walk, leaf| {
                let mut sums = zero;
                walk.for_each_batch(tree, leaf, *limit, |batch| pairs.add(leaf, batch, *limit, &mut sums));
                write(leaf, &sums);
            }),
            Among::Nearest(0) => self.for_each_leaf(|| (), |(), leaf| write(leaf, &zero)),
            Among::Nearest(k) => self.for_each_leaf(
                || (Lists::<u32>::new(k), Lists::<f64>::new(k)),
                |(by_distance, by_distance_and_id), leaf| {
                    let (candidates, last) = if search(tree, leaf, *limit, by_distance) {
                        by_distance.candidates(tree.nowhere())
                    } else {
                        search(tree, leaf, *limit, by_distance_and_id);
                        by_distance_and_id.candidates(tree.nowhere())
                    };
                    let mut sums = zero;
                    pairs.add(leaf, candidates, last, &mut sums);
                    write(leaf, &sums);
                },
            ),
        }
        Sums::new(&tree.rows)
    }

    /// As [`Self::sum`] over all neighbours, for a rule that acts both ways. It suits a `term` of some twenty
    /// operations or more.
    ///
    /// Only one agent of each pair gets `term`. The other gets the same times `signs`: −1 for what points from
    /// one to the other, as a force does, and 1 for what they share, as a count. Sums wrap.
    pub fn sum_mutual<const N: usize>(
        &mut self,
        signs: [i32; N],
        term: impl Fn(Pair<D, 0>) -> [i32; N] + Copy + Sync + 'static,
    ) -> Sums<'_, i32, N> {
        const { assert!(N > 0, "a term has at least one number") };
        self.tree.rows.set_width(Sums::<i32, N>::WORDS);
        self.mutual.sum(&self.tree, self.limit, signs, term);
        Sums::new(&self.tree.rows)
    }

    /// Lists each agent's `k` nearest neighbours, or all if it has fewer.
    ///
    /// # Panics
    ///
    /// If `k` is above [`MOST_NEAREST`].
    pub fn nearest(&mut self, k: usize) -> Nearest<'_> {
        assert_few_enough(k);
        self.tree.rows.set_width(k);
        if k > 0 {
            self.for_each_leaf(
                || Lists::<f64>::new(k),
                |lists, leaf| {
                    search(&self.tree, leaf, self.limit, lists);
                    self.write_rows(leaf, |lane, row| {
                        row.iter().zip(lists.ids(lane)).for_each(|(word, id)| word.store(id, Relaxed));
                    });
                },
            );
        }
        Nearest { rows: &self.tree.rows }
    }

    fn copy_values<const A: usize>(&mut self, values: &[[f32; A]]) {
        if A == 0 {
            return;
        }
        assert_eq!(values.len(), self.tree.rows.agents(), "the values and the positions differ in length");
        let leaves = self.tree.leaves();
        let places = grown(&mut self.values, self.tree.most_leaves() * LANES * A).as_chunks_mut::<A>().0;
        let length = COPY_VALUES.length(leaves.len());
        leaves.par_chunks(length).zip(places.par_chunks_mut(length * LANES)).for_each(|(leaves, places)| {
            job(|| {
                for (index, (leaf, places)) in leaves.iter().zip(places.chunks_mut(LANES)).enumerate() {
                    let ahead = leaves.get(index + 2).unwrap_or(leaf);
                    for ((place, &id), &id_ahead) in places.iter_mut().zip(&leaf.id).zip(&ahead.id) {
                        prefetch(values, id_ahead as usize);
                        *place = values.get(id as usize).copied().unwrap_or([0.0; A]);
                    }
                }
            });
        });
    }

    /// Calls `work` in parallel for each leaf that has agents, with a `scratch` for each job.
    fn for_each_leaf<S>(&self, scratch: impl Fn() -> S + Sync, work: impl Fn(&mut S, usize) + Sync) {
        let leaves = self.tree.leaves();
        let length = ASK.length(leaves.len());
        leaves.par_chunks(length).enumerate().with_max_len(1).for_each(|(index, leaves)| {
            job(|| {
                let mut scratch = scratch();
                for (index, leaf) in (index * length..).zip(leaves).filter(|(_, leaf)| leaf.id[0] != NO_AGENT)
                {
                    leaf.row.iter().for_each(|&row| self.tree.rows.prefetch(row as usize));
                    self.tree.leaves().get(index + 2).into_iter().for_each(Leaf::prefetch);
                    work(&mut scratch, index);
                }
            });
        });
    }

    /// Calls `write` with the lane and the row of each agent of `leaf`.
    #[inline(always)]
    fn write_rows(&self, leaf: usize, write: impl Fn(usize, &[AtomicU32])) {
        let Leaf { id, row, .. } = &self.tree.leaves()[leaf];
        for lane in (0..LANES).take_while(|&lane| id[lane] != NO_AGENT) {
            write(lane, self.tree.rows.row(row[lane]));
        }
    }
}

fn assert_few_enough(k: usize) {
    assert!(k <= MOST_NEAREST, "k is {k}, and must be at most {MOST_NEAREST}");
}
