//! The thread that calls the passes, and what it does before each: the cache modes.

use std::{
    thread,
    time::{Duration, Instant},
};

use rayon::ThreadPool;

use super::Harness;
use crate::{
    contract::Fault,
    host::{evict::evict, pools},
    protocol::Cache,
};

/// Rayon's workers sleep within a tenth of this. The rest lets their cores go idle as they do between a
/// game's ticks: a hypervisor polls for 200 µs before it gives a core up.
const SLEEP: Duration = Duration::from_millis(2);

#[derive(Clone, Copy)]
pub(crate) enum Caller<'a> {
    /// A worker, which calls one pass after another.
    Warm,
    /// A worker, which evicts the caches before each pass.
    Cold,
    /// A thread outside this pool, as a game's main thread is. Before each pass it evicts the caches, and lets
    /// the workers fall asleep.
    Frame(&'a ThreadPool),
}

impl Harness {
    /// Runs `work` on the thread that calls the passes of so many `threads` in the mode `cache`, and turns a
    /// panic into a failure. Whatever `work` does with rayon must go through [`Caller::in_pool`].
    pub(crate) fn as_caller<R: Send>(
        &self,
        threads: usize,
        cache: Cache,
        work: impl FnOnce(Caller) -> R + Send,
    ) -> Result<R, Fault> {
        match cache {
            Cache::Warm => self.pools.on(threads, || work(Caller::Warm)),
            Cache::Cold => self.pools.on(threads, || work(Caller::Cold)),
            Cache::Frame => pools::caught(|| work(Caller::Frame(self.pools.get(threads)))),
        }
    }
}

impl Caller<'_> {
    /// Runs `work` in the pool of the passes.
    pub(crate) fn in_pool<R: Send>(self, work: impl FnOnce() -> R + Send) -> R {
        match self {
            Self::Warm | Self::Cold => work(),
            Self::Frame(pool) => pool.install(work),
        }
    }

    pub(super) fn evicts(self) -> bool {
        !matches!(self, Self::Warm)
    }

    pub(super) fn before_pass(self) {
        if self.evicts() {
            self.in_pool(evict);
        }
        if let Self::Frame(_) = self {
            thread::sleep(SLEEP);
        }
    }

    /// How long this thread waits for `passes`, which give their time as a worker sees it. From outside the
    /// pool, that includes waking a worker and being woken in turn.
    pub(super) fn time(self, passes: impl FnOnce() -> Duration + Send) -> Duration {
        let Self::Frame(pool) = self else { return passes() };
        let start = Instant::now();
        pool.install(passes);
        start.elapsed()
    }
}
