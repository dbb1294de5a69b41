//! Times a scenario whose world fits in memory only once: it ticks on in place, without restoring.

use swarmbench_reports::{Case, LatencyRecorder, Verified};

use super::{
    Caller, Harness, MadeInput, Prepared,
    extras::{allocations_per_pass, events_per_item},
    instruments::{EachPass, Instrument, PhaseTimes, Unwatched},
    passes::{Ended, Passes, Stop},
    rounds::LEAST_ROUNDS,
    set_metrics,
};
use crate::{
    contract::{Fault, erased::AnyVariant},
    host::allocator,
};

/// Gives `case` its times, and the checksum of the world that it ends with.
pub(crate) fn measure(
    harness: &Harness,
    variant: &AnyVariant,
    mut made: MadeInput,
    case: &mut Case,
) -> Result<(), Fault> {
    harness.progress.show(0.0, format!("running {}", variant.name));
    let prepared = Prepared::new(harness, variant, &made.input)?;
    let method = &*prepared.method;
    let threads = case.threads;
    let (ended, heap) = harness.pools.on(threads, || {
        allocator::counted(|| {
            let state = method.start_in_place(made.input.whole_mut())?;
            let passes = Passes { ticks_on: true, ..Passes::plain(method, &made.input) };
            Some(passes.run_from(state, Stop::ONE_WINDOW, &mut Unwatched).1)
        })
    })?;
    let mut ended =
        ended.ok_or_else(|| Fault::too_large("it needs a copy of the world, which does not fit"))?;
    prepared.record(case, heap, made.bytes);

    let input = &made.input;
    if harness.settings.time.is_some() {
        ended = harness.as_caller(threads, harness.settings.cache, |caller| {
            time_windows(
                harness,
                Passes { ticks_on: true, caller, ..Passes::plain(method, input) },
                ended,
                case,
            )
        })?;
    }
    harness.pools.on(threads, || {
        let mut answered = ended.answer(method, input);
        answered.metrics.extend(input.metrics(&answered.answer));
        set_metrics(case, &answered.metrics);
        case.checksum = Some(input.checksum(&answered.answer).to_string());
        case.verified = Some(Verified::Invariants);
        input.validate(&answered.answer)
    })?
}

/// Runs a window for each sample, and one for each extra.
fn time_windows(harness: &Harness, passes: Passes, ended: Ended, case: &mut Case) -> Ended {
    let window = passes.input.window;
    let mut last = Some(ended);
    let mut tick_on = |passes: Passes, windows: usize, instrument: &mut dyn Instrument| {
        let state = last.take().expect("each run leaves a state").state;
        last = Some(passes.run_from(state, Stop::Passes((windows * window) as u64), instrument).1);
    };

    let mut ticks = EachPass::default();
    tick_on(passes, LEAST_ROUNDS, &mut ticks);
    let ticks_ns: Vec<u64> = ticks.0.iter().map(|time| time.as_nanos() as u64).collect();
    let mut latency = LatencyRecorder::default();
    ticks_ns.iter().for_each(|&ns| latency.record(ns));
    case.set_samples(
        ticks_ns.chunks(window).map(|ticks| ticks.iter().sum::<u64>() as f64 / window as f64).collect(),
    );
    case.latency = latency.summary(passes.input.shape.pass_name());
    case.unpaired = true;

    let mut phases = PhaseTimes::new(None);
    tick_on(passes, 1, &mut phases);
    case.phases = phases.into_phases();
    let warm = Passes { caller: Caller::Warm, ..passes };
    case.allocations =
        passes.caller.in_pool(|| allocations_per_pass(|allocations| tick_on(warm, 1, allocations)));
    if harness.settings.counters {
        case.counters =
            events_per_item(passes.caller, case.items as usize, |events| tick_on(passes, 1, events));
    }
    last.expect("each run leaves a state")
}
