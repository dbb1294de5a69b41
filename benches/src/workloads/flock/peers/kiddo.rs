//! `kiddo`: build an immutable tree, then ask it once for each agent.
//!
//! Leaves as flat columns answer up to a third faster than the default ones, and asking point by point takes
//! half the time of a join of two trees.

use std::num::NonZero;

use kiddo::{Eytzinger, KdTree, SquaredEuclidean, leaf_strategies::FlatVec};
use swarmbench_kernels::flock::Tally;

use super::{ask, check_range, holds_many_more_than_k, nearest::Gathering, reach, widened, write};
use crate::{
    Variant,
    workloads::flock::{
        Flock,
        variants::{State, Tallying},
    },
};

/// From so many times `k` within the radius, its search for the nearest beats a visit to all.
const SEARCH_FROM: f64 = 3.2;

/// Its buckets stretch, so it holds any number of equal points. `MutableKdTree` refuses more than 32.
pub(crate) struct Tree<const D: usize>(KdTree<f32, u32, Eytzinger, FlatVec<f32, u32, D, 32>, D, 32>);

impl<const D: usize> Tree<D> {
    pub(crate) fn new(position: &[[f32; D]]) -> Self {
        Self(KdTree::new_from_slice(position).expect("its buckets hold any points"))
    }

    /// Each agent with its position, leaf by leaf.
    pub(crate) fn agents(&self) -> impl Iterator<Item = (u32, [f32; D])> {
        self.0.iter()
    }

    /// Visits each agent within a squared distance of `point`. The distance that it gives is summed from
    /// the left, as the rule has it.
    #[inline(always)]
    pub(crate) fn visit(&self, point: [f32; D], limit: f32, mut visit: impl FnMut(u32, [f32; D], f32)) {
        let near = self.0.query(&point).within::<SquaredEuclidean<f32>>(limit).unsorted().with_points();
        near.visit(|found| visit(found.item, found.point, found.distance));
    }
}

pub(in crate::workloads::flock) fn variant<const D: usize>() -> Variant<Flock> {
    Variant::bound("peer-kiddo", |input: &Flock| {
        check_range(input.coordinates())?;
        let searches = holds_many_more_than_k::<D>(input, SEARCH_FROM);
        Ok(Tallying::rebuilding(move |frame: &Flock, state: &mut State<D, ()>| pass(frame, searches, state)))
    })
}

fn pass<const D: usize>(frame: &Flock, searches: bool, state: &mut State<D, ()>) {
    let position = frame.position::<D>();
    let rule = frame.rule;
    let tree = Tree::new(position);
    let limit = widened(reach(rule.radius()).powi(2));
    // The agent itself, its `k` nearest, and one more to show whether there is a tie.
    let wanted = NonZero::<usize>::MIN.saturating_add(rule.k() + 1);
    let queries = ask(tree.agents(), position.len(), |agent, point, held| -> Tally<D> {
        let mut near = Gathering::new(rule, agent, point, |index| index, held);
        let mut limit = limit;
        if searches {
            // With `with_points`, this search would scan the whole tree.
            let found =
                tree.0.query(&point).nearest_n::<SquaredEuclidean<f32>>(wanted).within(limit).execute();
            match found[rule.k().min(found.len())..] {
                [last, next] if next.distance <= widened(last.distance) => limit = widened(next.distance),
                _ => {
                    for one in found.iter().take(rule.k() + 1) {
                        near.consider(one.item, position[one.item as usize], one.distance);
                    }
                    return near.finish();
                }
            }
        }
        tree.visit(point, limit, |other, at, distance| near.consider(other, at, distance));
        near.finish()
    });
    write(queries, state, |index, ()| index);
}
