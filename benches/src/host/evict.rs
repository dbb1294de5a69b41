//! Makes the processor forget the last pass, for `--cache cold` and `--cache frame`.

use std::{hint::black_box, sync::LazyLock};

use swarmbench_engine::Random;

use super::caches;

/// For processors that do not say how large their caches are.
const LEAST_BYTES: u64 = 64 << 20;

/// More than the entries of a predictor's history tables.
const RANDOM_BRANCHES: usize = 100_000;

/// Written once, so that its pages are its own.
static FILLER: LazyLock<Vec<u8>> = LazyLock::new(|| vec![1; bytes()]);

/// What a thread reads to evict its caches: twice the largest, since replacement is not strictly by age.
pub(crate) fn bytes() -> usize {
    static BYTES: LazyLock<u64> =
        LazyLock::new(|| caches::sizes().last().map_or(0, |last| 2 * last).max(LEAST_BYTES));
    *BYTES as usize
}

/// Fills the caches and the branch history of every worker of the current pool with noise.
pub(crate) fn evict() {
    rayon::broadcast(|worker| {
        black_box(black_box(&FILLER).iter().step_by(64).fold(0, |sum, byte| sum ^ byte));
        let mut random = Random::new(0, worker.index() as u64, 0);
        for _ in 0..RANDOM_BRANCHES {
            if random.next_u64() & 1 == 0 {
                black_box(());
            }
        }
    });
}
