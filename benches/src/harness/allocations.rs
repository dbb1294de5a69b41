//! Counts the allocations of a warm pass.

use super::{Sampler, field::Entrant, sample::WARM_UP_NS};
use crate::{CountingAllocator, Probe, contract::TUNED};

/// The mean over one window in the current pool, after another has let the state's buffers grow. The
/// sampler's input is a slice of `stride`.
///
/// A window too long for a warm-up is counted as its samples run it, from a new state. `tuned` is the
/// exception, because whether it settles at 0 is worth the wait.
pub(super) fn per_pass(sampler: &Sampler, entrant: &Entrant, stride: usize) -> Option<f64> {
    let (&Sampler { method, input, .. }, first) = (sampler, entrant.first_allocations?);
    let (window, probe) = (input.window(), Probe::default());
    let is_slow = entrant.pass_ns * window as f64 / stride as f64 > WARM_UP_NS;
    if first == 0.0 || (is_slow && entrant.case.variant != TUNED) {
        return Some(first);
    }
    let mut state = method.start(input, 1);
    method.time(input, &mut state, window, &probe);
    if sampler.restores() {
        method.restore(input, &mut state);
    }
    let count = CountingAllocator::allocations(|| _ = method.time(input, &mut state, window, &probe))?;
    Some((count * stride as u64) as f64 / window as f64)
}
