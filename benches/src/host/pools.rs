//! A rayon pool for each thread count, in which a panic fails only its own case.

use std::{
    collections::{BTreeMap, btree_map::Entry},
    panic::{AssertUnwindSafe, catch_unwind},
};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{allocator, machine};
use crate::contract::{Error, Fault};

pub(crate) struct Pools {
    by_threads: BTreeMap<usize, ThreadPool>,
    /// The size of the pool for untimed work.
    pub(crate) cores: usize,
}

impl Pools {
    /// A pool for each of the `thread_counts`, and one of all cores.
    pub(crate) fn new(thread_counts: &[usize]) -> Result<Self, Error> {
        let cores = machine::cores();
        let mut pools = Self { by_threads: BTreeMap::new(), cores };
        thread_counts.iter().chain([&cores]).try_for_each(|&threads| pools.add(threads))?;
        Ok(pools)
    }

    /// Makes sure that [`Self::on`] has a pool of so many threads.
    pub(crate) fn add(&mut self, threads: usize) -> Result<(), Error> {
        if let Entry::Vacant(place) = self.by_threads.entry(threads) {
            place.insert(start(threads, format!("worker of {threads}"))?);
        }
        Ok(())
    }

    pub(crate) fn get(&self, threads: usize) -> &ThreadPool {
        &self.by_threads[&threads]
    }

    /// Runs `work` in the pool of so many threads, and turns a panic into a failure.
    pub(crate) fn on<R: Send>(&self, threads: usize, work: impl FnOnce() -> R + Send) -> Result<R, Fault> {
        caught(|| self.get(threads).install(work))
    }

    /// As [`Self::on`], on all cores.
    pub(crate) fn untimed<R: Send>(&self, work: impl FnOnce() -> R + Send) -> Result<R, Fault> {
        self.on(self.cores, work)
    }
}

/// Runs `work` on this thread, and turns a panic into a failure.
pub(crate) fn caught<R>(work: impl FnOnce() -> R) -> Result<R, Fault> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let owned = panic.downcast_ref::<String>().map(String::as_str);
        let text = owned.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Fault::failed(format!("it panicked: {text}"))
    })
}

/// A pool whose workers all have the `name`. What they allocate as they start, and free as they end,
/// is kept out of any case's memory.
pub(crate) fn start(threads: usize, name: String) -> Result<ThreadPool, Error> {
    let builder = ThreadPoolBuilder::new().num_threads(threads).thread_name(move |_| name.clone());
    let pool = builder.exit_handler(|_| allocator::ignore_this_thread()).build();
    let pool = pool.map_err(|error| Error::new(format!("cannot start {threads} threads: {error}")))?;
    // A worker allocates when it first takes a job from a queue.
    pool.broadcast(|_| ());
    Ok(pool)
}
