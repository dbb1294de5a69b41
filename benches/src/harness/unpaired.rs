//! Runs a scenario whose world fits in memory only once: each case builds the world anew, and ticks
//! on without restoring.

use swarmbench_reports::{Case, LatencyRecorder, Status};

use super::{
    Fault, Field, Harness, Plan, counters, evict::evict, field::Made, judge, phases::Watch,
    rounds::MIN_ROUNDS, setup::Prepared,
};
use crate::{
    CountingAllocator, Error, Probe, Request, allocator,
    contract::{erased::AnyVariant, json_number},
};

/// Variants are compared with the reference at this fraction of the size, or at the default size.
const SMALLER_BY: usize = 8;

pub(super) fn run(harness: &Harness, plan: &Plan) -> Result<Vec<Case>, Error> {
    let mut all = Vec::new();
    for request in &plan.requests {
        let small = request.with_size((request.size() / SMALLER_BY).min(request.default_size));
        let verdicts = match Field::checked(harness, plan, &small)? {
            Ok(field) => field.into_cases(),
            Err(fault) => return Ok(harness.all_rejected(plan, &fault)),
        };
        let mut cases = Vec::new();
        for verdict in verdicts {
            let variant = plan.workload.variant(&verdict.variant).expect("cases name their variants");
            let mut case = harness.blank_case(plan, request, variant.name, verdict.threads);
            let outcome = match verdict.reason {
                Some(reason) => Err(judge::at_size(small.size(), Fault { status: verdict.status, reason })),
                None => Made::new(harness, plan, request)?
                    .and_then(|made| tick_on(harness, request, variant, made, &mut case)),
            };
            outcome.unwrap_or_else(|fault| fault.mark(&mut case));
            cases.push(case);
        }
        let mut together: Vec<&mut Case> = cases.iter_mut().collect();
        judge::reject_dissent(&mut together);
        judge::spread_wrong(&mut together);
        // These worlds are some windows older than a paired run's answer, and would look changed.
        cases.iter_mut().filter(|case| case.status == Status::Ok).for_each(|case| case.checksum = None);
        all.extend(cases);
    }
    Ok(all)
}

fn tick_on(
    harness: &Harness,
    request: &Request,
    variant: &AnyVariant,
    mut made: Made,
    case: &mut Case,
) -> Result<(), Fault> {
    harness.show(0, 1, format!("running {}", variant.name));
    harness.untimed(|| made.describe(request, [&mut *case]))?;
    let prepared = Prepared::new(harness, variant, &*made.input)?;
    let (method, input, probe) = (&prepared.method, &mut *made.input, Probe::default());
    harness.on(case.threads, || {
        let window = input.window();
        let (state, heap) = allocator::counted(|| {
            let mut state = method.start_in_place(input)?;
            method.time(input, &mut state, window, &probe);
            Some(state)
        });
        let mut state =
            state.ok_or_else(|| Fault::skipped("it needs a copy of the world, which does not fit"))?;
        prepared.record(case, heap, made.bytes);
        if harness.settings.time.is_some() {
            let mut latency = LatencyRecorder::default();
            let mut tick = |_| {
                if harness.settings.cold {
                    evict();
                }
                let ns = method.time(input, &mut state, 1, &probe).as_nanos() as u64;
                latency.record(ns);
                ns as f64
            };
            case.set_samples(
                (0..MIN_ROUNDS).map(|_| (0..window).map(&mut tick).sum::<f64>() / window as f64).collect(),
            );
            (case.latency, case.unpaired) = (latency.summary("tick"), true);
            let mut watch = Watch::new(harness);
            watch.window(&**method, input, &mut state, None);
            case.phases = watch.phases();
            let mut run = || _ = method.time(input, &mut state, window, &probe);
            let mut counters = harness.settings.counters.then(counters::open);
            let allocations = CountingAllocator::allocations(|| match &mut counters {
                Some(counters) => counters.during(run),
                None => run(),
            });
            case.allocations = allocations.map(|count| count as f64 / window as f64);
            case.counters = counters
                .map(|counters| counters::over(counters, window as f64 * case.items as f64))
                .unwrap_or_default();
        }
        let (answer, metrics) = method.finish(input, state);
        case.metrics = metrics.into_iter().map(|(name, value)| (name.into(), json_number(value))).collect();
        case.checksum = Some(input.checksum(&answer).to_string());
        case.verified = Some(judge::INVARIANTS.to_owned());
        input.validate(&answer).map_err(Fault::wrong)
    })?
}
