//! Each variant of the grid and point kernels gives its reference's answer, at awkward sizes, on
//! degenerate inputs and at several thread counts.

mod ability;
mod block;
mod circles;
mod decay;
mod flock;
mod lookahead;
mod nearest;
mod neighbours;
mod points;
mod scan;
mod schedule;
mod spread;

use std::sync::LazyLock;

use proptest::{prelude::*, sample::select, test_runner::RngSeed};
use rayon::{ThreadPool, ThreadPoolBuilder};
use swarmbench_engine::{Grid, Random};

/// The same cases on every run, so that a failure in CI can be repeated.
fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Runs `check` with 1, 2 and 5 threads.
fn in_each_pool(mut check: impl FnMut() + Send) {
    static POOLS: LazyLock<[ThreadPool; 3]> = LazyLock::new(|| {
        [1, 2, 5].map(|threads| ThreadPoolBuilder::new().num_threads(threads).build().unwrap())
    });
    POOLS.iter().for_each(|pool| pool.install(&mut check));
}

/// A grid's side: often next to the width of a vector, a word or a tile.
fn side() -> impl Strategy<Value = usize> {
    prop_oneof![select(&[0, 1, 2, 15, 16, 17, 63, 64, 65, 127, 128, 129][..]), 0..200_usize]
}

fn random_grid<T>(width: usize, height: usize, seed: u64, mut cell: impl FnMut(&mut Random) -> T) -> Grid<T> {
    let mut random = Random::new(seed, 0, 0);
    Grid::from_cells(width, height, (0..width * height).map(|_| cell(&mut random)).collect()).unwrap()
}
