//! The machine: its threads, memory, caches, signals and files.

pub(crate) mod allocator;
pub(crate) mod bandwidth;
pub(crate) mod build;
pub(crate) mod caches;
pub(crate) mod calibration;
pub(crate) mod clock;
pub(crate) mod counters;
pub(crate) mod evict;
pub(crate) mod machine;
pub(crate) mod output;
pub(crate) mod pinning;
pub(crate) mod pools;
pub(crate) mod progress;
pub(crate) mod screen;
pub(crate) mod signals;
pub(crate) mod temporary;
pub(crate) mod waiting;
pub(crate) mod yardstick;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks `mutex`, even if a variant has panicked while it was held.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
