//! One sample: a new state, a warm-up, then timed passes with the restores left out.

use std::time::{Duration, Instant};

use swarmbench_reports::LatencyRecorder;

use super::{Fault, Field, Harness, counters::Counters, evict::evict, field::Entrant};
use crate::{
    Probe,
    contract::erased::{AnyInput, AnyMethod, State},
};

/// The least time between two readings of the clock, which then cost about 1%.
const CLOCKED_NS: f64 = 5000.0;

/// A longer window is not worth running twice, and hides its first page faults anyway.
pub(super) const WARM_UP_NS: f64 = 2e9;

/// Copies of a state that are timed together must still fit in the level 1 or 2 cache.
const COPIES_BYTES: f64 = 256e3;

/// When a sample ends. It always times at least one window.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Stop {
    /// By the wall clock, untimed steps included.
    After(Duration),
    Passes(u64),
}

/// What is recorded beside the sample.
pub(crate) enum Watch<'a> {
    Nothing,
    Passes(&'a mut LatencyRecorder),
    Items(&'a mut LatencyRecorder),
    /// The processor's events, and the passes that they were counted over.
    Events(&'a mut Counters, &'a mut u64),
}

pub(crate) struct Sampler<'a> {
    pub(crate) method: &'a dyn AnyMethod,
    pub(crate) input: &'a dyn AnyInput,
    /// About what a pass takes.
    pub(crate) pass_ns: f64,
    pub(crate) working_bytes: f64,
    pub(crate) warm_up: bool,
    pub(crate) cold: bool,
}

impl<'a> Sampler<'a> {
    /// Turns to a slice of the input, and gives the budget for it. A slice runs once, because a
    /// replay would train the caches as the whole batch cannot.
    pub(crate) fn narrow_to(&mut self, slice: &'a dyn AnyInput) -> Duration {
        (self.input, self.warm_up) = (slice, false);
        Duration::ZERO
    }

    /// Whether a used state is restored before each window.
    pub(super) fn restores(&self) -> bool {
        self.method.needs_restore() || self.input.window() > 1
    }

    /// The mean time of a pass in the current pool, and the state that the last one left.
    pub(crate) fn sample(&self, stop: Stop, mut watch: Watch) -> (f64, State) {
        let Self { method, input, .. } = *self;
        let (begun, window) = (Instant::now(), input.window());
        let restores = self.restores();
        let probe = Probe::new(if matches!(watch, Watch::Items(_)) { input.items() } else { 0 });

        // Each stretch between restores is `readings` of the clock, over `passes` on each of `copies`.
        let window_ns = (self.pass_ns * window as f64).max(1.0);
        let burst = (CLOCKED_NS / window_ns).ceil() as usize;
        let (readings, passes, copies) = if self.cold || matches!(watch, Watch::Passes(_) | Watch::Items(_)) {
            (window, 1, 1)
        } else if restores {
            (1, window, burst.min((COPIES_BYTES / self.working_bytes) as usize).max(1))
        } else {
            (1, burst, 1)
        };

        let mut state = method.start(input, copies);
        let mut used = self.warm_up && window_ns <= WARM_UP_NS;
        if used {
            method.time(input, &mut state, readings * passes, &probe);
        }
        let (mut total, mut count) = (Duration::ZERO, 0);
        loop {
            if used && restores {
                method.restore(input, &mut state);
            }
            used = true;
            for _ in 0..readings {
                if self.cold {
                    evict();
                }
                let mut run = || method.time(input, &mut state, passes, &probe);
                let time =
                    if let Watch::Events(counters, _) = &mut watch { counters.during(run) } else { run() };
                (total, count) = (total + time, count + (passes * copies) as u64);
                match &mut watch {
                    Watch::Nothing => {}
                    Watch::Events(_, counted) => **counted = count,
                    Watch::Passes(latency) => latency.record(time.as_nanos() as u64),
                    Watch::Items(latency) => {
                        probe.times_ns().into_iter().flatten().for_each(|ns| latency.record(ns))
                    }
                }
            }
            if match stop {
                Stop::After(budget) => begun.elapsed() >= budget,
                Stop::Passes(wanted) => count >= wanted,
            } {
                return (total.as_nanos() as f64 / count as f64, state);
            }
        }
    }
}

impl Field {
    /// A sampler for an entrant that is running, over the whole input.
    pub(super) fn sampler<'a>(&'a self, harness: &Harness, entrant: &'a Entrant) -> Sampler<'a> {
        Sampler {
            method: entrant.method.as_deref().expect("a case that passed has a method"),
            input: &*self.input,
            pass_ns: entrant.pass_ns,
            working_bytes: self.working_bytes,
            warm_up: true,
            cold: harness.settings.cold,
        }
    }

    /// One sample of the entrant at `index`, outside any rounds.
    pub(crate) fn sample(&mut self, harness: &Harness, index: usize, stop: Stop) -> Result<f64, Fault> {
        let entrant = &self.entrants[index];
        entrant.fault().map_or(Ok(()), Err)?;
        let sampler = self.sampler(harness, entrant);
        let pass_ns = harness.on(entrant.case.threads, || sampler.sample(stop, Watch::Nothing).0)?;
        self.entrants[index].pass_ns = pass_ns;
        Ok(pass_ns)
    }
}
