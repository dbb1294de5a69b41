//! The answers to all queries that share a goal, read from one search.

use rayon::prelude::*;

use super::{
    GoalGroup, Observe,
    goals::Entry,
    jobs::{Indices, MAX_BLOCK_LEN},
    write_rows,
};
use crate::path::{Query, Route, paths::Block};

/// The queries that [`Planner::plan_shared`](crate::path::Planner::plan_shared) is to answer.
pub struct SharedGoal<'a> {
    group: GoalGroup<'a>,
    blocks: &'a mut [Block],
    observe: &'a dyn Observe,
    is_answered: &'a mut bool,
}

impl<'a> SharedGoal<'a> {
    pub(super) fn new(
        group: GoalGroup<'a>,
        blocks: &'a mut [Block],
        observe: &'a dyn Observe,
        is_answered: &'a mut bool,
    ) -> Self {
        Self { group, blocks, observe, is_answered }
    }

    /// The goal and the starts.
    pub fn group(&self) -> GoalGroup<'a> {
        self.group
    }

    /// Answers every query by `read`, which acts as [`Planner::plan`](crate::path::Planner::plan)
    /// does, and which idle threads help to call. The search before it `expanded` so many nodes.
    pub fn answer(self, expanded: u64, read: impl Fn(Query, &mut Route) -> Option<f64> + Sync) {
        let GoalGroup { queries, entries } = self.group;
        let observe = self.observe;
        let fill = |(block, entries): (&mut Block, &[Entry])| {
            let mut route = Route { legs: std::mem::take(&mut block.legs), ..Route::default() };
            let capacity = route.legs.capacity();
            route.legs.clear();
            write_rows(Indices::Listed(entries), &mut route, block, observe, |index, route| {
                read(queries[index], route)
            });
            if route.legs.capacity() > capacity {
                route.legs.shrink_to_fit();
            }
            block.legs = route.legs;
        };
        if rayon::current_num_threads() == 1 {
            self.blocks.iter_mut().zip(entries.chunks(MAX_BLOCK_LEN)).for_each(fill);
        } else {
            self.blocks.par_iter_mut().zip(entries.par_chunks(MAX_BLOCK_LEN)).for_each(fill);
        }
        self.blocks[0].expanded += expanded;
        *self.is_answered = true;
    }
}
