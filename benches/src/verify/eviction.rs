//! Finds out whether a contestant that does not say so evicts its caches when it is asked to.
//!
//! It is asked for the shortest samples, warm and cold in turn. One that evicts either takes longer between
//! its passes or has slower ones. One that ignores the mode passes about once in 2,000 trials at worst.

use std::time::{Duration, Instant};

use crate::{
    contract::{Fault, Slice},
    protocol::{Cache, TimeRequest},
    subject::ProgramCase,
};

const PAIRS: usize = 9;

/// Less than reading any last-level cache takes.
const LEAST_EVICTING_NS: f64 = 200_000.0;

/// By how much a cold pass must be slower, where the evicting itself is too short to see.
const LEAST_SLOWDOWN: f64 = 1.2;

/// One sample, for each pass.
#[derive(Clone, Copy)]
struct Reading {
    timed_ns: f64,
    untimed_ns: f64,
}

/// Skips `case` unless it is seen to evict. Its input has so many `frames`, and a pass takes about `expected_ns`.
pub(super) fn require(case: &ProgramCase, frames: usize, expected_ns: f64) -> Result<(), Fault> {
    let read = |cache: Cache| {
        let request =
            TimeRequest { budget: Duration::ZERO, expected_ns, cache, slice: Slice::WHOLE, first_core: None };
        let begun = Instant::now();
        let timed_ns = case.sample(&request, frames)?.pass_ns;
        let wait_ns = begun.elapsed().as_nanos() as f64 / frames.max(1) as f64;
        Ok::<_, Fault>(Reading { timed_ns, untimed_ns: wait_ns - timed_ns })
    };
    let mut warm = Vec::new();
    let mut cold = Vec::new();
    for _ in 0..PAIRS {
        warm.push(read(Cache::Warm)?);
        cold.push(read(Cache::Cold)?);
        if !may_evict(&warm, &cold) {
            return Err(Fault::skipped(
                "it answers `cache cold` just as it answers `warm`, and lists no `caches` in its reply to `hello`; \
                 --cache warm would run it",
            ));
        }
    }
    Ok(())
}

/// Whether, in one of the two ways, every cold reading lies clearly above all warm ones but the highest.
fn may_evict(warm: &[Reading], cold: &[Reading]) -> bool {
    let is_apart = |is_above: fn(&Reading, &Reading) -> bool| {
        warm.iter().filter(|warm| !cold.iter().all(|cold| is_above(cold, warm))).count() <= 1
    };
    is_apart(|cold, warm| cold.untimed_ns > warm.untimed_ns + LEAST_EVICTING_NS)
        || is_apart(|cold, warm| cold.timed_ns > warm.timed_ns * LEAST_SLOWDOWN)
}
