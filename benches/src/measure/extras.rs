//! Finds what would tax a sample, in passes of their own after the rounds: phases, allocations and counters.

use std::{collections::BTreeMap, mem, time::Duration};

use swarmbench_reports::Latency;

use super::{
    Caller, CaseRun, Harness,
    instruments::{Allocations, Events, PhaseTimes},
    passes::{Passes, Stop, WarmUp},
};
use crate::{
    contract::{Fault, Shape, Slice},
    host::{allocator, counters},
    protocol::TimeRequest,
};

/// The ticks that a 99th percentile needs.
pub(super) const TAIL_TICKS: u64 = Latency::count_for(99.0);

/// Where the rounds gave fewer, more are run if that takes at most so many times `--time`.
const TAIL_TIMES: f64 = 5.0;

/// From this length on, timing its phases adds under 0.3% to a tick, which may then count too.
const UNTAXED_TICK_NS: f64 = 200_000.0;

/// Phases and counters each get `--time` divided by this.
const TIME_DIVISOR: u32 = 10;

/// Gives one of our variants its extras.
pub(super) fn measure_extras(harness: &Harness, run: &mut CaseRun, time: Duration) -> Result<(), Fault> {
    let slice = Slice::through(run.stride / 2, run.stride);
    let request = TimeRequest { slice, ..run.request(harness, time / TIME_DIVISOR) };
    let mut latency = mem::take(&mut run.latency);
    let missing_ns = TAIL_TICKS.saturating_sub(latency.count()) as f64 * run.pass_ns;
    let tops_up = run.input.shape == Shape::World
        && !run.is_rationed
        && run.pass_ns >= UNTAXED_TICK_NS
        && missing_ns <= TAIL_TIMES * time.as_nanos() as f64;

    let method = run.method()?;
    let mut case = run.case.clone();
    harness.as_caller(case.threads, request.cache, |caller| {
        let part = caller.in_pool(|| run.input.part(slice));
        let (passes, stop) = Passes::sampling(method, part.as_ref().unwrap_or(&run.input), &request, caller);
        if matches!(run.input.shape, Shape::World | Shape::Sequence) {
            let mut phases = PhaseTimes::new(tops_up.then_some((&mut latency, TAIL_TICKS)));
            passes.run(stop, &mut phases);
            case.phases = phases.into_phases();
        }
        if harness.settings.counters {
            case.counters =
                events_per_item(caller, passes.input.items(), |events| drop(passes.run(stop, events)));
        }
        // What allocates nothing from a new state allocates nothing once it is warm.
        case.allocations = run.first_allocations.and_then(|first| match first > 0.0 {
            true => warm_allocations(passes).map(|count| count * run.stride as f64),
            false => Some(0.0),
        });
    })?;
    run.case = case;
    run.latency = latency;
    Ok(())
}

/// The allocations of a pass, over one window after another has let the state's buffers grow.
fn warm_allocations(passes: Passes) -> Option<f64> {
    let warm = Passes { warm_up: WarmUp::Always, caller: Caller::Warm, expected_ns: f64::INFINITY, ..passes };
    passes
        .caller
        .in_pool(|| allocations_per_pass(|allocations| drop(warm.run(Stop::ONE_WINDOW, allocations))))
}

/// What `run` counts with the instrument, or `None` under an allocator that is not ours.
pub(super) fn allocations_per_pass(run: impl FnOnce(&mut Allocations)) -> Option<f64> {
    let mut allocations = Allocations::default();
    let ((), heap) = allocator::counted(|| run(&mut allocations));
    heap.map(|_| allocations.per_pass())
}

/// What `run` counts with the instrument on the pool of `caller`, for each of the `items` of a pass.
pub(super) fn events_per_item(
    caller: Caller,
    items: usize,
    run: impl FnOnce(&mut Events),
) -> BTreeMap<String, f64> {
    let mut events = Events { counters: caller.in_pool(counters::open), passes: 0 };
    if !events.counters.is_empty() {
        run(&mut events);
    }
    counters::per_item(events.counters, events.passes as f64 * items as f64)
}
