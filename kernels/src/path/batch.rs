//! Spreads a batch of queries over rayon's workers.

use bumpalo::Bump;
use rayon::prelude::*;
use swarmbench_engine::PerThread;

use super::{Paths, Query, Route, paths::Block};

/// Queries differ a thousandfold in cost, so each worker needs many blocks to finish with the
/// others. With this many, the last block is under 2% of a worker's share.
const BLOCKS_PER_THREAD: usize = 64;

/// Caps the legs that a worker holds twice while it writes a block.
const MAX_BLOCK_LEN: usize = 256;

/// One way to find paths on the map that it was set up for.
pub trait Planner: Sync {
    /// One thread's working memory. It carries no answer from one query to the next.
    type Scratch: Send;

    /// New working memory.
    fn scratch(&self) -> Self::Scratch;

    /// Writes a shortest path to `route` and returns its cost, or `None` if there is no path.
    /// `arena` is empty at each call.
    fn plan(&self, query: Query, scratch: &mut Self::Scratch, arena: &Bump, route: &mut Route)
    -> Option<f64>;
}

/// A planner's working memory for each thread of the current rayon pool.
pub struct Batch<P: Planner> {
    workers: PerThread<(P::Scratch, Route)>,
}

impl<P: Planner> Batch<P> {
    /// Working memory for `planner`, or for one that is made in the same way from the same map.
    pub fn new(planner: &P) -> Self {
        Self { workers: PerThread::new(|| (planner.scratch(), Route::default())) }
    }

    /// Answers `queries` in parallel, replacing what `paths` held.
    pub fn run(&mut self, planner: &P, queries: &[Query], paths: &mut Paths) {
        self.run_observed(planner, queries, paths, |_, plan| plan());
    }

    /// As [`Self::run`], with each query wrapped by `observe`, for instance to time it. `observe`
    /// is given the query's index and a function that it must call once.
    pub fn run_observed(
        &mut self,
        planner: &P,
        queries: &[Query],
        paths: &mut Paths,
        observe: impl Fn(usize, &mut dyn FnMut()) + Sync,
    ) {
        let threads = rayon::current_num_threads();
        let block_len = (queries.len() / (threads * BLOCKS_PER_THREAD)).clamp(1, MAX_BLOCK_LEN);
        paths.block_len = block_len;
        paths.blocks.resize_with(queries.len().div_ceil(block_len), Block::default);

        // A block is a function of its own queries, so which worker takes it cannot show.
        let answer = |(number, block): (usize, &mut Block)| {
            let first = number * block_len;
            let queries = &queries[first..queries.len().min(first + block_len)];
            self.workers.with(|(scratch, route), arena| {
                route.legs.clear();
                route.expanded = 0;
                block.rows.clear();
                block.rows.reserve_exact(queries.len());
                for (index, &query) in (first..).zip(queries) {
                    arena.reset();
                    route.first = route.legs.len();
                    let mut cost = None;
                    observe(index, &mut || cost = planner.plan(query, scratch, arena, route));
                    if cost.is_none() {
                        route.legs.truncate(route.first);
                    }
                    block.rows.push((cost.unwrap_or(f64::INFINITY), route.legs.len()));
                }
                // Copied rather than grown in place, which would leave a third of the memory unused.
                block.legs.clear();
                block.legs.reserve_exact(route.legs.len());
                block.legs.extend_from_slice(&route.legs);
                block.expanded = route.expanded;
            });
        };
        if threads == 1 {
            paths.blocks.iter_mut().enumerate().for_each(answer);
        } else {
            paths.blocks.par_iter_mut().enumerate().with_max_len(1).for_each(answer);
        }
    }
}
