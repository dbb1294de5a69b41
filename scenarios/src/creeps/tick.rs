//! How every variant spreads the phases of a tick over threads.

use std::sync::{Mutex, MutexGuard};

use rayon::prelude::*;
use swarmbench_engine::{PerJob, Phases, Split};

use super::{shards::Sector, world::World, zone::Zone};

/// The least creeps in a parallel job of zones, which is some tens of microseconds of work.
const JOB_CREEPS: usize = 1500;

/// Jobs of portals and messages, by players. Under a thousandth of a tick is in each, so they are shared
/// only where the zones have kept many workers awake.
const SHARDS: Split = Split::at_least(60).shared_from(300);

/// The zones in one parallel job. Zones that are not due make jobs uneven, so there are as many jobs
/// as their least size allows.
fn job_zones(zones: usize, size: usize) -> usize {
    (zones / Split::at_least(JOB_CREEPS).per_thread(usize::MAX).count(size)).max(1)
}

/// The most jobs that run at once in a world of `size` creeps and a pool of so many `threads`.
pub(super) fn most_workers(size: usize, threads: usize) -> usize {
    // Jobs are rounded down to whole zones, which can double their number.
    (2 * (size / JOB_CREEPS)).clamp(1, threads)
}

/// The jobs of a world's zones, and the working memory `W` of each that runs.
#[derive(Debug)]
pub(super) struct Jobs<W> {
    /// A worker for each job that can run at once: no more than the threads, and no more than the jobs.
    workers: PerJob<Mutex<W>>,
    job_zones: usize,
    batch_zones: usize,
}

impl<W: Send> Jobs<W> {
    pub(super) fn new(world: &World, worker: impl Fn() -> W) -> Self {
        let job_zones = job_zones(world.zones.len(), world.size);
        let workers = world.zones.len().div_ceil(job_zones).min(rayon::current_num_threads());
        Self {
            workers: PerJob::new(workers, |_| Mutex::new(worker())),
            job_zones,
            batch_zones: if workers == 1 { 1 } else { world.zones.len() },
        }
    }

    /// The zones that go through the phases together. A lone worker takes one zone through them all,
    /// while that zone is in its cache.
    pub(super) const fn batch_zones(&self) -> usize {
        self.batch_zones
    }

    /// The batches in which some zone is due.
    pub(super) fn batches<'a, C>(&self, zones: &'a mut [Zone<C>]) -> impl Iterator<Item = &'a mut [Zone<C>]> {
        zones.chunks_mut(self.batch_zones).filter(|batch| batch.iter().any(|zone| zone.is_due))
    }

    /// Runs the phase `name`, which is `work` on each zone of `batch` that is due. Each zone has one of
    /// `lists`, in which one phase leaves something for the next.
    pub(super) fn run<C: Send, L: Send>(
        &self,
        phases: Phases,
        name: &'static str,
        batch: &mut [Zone<C>],
        lists: &mut [L],
        work: impl Fn(&mut W, &mut Zone<C>, &mut L) + Sync,
    ) {
        phases.run(name, |phase| {
            let jobs = batch.par_chunks_mut(self.job_zones).zip(lists.par_chunks_mut(self.job_zones));
            // Each job may be stolen on its own.
            jobs.with_max_len(1).for_each(|(zones, lists)| {
                phase.job(|| {
                    let worker = &mut *self.free_worker();
                    let due = zones.iter_mut().zip(lists).filter(|(zone, _)| zone.is_due);
                    due.for_each(|(zone, list)| work(worker, zone, list));
                });
            });
        });
    }

    /// Takes a worker that no other job holds. A thread tries its own first, which is warm in its cache.
    fn free_worker(&self) -> MutexGuard<'_, W> {
        let own = rayon::current_thread_index().unwrap_or(0) % self.workers.len();
        let mut from_own = self.workers.iter().skip(own).chain(self.workers.iter().take(own));
        let free = from_own.clone().find_map(|worker| worker.try_lock().ok());
        free.unwrap_or_else(|| {
            from_own.next().expect("there is a worker").lock().expect("no tick has panicked")
        })
    }
}

/// The last phase of a tick: the portals, the messages and the shards' clocks.
pub(super) fn tick_shards<C: Send>(phases: Phases, sectors: &mut [Sector], zones: &mut [Zone<C>]) {
    phases.run("shards", |phase| {
        let shards = zones.len() / sectors.len();
        let job_sectors = SHARDS.rows(sectors.len(), zones[0].players.len());
        let jobs = sectors.par_chunks_mut(job_sectors).zip(zones.par_chunks_mut(job_sectors * shards));
        jobs.for_each(|(sectors, zones)| {
            let each = sectors.iter_mut().zip(zones.chunks_mut(shards));
            phase.job(|| each.for_each(|(sector, zones)| sector.tick(zones)));
        });
    });
}
