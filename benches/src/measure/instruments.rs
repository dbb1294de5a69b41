//! What watches the loop of [`Passes`](super::passes::Passes), and records more than the mean time.

use std::time::Duration;

use swarmbench_reports::{LatencyRecorder, Phase};

use crate::{
    contract::Probe,
    host::{allocator, counters::Counters},
};

/// Runs a stretch of passes under a probe, and gives its time.
pub(super) type Stretch<'a> = &'a mut dyn FnMut(&Probe) -> Duration;

/// Watches the timed windows of the loop. It does not see the warm-up.
pub(super) trait Instrument {
    /// Whether every stretch must be one pass.
    fn times_single_passes(&self) -> bool {
        false
    }

    /// Runs a `stretch` of so many `passes`, and gives its time.
    fn timed(&mut self, _passes: u64, stretch: Stretch) -> Duration {
        stretch(&Probe::default())
    }

    /// Runs `work` that lies between stretches, such as a restore.
    fn untimed(&mut self, work: &mut (dyn FnMut() + Send)) {
        work();
    }

    /// Whether the loop should go on although it is due to stop.
    fn wants_more(&self) -> bool {
        false
    }

    /// Whether the loop should end at once. It then leaves no answer.
    fn has_seen_enough(&self) -> bool {
        false
    }
}

/// Records nothing.
pub(super) struct Unwatched;

impl Instrument for Unwatched {}

/// Records the time of each pass or, for a batch, of each item.
pub(super) struct Latencies<'a> {
    pub(super) recorder: &'a mut LatencyRecorder,
    /// On for the items of a batch.
    pub(super) probe: Probe,
    /// Gets the time of each pass whose items are recorded.
    pub(super) batch_passes: &'a mut Vec<Duration>,
}

impl Instrument for Latencies<'_> {
    fn times_single_passes(&self) -> bool {
        true
    }

    fn timed(&mut self, _: u64, stretch: Stretch) -> Duration {
        let time = stretch(&self.probe);
        if self.probe.is_on() {
            self.probe.times_ns().into_iter().flatten().for_each(|ns| self.recorder.record(ns));
            self.batch_passes.push(time);
        } else {
            self.recorder.record(time.as_nanos() as u64);
        }
        time
    }
}

/// Counts the allocations of the passes. The loop must run within [`allocator::counted`].
#[derive(Default)]
pub(super) struct Allocations {
    /// What the passes are given.
    pub(super) probe: Probe,
    count: u64,
    passes: u64,
}

impl Allocations {
    pub(super) fn under(probe: Probe) -> Self {
        Self { probe, ..Self::default() }
    }

    pub(super) fn per_pass(&self) -> f64 {
        self.count as f64 / self.passes as f64
    }
}

impl Instrument for Allocations {
    fn timed(&mut self, passes: u64, stretch: Stretch) -> Duration {
        let before = allocator::allocations_so_far();
        let time = stretch(&self.probe);
        self.count += allocator::allocations_so_far().saturating_sub(before);
        self.passes += passes;
        time
    }
}

/// Counts the processor's events during the passes.
pub(super) struct Events {
    pub(super) counters: Counters,
    pub(super) passes: u64,
}

impl Instrument for Events {
    fn timed(&mut self, passes: u64, stretch: Stretch) -> Duration {
        self.passes += passes;
        self.counters.during(|| stretch(&Probe::default()))
    }
}

/// Times the phases of each tick.
pub(super) struct PhaseTimes<'a> {
    probe: Probe,
    ticks: u64,
    /// Gets the time of each tick too, until it has so many.
    top_up: Option<(&'a mut LatencyRecorder, u64)>,
}

impl<'a> PhaseTimes<'a> {
    pub(super) fn new(top_up: Option<(&'a mut LatencyRecorder, u64)>) -> Self {
        Self { probe: Probe::for_phases(), ticks: 0, top_up }
    }

    /// The mean time of each phase per tick, counting the ticks that go without it.
    pub(super) fn into_phases(self) -> Vec<Phase> {
        let times = self.probe.into_phase_times().into_iter();
        times.map(|(name, time)| Phase::new(name, time.as_nanos() as f64 / self.ticks as f64)).collect()
    }
}

impl Instrument for PhaseTimes<'_> {
    fn times_single_passes(&self) -> bool {
        true
    }

    fn timed(&mut self, ticks: u64, stretch: Stretch) -> Duration {
        let time = stretch(&self.probe);
        self.ticks += ticks;
        if let Some((recorder, _)) = &mut self.top_up {
            recorder.record(time.as_nanos() as u64);
        }
        time
    }

    fn wants_more(&self) -> bool {
        self.top_up.as_ref().is_some_and(|(recorder, wanted)| recorder.count() < *wanted)
    }
}

/// Keeps the time of every pass.
#[derive(Default)]
pub(super) struct EachPass(pub(super) Vec<Duration>);

impl Instrument for EachPass {
    fn times_single_passes(&self) -> bool {
        true
    }

    fn timed(&mut self, _: u64, stretch: Stretch) -> Duration {
        *self.0.push_mut(stretch(&Probe::default()))
    }
}
