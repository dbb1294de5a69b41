//! Searches run in the background. Each tick has a fixed budget of expansions, which the searches under
//! way share evenly, so one long search never makes a long tick.

use rayon::prelude::*;
use swarmbench_engine::{BitGrid, PerJob, Phase, Split};

use super::{
    ground::{Counters, Ground},
    groups::Groups,
    killer::{Killer, Plan},
    land::Land,
    parameters::Parameters,
    planner::{Job, Planner, ROOM_NODES, ROOM_POINTS, SearchScratch},
    search_space::SearchSpace,
};

/// The searches that are worth a parallel job: some tens of microseconds of work.
const SEARCHES_PER_JOB: usize = 8;

/// Searches are uneven, so a thread has more than one job. Each job holds a search's memory.
const JOBS_PER_THREAD: usize = 2;

/// The planner's memory that is no part of the world.
#[derive(Debug, Default)]
pub(super) struct ScratchPool {
    /// Scratch for the searches that are not yet under way.
    #[expect(clippy::vec_box, reason = "one scratch is over a kilobyte, and changes owner in every tick")]
    free: Vec<Box<SearchScratch>>,
    /// Most searches end in their first tick. They run in their parallel job's scratch, which stays in
    /// cache, and only a search that goes on takes its state with it.
    warm: PerJob<SearchScratch>,
}

/// The most parallel jobs for so many `searches`, in a pool of `threads`.
pub(super) fn job_count(searches: usize, threads: usize) -> usize {
    if threads == 1 { 1 } else { (searches / SEARCHES_PER_JOB).clamp(1, JOBS_PER_THREAD * threads) }
}

/// What all searches of a tick read.
#[derive(Clone, Copy)]
pub(super) struct Terrain<'a> {
    pub(super) land: &'a Land,
    pub(super) avoided: &'a BitGrid,
    pub(super) parameters: &'a Parameters,
}

impl<'a> Terrain<'a> {
    pub(super) fn space(self, job: &Job) -> SearchSpace<'a> {
        SearchSpace {
            trip: job.request.trip,
            land: self.land,
            avoided: self.avoided,
            parameters: self.parameters,
        }
    }

    /// Spends this tick's budget on `jobs`. `advance` gives each of some jobs its share, with the scratch given.
    /// A search reads the map and writes its own scratch, so which thread runs it cannot show.
    pub(super) fn search(
        self,
        jobs: &mut [Job],
        pool: &mut ScratchPool,
        phase: Phase,
        advance: impl Fn(&mut [Job], u64, &mut SearchScratch) + Sync,
    ) {
        let share = (self.parameters.plan_budget / jobs.len().max(1)) as u64;
        let length = Split::at_least(SEARCHES_PER_JOB).at_most(pool.warm.len()).length(jobs.len());
        let parts = jobs.par_chunks_mut(length).zip(pool.warm.par_iter_mut());
        parts.for_each(|(jobs, warm)| phase.job(|| advance(jobs, share, warm)));
    }
}

impl Ground {
    /// Makes room for all that the planner can hold, so that it need not allocate.
    pub(super) fn reserve_planner(&mut self, killers: usize, pool: &mut ScratchPool) {
        let searches = self.parameters.most_searches;
        self.planner.waiting.reserve(killers);
        self.planner.jobs.reserve(searches);
        for Job { scratch, .. } in &mut self.planner.jobs {
            scratch.search.reserve(ROOM_NODES, ROOM_NODES);
            scratch.cells.reserve(ROOM_POINTS);
        }
        pool.free.reserve(searches);
        pool.free.resize_with(searches.saturating_sub(self.planner.jobs.len()), || {
            SearchScratch::new(ROOM_POINTS).into()
        });
        pool.warm.resize_with(job_count(searches, rayon::current_num_threads()), || {
            SearchScratch::new(ROOM_NODES)
        });
    }

    /// Admits searches and spends this tick's budget on them.
    pub(super) fn search(&mut self, killers: &[Killer], pool: &mut ScratchPool, phase: Phase) {
        self.admit(killers, pool);
        let terrain =
            Terrain { land: &self.land, avoided: &self.enemies.avoided, parameters: &self.parameters };
        terrain.search(&mut self.planner.jobs, pool, phase, |jobs, share, warm| {
            for job in jobs {
                let space = terrain.space(job);
                job.advance(space, &space, share, warm);
            }
        });
    }

    /// Begins as many of the waiting searches as the budget can serve.
    pub(super) fn admit(&mut self, killers: &[Killer], pool: &mut ScratchPool) {
        let Planner { waiting, jobs } = &mut self.planner;
        while jobs.len() < self.parameters.most_searches
            && let Some(request) = waiting.pop_front()
        {
            if request.is_wanted(killers) {
                let scratch = pool.free.pop().unwrap_or_else(|| SearchScratch::new(ROOM_POINTS).into());
                jobs.push(Job { request, scratch, has_begun: false, plan: Plan::Pending, spent: 0 });
            }
        }
    }

    /// Gives the killers what this tick's searches found.
    pub(super) fn deliver_paths(&mut self, killers: &mut [Killer], pool: &mut ScratchPool) {
        self.planner.deliver(killers, &mut self.groups, pool).add_to(&mut self.counters);
    }
}

/// What one tick's searches did.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct PlanCounts {
    nodes_expanded: u64,
    paths_planned: u64,
}

impl PlanCounts {
    pub(super) fn add_to(self, counters: &mut Counters) {
        counters.nodes_expanded += self.nodes_expanded;
        counters.paths_planned += self.paths_planned;
    }
}

impl Planner {
    /// Hands out the routes that were found, and ends the searches that no killer waits for any more.
    pub(super) fn deliver(
        &mut self,
        killers: &mut [Killer],
        groups: &mut Groups,
        pool: &mut ScratchPool,
    ) -> PlanCounts {
        let mut counts = PlanCounts::default();
        for job in &self.jobs {
            counts.nodes_expanded += job.spent;
            if !job.request.is_wanted(killers) {
                continue;
            }
            let id = job.request.killer as usize;
            let group = killers[id].group;
            killers[id].plan = job.plan;
            let Plan::Found(stop) = job.plan else { continue };
            counts.paths_planned += 1;
            killers[id].motion.route.clone_from(&job.scratch.cells);
            match group {
                Some(group) if job.request.leads => groups.set_point(group, job.scratch.cells[stop as usize]),
                // From the assembly point, a follower goes the leader's way.
                Some(group) if groups.point(group).is_some() => {
                    let [follower, leader] =
                        killers.get_disjoint_mut([id, group.leader as usize]).expect("they are two");
                    if let Plan::Found(stop) = leader.plan {
                        follower.motion.route.extend_from_slice(&leader.motion.route[stop as usize + 1..]);
                    }
                }
                _ => {}
            }
        }
        pool.free
            .extend(self.jobs.extract_if(.., |job| !job.request.is_wanted(killers)).map(|job| job.scratch));
        counts
    }
}
