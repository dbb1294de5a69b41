//! Spreads a batch of queries over rayon's workers.

mod goals;
mod jobs;
mod shared_goal;

use std::sync::Mutex;

use rayon::prelude::*;

use self::{
    goals::Grouping,
    jobs::{Indices, Job, Jobs},
};
pub use self::{
    goals::{GoalGroup, Goals},
    shared_goal::SharedGoal,
};
use super::{Arena, Paths, Planner, Query, Route, paths::Block};

/// Wraps the work of the query with some index. See [`Batch::run_observed`].
trait Observe: Fn(usize, &mut dyn FnMut()) + Sync {}
impl<F: Fn(usize, &mut dyn FnMut()) + Sync> Observe for F {}

/// Working memory for batches: one scratch for each thread that has had work.
///
/// Keep it from batch to batch, and a batch allocates nothing. The planners of this module may be
/// for another map each time, and the rayon pool may change.
pub struct Batch<P: Planner> {
    /// One for each job that has run at the same time as others. Not empty.
    workers: Vec<Option<Worker<P::Scratch>>>,
    grouping: Grouping,
}

/// Two cache lines apart, because processors prefetch lines in pairs.
#[repr(align(128))]
struct Worker<S> {
    scratch: S,
    arena: Arena,
    route: Route,
}

impl<P: Planner> Batch<P> {
    /// Working memory for one thread. Any other thread takes its own when it first gets work.
    pub fn new(planner: &P) -> Self {
        Self { workers: vec![Some(Worker::new(planner))], grouping: Grouping::default() }
    }

    /// Working memory for as many threads of the current rayon pool as so many `queries` can keep
    /// busy, so that the first batch does not pay for it. This waits for every thread of the pool.
    pub fn for_queries(planner: &P, queries: usize) -> Self {
        // Allocators keep freed memory by thread. If one thread made all the scratch, a series of
        // batches made on different threads would hold it all several times over.
        let workers =
            rayon::broadcast(|thread| (thread.index() < queries.max(1)).then(|| Worker::new(planner)));
        Self { workers, grouping: Grouping::default() }
    }

    /// Answers `queries` in parallel, replacing what `paths` held.
    pub fn run(&mut self, planner: &P, queries: &[Query], paths: &mut Paths) {
        self.run_observed(planner, queries, paths, |_, plan| plan());
    }

    /// As [`Self::run`], with each query wrapped by `observe`, for instance to time it. `observe`
    /// is given the query's index and a function that it must call once. For the first query to a
    /// shared goal, that function does the work of all.
    pub fn run_observed(
        &mut self,
        planner: &P,
        queries: &[Query],
        paths: &mut Paths,
        observe: impl Fn(usize, &mut dyn FnMut()) + Sync,
    ) {
        self.grouping.clear();
        if let Some(least) = planner.least_shared().filter(|&least| least <= queries.len()) {
            let first = self.workers[0].get_or_insert_with(|| Worker::new(planner));
            planner.choose_goals(&mut Goals::new(queries, least, &mut self.grouping), &mut first.scratch);
        }
        let job_count = jobs::lay_out(&self.grouping, queries.len(), paths);
        let busy = job_count.min(rayon::current_num_threads());
        self.workers.resize_with(busy.max(self.workers.len()), || None);

        // An answer is a function of its own query or goal, so which worker takes a job cannot show.
        let jobs = Mutex::new(Jobs::new(&self.grouping, paths));
        let next_job = || jobs.lock().expect("taking a job does not panic").next();
        let work = |worker: &mut Option<Worker<P::Scratch>>| {
            while let Some(job) = next_job() {
                worker.get_or_insert_with(|| Worker::new(planner)).run(planner, queries, job, &observe);
            }
        };
        match &mut self.workers[..busy] {
            [only] => work(only),
            workers => workers.par_iter_mut().with_max_len(1).for_each(work),
        }
    }
}

impl<S> Worker<S> {
    fn new(planner: &impl Planner<Scratch = S>) -> Self {
        Self { scratch: planner.scratch(), arena: Arena::new(), route: Route::default() }
    }

    fn run(
        &mut self,
        planner: &impl Planner<Scratch = S>,
        queries: &[Query],
        job: Job,
        observe: &impl Observe,
    ) {
        match job {
            Job::Separate { indices, block } => self.answer_each(planner, queries, indices, block, observe),
            Job::Shared { entries, blocks } => {
                let mut is_answered = false;
                let first = entries[0].index;
                let observe_rest = |index: usize, plan: &mut dyn FnMut()| match index == first {
                    true => plan(),
                    false => observe(index, plan),
                };
                observe(first, &mut || {
                    let group = GoalGroup::new(queries, entries);
                    planner.plan_shared(
                        SharedGoal::new(group, blocks, &observe_rest, &mut is_answered),
                        &mut self.scratch,
                    );
                    if !is_answered {
                        for (block, entries) in blocks.iter_mut().zip(entries.chunks(jobs::MAX_BLOCK_LEN)) {
                            self.answer_each(
                                planner,
                                queries,
                                Indices::Listed(entries),
                                block,
                                &observe_rest,
                            );
                        }
                    }
                });
            }
        }
    }

    fn answer_each(
        &mut self,
        planner: &impl Planner<Scratch = S>,
        queries: &[Query],
        indices: Indices,
        block: &mut Block,
        observe: &impl Observe,
    ) {
        let Self { scratch, arena, route } = self;
        route.clear();
        write_rows(indices, route, block, observe, |index, route| {
            arena.reset();
            planner.plan(queries[index], scratch, arena, route)
        });
        // Copied rather than grown in place, which would leave a third of the memory unused.
        block.legs.clear();
        block.legs.reserve_exact(route.legs.len());
        block.legs.extend_from_slice(&route.legs);
    }
}

/// Answers the queries at `indices` by `plan`. The rows go to `block`, and their legs to `route`.
#[inline]
fn write_rows(
    indices: Indices,
    route: &mut Route,
    block: &mut Block,
    observe: &(impl Observe + ?Sized),
    mut plan: impl FnMut(usize, &mut Route) -> Option<f64>,
) {
    block.rows.clear();
    block.rows.reserve_exact(indices.len());
    for index in indices.iter() {
        observe(index, &mut || block.rows.push(route.write_row(|route| plan(index, route))));
    }
    block.expanded = route.expanded;
}
