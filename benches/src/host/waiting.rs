//! How long a pool's threads have waited for a core, by the account of Linux's scheduler.

use std::{fs, time::Instant};

use rayon::ThreadPool;

/// Its second number is the nanoseconds for which the thread has been ready to run, and not running.
const SCHEDULER_ACCOUNT: &str = "/proc/thread-self/schedstat";

/// Runs `work`. With its result comes the time that all workers of `pool` together waited for a core,
/// as a share of the time that it took, if the system says.
pub(crate) fn share_during<R>(pool: &ThreadPool, work: impl FnOnce() -> R) -> (R, Option<f64>) {
    let before_ns = waited_ns(pool);
    let begun = Instant::now();
    let result = work();
    let after_ns = waited_ns(pool);
    let elapsed_ns = begun.elapsed().as_nanos() as f64;
    (result, before_ns.zip(after_ns).map(|(before, after)| after.saturating_sub(before) as f64 / elapsed_ns))
}

fn waited_ns(pool: &ThreadPool) -> Option<u64> {
    let of_worker = |_: rayon::BroadcastContext| {
        fs::read_to_string(SCHEDULER_ACCOUNT).ok()?.split_whitespace().nth(1)?.parse::<u64>().ok()
    };
    pool.broadcast(of_worker).into_iter().sum()
}
