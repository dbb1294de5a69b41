//! Ties workers to cores, so that two builds that take turns meet the same ones.

use std::{sync::LazyLock, thread};

use core_affinity::CoreId;

/// The cores that this process may use, read before any thread is pinned.
static CORES: LazyLock<Vec<CoreId>> = LazyLock::new(|| core_affinity::get_core_ids().unwrap_or_default());

/// Whether this system lets a thread choose its core. macOS takes the choice as a hint, and on Apple Silicon refuses it.
pub(crate) fn is_possible() -> bool {
    static IS_POSSIBLE: LazyLock<bool> = LazyLock::new(|| {
        let trial = || CORES.first().is_some_and(|&core| core_affinity::set_for_current(core));
        !cfg!(target_os = "macos") && thread::spawn(trial).join().unwrap_or(false)
    });
    *IS_POSSIBLE
}

/// Ties the workers of the current pool to consecutive cores from the `first`, unless they need all of them.
pub(crate) fn pin(first: usize) -> Result<(), String> {
    if !is_possible() || rayon::current_num_threads() >= CORES.len() {
        return Ok(());
    }
    let place = |worker: usize| CORES[(first % CORES.len() + worker) % CORES.len()];
    let are_pinned = rayon::broadcast(|worker| core_affinity::set_for_current(place(worker.index())));
    if are_pinned.contains(&false) {
        Err("the system refuses to pin a worker to its core".to_owned())
    } else {
        Ok(())
    }
}
