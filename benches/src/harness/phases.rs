//! Times the phases of a scenario's tick, in windows of their own so that no sample is taxed.

use std::time::{Duration, Instant};

use swarmbench_reports::{Latency, LatencyRecorder, Phase};

use super::{Fault, Field, Harness, evict::evict};
use crate::{
    Probe,
    contract::erased::{AnyInput, AnyMethod, State},
};

pub(super) const TAIL_TICKS: u64 = Latency::count_for(99.0);

/// Where the rounds gave fewer, more are run if that takes at most so many times `--time`.
const TAIL_TIMES: f64 = 5.0;

/// From this length on, timing its phases adds under 0.3% to a tick, which may then count too.
const UNTAXED_TICK_NS: f64 = 200_000.0;

/// A longer window is not worth a warm-up.
const WARM_UP_NS: f64 = 0.5e9;

/// Gives the entrant at `index` its phases and, where that is cheap, enough ticks for a tail.
pub(super) fn measure(
    harness: &Harness,
    field: &mut Field,
    index: usize,
    time: Duration,
) -> Result<(), Fault> {
    let (input, entrant) = (&*field.input, &mut field.entrants[index]);
    let method = entrant.method.as_deref().expect("a case that passed has a method");
    let (tick_ns, latency) = (entrant.pass_ns, &mut entrant.latency);
    let missing_ns = TAIL_TICKS.saturating_sub(latency.count()) as f64 * tick_ns;
    let tops_up = tick_ns >= UNTAXED_TICK_NS && missing_ns <= TAIL_TIMES * time.as_nanos() as f64;

    entrant.case.phases = harness.on(entrant.case.threads, || {
        let mut state = method.start(input, 1);
        if tick_ns * input.window() as f64 <= WARM_UP_NS {
            method.time(input, &mut state, input.window(), &Probe::default());
            method.restore(input, &mut state);
        }
        let (begun, mut watch) = (Instant::now(), Watch::new(harness));
        loop {
            watch.window(method, input, &mut state, Some(&mut *latency).filter(|_| tops_up));
            if begun.elapsed() >= time / 10 && (!tops_up || latency.count() >= TAIL_TICKS) {
                return watch.phases();
            }
            method.restore(input, &mut state);
        }
    })?;
    Ok(())
}

/// The phases of some whole windows.
pub(super) struct Watch {
    probe: Probe,
    ticks: usize,
    cold: bool,
}

impl Watch {
    pub(super) fn new(harness: &Harness) -> Self {
        Self { probe: Probe::for_phases(), ticks: 0, cold: harness.settings.cold }
    }

    pub(super) fn window(
        &mut self,
        method: &dyn AnyMethod,
        input: &dyn AnyInput,
        state: &mut State,
        mut latency: Option<&mut LatencyRecorder>,
    ) {
        for _ in 0..input.window() {
            if self.cold {
                evict();
            }
            let time = method.time(input, state, 1, &self.probe);
            latency.iter_mut().for_each(|latency| latency.record(time.as_nanos() as u64));
            self.ticks += 1;
        }
    }

    /// The mean time of each phase per tick, counting the ticks that go without it.
    pub(super) fn phases(self) -> Vec<Phase> {
        let times = self.probe.into_phase_times().into_iter();
        times.map(|(name, time)| Phase::new(name, time.as_nanos() as f64 / self.ticks as f64)).collect()
    }
}
