//! Running without a pool, for a game that has a job system of its own.

use rayon::ThreadPoolBuilder;

/// From now on, every kernel that this thread calls runs on this thread alone, and starts no other.
///
/// Call it on each of your workers before its first kernel, or at the top of each job: after the first call it only
/// reads a thread-local. That first call takes a few kilobytes, which are never freed. It holds for all of the thread's
/// use of rayon, outside a pool that the thread enters by `install`. On a worker of a rayon pool it does nothing.
///
/// ```
/// use rayon::prelude::*;
///
/// swarmbench_engine::stay_on_this_thread();
/// let own = std::thread::current().id();
/// assert!((0..1000).into_par_iter().all(|_| std::thread::current().id() == own));
/// ```
pub fn stay_on_this_thread() {
    if rayon::current_thread_index().is_none() {
        let pool = ThreadPoolBuilder::new().num_threads(1).use_current_thread().build();
        // Dropping the pool would end it, while the thread stays its worker.
        std::mem::forget(pool.expect("it starts no thread, and this one is in no pool"));
    }
}
