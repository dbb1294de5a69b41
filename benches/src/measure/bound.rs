//! The most that 16 cores could gain over one in a scenario, by the work and the critical path of its ticks.

use std::{sync::Arc, time::Duration};

use swarmbench_engine::critical_path::{self, PhaseTime};
use swarmbench_reports::Case;
use swarmbench_scenarios::scenario::json_number;

use super::{
    CaseRun, Harness,
    instruments::{Instrument, Stretch},
    passes::{Passes, Stop, WarmUp},
};
use crate::{
    contract::{Fault, Probe, Shape},
    subject::Subject,
};

/// The cores that [`Case::BOUND`] names.
const CORES: usize = 16;

/// The replays of the window get `--time` divided by this.
const TIME_DIVISOR: u32 = 10;

/// A tick that needs all its threads at once gets no bound. It is known by taking so many times its
/// expected time, and [`LEAST_TIMEOUT`] more.
const TIMEOUT_TIMES: f64 = 20.0;
const LEAST_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Clone, Copy)]
struct Bound {
    speed_up: f64,
    limiting_phase: &'static str,
}

/// Keeps the phases of each tick of a window. An interrupt can only lengthen a job, so of a tick's
/// replays it keeps the shortest.
struct CriticalPaths {
    by_tick: Vec<Vec<PhaseTime>>,
    ticks: usize,
}

/// Gives each scenario's case among `runs` its bound. A variant has the same one at every thread count.
pub(super) fn measure_bounds(harness: &Harness, runs: &mut [CaseRun], time: Duration) {
    let is_same =
        |a: &CaseRun, b: &CaseRun| a.case.variant == b.case.variant && Arc::ptr_eq(&a.input, &b.input);
    for alike in runs.chunk_by_mut(is_same) {
        let mut bound = None;
        let is_ours = |run: &&mut CaseRun| matches!(run.subject, Some(Subject::Variant(_)));
        for run in alike.iter_mut().filter(is_ours).filter(|run| run.input.shape == Shape::World) {
            run.attempt(|run| {
                if bound.is_none() {
                    bound = Some(measure(harness, run, time / TIME_DIVISOR)?);
                }
                bound.flatten().inspect(|bound| bound.record(&mut run.case));
                Ok(())
            });
        }
    }
}

fn measure(harness: &Harness, run: &CaseRun, budget: Duration) -> Result<Option<Bound>, Fault> {
    harness.progress.show(1.0, format!("finding the critical path of {}", run.case.variant));
    let expected_ns = run.pass_ns * run.case.threads as f64;
    let passes = Passes { expected_ns, warm_up: WarmUp::IfShort, ..Passes::plain(run.method()?, &run.input) };
    let window_s = expected_ns * run.input.window as f64 / 1e9;
    let timeout = LEAST_TIMEOUT + budget + Duration::from_secs_f64(TIMEOUT_TIMES * window_s);
    let mut paths = CriticalPaths { by_tick: vec![Vec::new(); run.input.window], ticks: 0 };
    let replay = || drop(passes.run(Stop::After(budget), &mut paths));
    let ended = harness.pools.on(run.case.threads, || critical_path::alone(CORES, timeout, replay))?;
    Ok(ended.and_then(|()| paths.bound()))
}

impl Bound {
    fn record(&self, case: &mut Case) {
        case.metrics.insert(Case::BOUND.to_owned(), json_number((self.speed_up * 100.0).round() / 100.0));
        case.limiting_phase = Some(self.limiting_phase.to_owned());
    }
}

impl CriticalPaths {
    fn bound(&self) -> Option<Bound> {
        let times = || self.by_tick.iter().flatten();
        let work: Duration = times().map(|time| time.work).sum();
        let least = least_of(times());
        // What a phase takes beyond an even share of its work.
        let excess = |phase: &&str| -> Duration {
            let own = times().filter(|time| time.phase == *phase);
            own.map(|time| time.least.saturating_sub(time.work / CORES as u32)).sum()
        };
        let mut phases: Vec<&'static str> = times().map(|time| time.phase).collect();
        phases.sort_unstable();
        phases.dedup();
        let limiting_phase = phases.into_iter().max_by_key(excess)?;
        (!least.is_zero()).then(|| Bound { speed_up: work.div_duration_f64(least), limiting_phase })
    }
}

fn least_of<'a>(times: impl IntoIterator<Item = &'a PhaseTime>) -> Duration {
    times.into_iter().map(|time| time.least).sum()
}

impl Instrument for CriticalPaths {
    fn times_single_passes(&self) -> bool {
        true
    }

    fn timed(&mut self, _: u64, stretch: Stretch) -> Duration {
        let mut time = Duration::ZERO;
        let phases = critical_path::record(|| time = stretch(&Probe::default()));
        let tick = self.ticks % self.by_tick.len();
        self.ticks += 1;
        let kept = &mut self.by_tick[tick];
        if kept.is_empty() || least_of(&phases) < least_of(&*kept) {
            *kept = phases;
        }
        time
    }
}
