//! How a pass is cut into rayon jobs.

/// More jobs than threads let a thread that finishes early take work from one that was held up.
const JOBS_PER_THREAD: usize = 4;

/// The number of jobs for `work` units, none smaller than `least`. Rayon runs a lone job on the
/// calling thread, so a small input never pays for waking a worker.
pub(crate) fn count(work: usize, least: usize) -> usize {
    match rayon::current_num_threads() {
        1 => 1,
        threads => (work / least).clamp(1, threads * JOBS_PER_THREAD),
    }
}

/// The items in one job, when each of `items` is `cost` units of work. Never 0.
pub(crate) fn length(items: usize, cost: usize, least: usize) -> usize {
    items.div_ceil(count(items.saturating_mul(cost), least)).max(1)
}

/// The rows of a row-major grid of `cells`. Panics unless they are whole.
pub(crate) fn height(cells: usize, width: usize) -> usize {
    assert!(cells.is_multiple_of(width), "{cells} cells are not whole rows of {width}");
    cells.checked_div(width).unwrap_or(0)
}
