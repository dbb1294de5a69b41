//! Times as many more single passes as the p99 needs that `--budget` is about.

use std::time::Duration;

use super::{
    CaseRun, Harness,
    extras::TAIL_TICKS,
    instruments::EachPass,
    passes::{Passes, Stop},
};
use crate::contract::{Fault, Shape};

/// The most that the passes themselves may take for one case. It is enough for a budget of 100 ms.
const MOST_NS: f64 = 30e9;

/// Does nothing for a case whose best sample is already late, or for a sequence, whose p99 is of its own frames.
pub(super) fn complete_tail(harness: &Harness, run: &mut CaseRun) -> Result<(), Fault> {
    let Some(budget) = harness.settings.budget else { return Ok(()) };
    let is_batch = run.input.shape == Shape::Batch;
    let missing = TAIL_TICKS.saturating_sub(if is_batch { &run.pass_latency } else { &run.latency }.count());
    let least_ns = run.samples_ns().into_iter().fold(f64::INFINITY, f64::min);
    let may_fit = least_ns <= budget.as_nanos() as f64;
    let is_affordable = !run.is_rationed && missing as f64 * least_ns <= MOST_NS;
    if missing == 0 || !may_fit || !is_affordable || run.input.shape == Shape::Sequence {
        return Ok(());
    }

    harness.progress.show(1.0, format!("timing the tail of {}", run.case.variant));
    let request = run.request(harness, Duration::ZERO);
    let method = run.method()?;
    let mut passes = EachPass::default();
    harness.as_caller(run.case.threads, request.cache, |caller| {
        Passes::sampling(method, &run.input, &request, caller).0.run(Stop::Passes(missing), &mut passes);
    })?;
    let recorder = if is_batch { &mut run.pass_latency } else { &mut run.latency };
    passes.0.iter().for_each(|time| recorder.record(time.as_nanos() as u64));
    Ok(())
}
