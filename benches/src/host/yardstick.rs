//! Two fixed loops, timed after each sample, by which `compare` sees what state the machine was in.
//!
//! Run files keep their times for good, so any change to a loop must raise [`VERSION`].

use std::{
    hint::black_box,
    sync::{
        LazyLock,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use swarmbench_reports::Yardstick;

const VERSION: u32 = 1;

/// About half a millisecond.
const COMPUTE_STEPS: u64 = 100_000;

/// The loop reads one part at a time, so that each has left the caches when its turn comes again.
const PART_WORDS: usize = 1 << 18;
const PARTS: usize = 32;
static MEMORY: LazyLock<Vec<u64>> = LazyLock::new(|| vec![1; PART_WORDS * PARTS]);
static NEXT_PART: AtomicUsize = AtomicUsize::new(0);

/// The loops repeat for this share of the sample before them, to see as much of a long one's noise.
const SHARE: f64 = 0.05;

pub(crate) fn new() -> Yardstick {
    LazyLock::force(&MEMORY);
    let mut yardstick = Yardstick::default();
    yardstick.version = VERSION;
    yardstick
}

/// Adds a reading from every worker of the current pool. Call it straight after the `sample`, on the
/// same thread: one that has slept gets a fresh time slice, and would not see that cores are scarce.
pub(crate) fn read(yardstick: &mut Yardstick, sample: Duration) {
    let mut times = [Duration::ZERO; 2];
    let mut count = 0;
    while count == 0 || times[0] + times[1] < sample.mul_f64(SHARE) {
        for (time, work) in times.iter_mut().zip([compute, read_memory]) {
            let start = Instant::now();
            black_box(rayon::broadcast(|_| work()));
            *time += start.elapsed();
        }
        count += 1;
    }
    let [compute, memory] = times.map(|time| (time / count).as_nanos() as f64);
    yardstick.compute_ns.push(compute);
    yardstick.memory_ns.push(memory);
}

/// Eight chains of arithmetic and table look-ups. They fill the core, so a busy sibling thread slows
/// this loop at least as much as it slows a kernel.
#[inline(never)]
fn compute() -> u64 {
    let table: [u64; 256] =
        black_box(std::array::from_fn(|index| (index as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)));
    let mut chains = black_box([1_u64, 2, 3, 4, 5, 6, 7, 8]);
    for step in 0..COMPUTE_STEPS {
        for chain in &mut chains {
            *chain = (chain.rotate_left(13) ^ step).wrapping_add(table[(*chain >> 56) as usize]);
        }
    }
    chains.into_iter().fold(0, u64::wrapping_add)
}

/// One word of each cache line, so that the compiler's choice of vector code cannot show.
#[inline(never)]
fn read_memory() -> u64 {
    let part = &MEMORY[NEXT_PART.fetch_add(1, Relaxed) % PARTS * PART_WORDS..][..PART_WORDS];
    black_box(part).iter().step_by(8).fold(0, |sum, word| sum ^ word)
}
