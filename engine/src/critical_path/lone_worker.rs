//! A pool of many threads, of which one works.

use std::{
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::Duration,
};

use rayon::ThreadPoolBuilder;

/// Runs `work` in a rayon pool that reports so many `threads`, and has only its first one running.
///
/// Work that needs the other threads, as `rayon::broadcast` does, would never end. So they are started after
/// `timeout`, and the result is then `None`.
///
/// # Panics
///
/// If `work` does, or no thread can be started.
pub fn alone<R: Send>(threads: usize, timeout: Duration, work: impl FnOnce() -> R + Send) -> Option<R> {
    thread::scope(|scope| {
        let mut workers = Vec::new();
        let builder = ThreadPoolBuilder::new().num_threads(threads).spawn_handler(|worker| {
            workers.push(worker);
            Ok(())
        });
        let pool = builder.build().expect("the handler does not fail");
        let first = workers.remove(0);
        scope.spawn(|| first.run());

        let (running, ended) = mpsc::channel::<()>();
        let watchdog = scope.spawn(move || {
            let is_stuck = ended.recv_timeout(timeout) == Err(RecvTimeoutError::Timeout);
            if is_stuck {
                for worker in workers {
                    scope.spawn(|| worker.run());
                }
            }
            is_stuck
        });
        let result = pool.install(work);
        drop(running);
        matches!(watchdog.join(), Ok(false)).then_some(result)
    })
}
