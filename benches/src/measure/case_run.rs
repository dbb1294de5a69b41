//! A case on its way from verified to timed.

use std::{sync::Arc, time::Duration};

use swarmbench_engine::Checksum;
use swarmbench_reports::{Case, Frames, Latency, LatencyRecorder, Status};
use swarmbench_scenarios::scenario::json_number;

use crate::{
    contract::{
        Fault, Shape,
        erased::{Answer, Input, Metrics},
    },
    host::clock,
    protocol::Times,
    subject::Subject,
};

/// A slice takes about this share of `--time`, and a batch is sliced once it takes twice that.
const SLICE_SHARE: f64 = 0.125;

/// With fewer items for each thread, waiting for the last one would show in a slice's time.
const SLICE_ITEMS: usize = 48;

/// The least `--time` that slices are cut for.
const LEAST_TIME: Duration = Duration::from_millis(1);

/// A single time of fewer ticks of the clock is off by over a tenth.
const LEAST_EXACT_TICKS: u64 = 10;

pub(crate) struct CaseRun {
    pub(crate) case: Case,
    pub(crate) input: Arc<Input>,
    /// `None` until the case has been verified, and once it has been rejected.
    pub(crate) subject: Option<Subject>,
    pub(crate) expected: Expected,
    /// About what a pass over the whole input takes.
    pub(crate) pass_ns: f64,
    /// The allocations of a pass from a new state.
    pub(crate) first_allocations: Option<f64>,
    /// What each item of a batch costs this variant, by which a slice's time is scaled to the whole.
    pub(crate) weights: Option<Arc<[u64]>>,
    /// Whether it is a reference that nobody named, and gets no time beyond what ranking it needs.
    pub(crate) is_rationed: bool,
    /// Whether it is a variant whose time on a slice of a batch scales to the whole.
    pub(crate) can_be_sliced: bool,
    /// Each sample times one in so many items.
    pub(super) stride: usize,
    pub(crate) latency: LatencyRecorder,
    /// The whole passes of a batch, whose `latency` is of its items.
    pub(super) pass_latency: LatencyRecorder,
    pub(super) samples: Vec<Times>,
}

/// What the answers of a case's timed passes must equal, beside its checksum.
#[derive(Clone, Default)]
pub(crate) struct Expected {
    /// A whole answer that passed, against which slices of a batch and contestants are checked.
    pub(crate) answer: Option<Arc<Answer>>,
    pub(crate) frame_checksums: Vec<Checksum>,
}

impl CaseRun {
    pub(crate) fn new(case: Case, input: &Arc<Input>) -> Self {
        Self {
            case,
            input: Arc::clone(input),
            subject: None,
            expected: Expected::default(),
            pass_ns: 0.0,
            first_allocations: None,
            weights: None,
            is_rationed: false,
            can_be_sliced: false,
            stride: 1,
            latency: LatencyRecorder::default(),
            pass_latency: LatencyRecorder::default(),
            samples: Vec::new(),
        }
    }

    pub(crate) fn is_running(&self) -> bool {
        self.case.status == Status::Ok
    }

    /// Its subject, or why it is not running.
    pub(crate) fn subject(&self) -> Result<&Subject, Fault> {
        match Fault::of(&self.case) {
            Some(fault) => Err(fault),
            None => Ok(self.subject.as_ref().expect("a case that passed has a subject")),
        }
    }

    pub(crate) fn reject(&mut self, fault: &Fault) {
        fault.mark(&mut self.case);
        self.subject = None;
    }

    /// Does a `step` if it is still running, and rejects it if that fails.
    pub(crate) fn attempt(&mut self, step: impl FnOnce(&mut Self) -> Result<(), Fault>) {
        if self.is_running()
            && let Err(fault) = step(self)
        {
            self.reject(&fault);
        }
    }

    /// The stride of the slices in which it would be timed for so long, 1 for the whole input.
    pub(crate) fn stride_for(&self, time: Duration) -> usize {
        if !self.can_be_sliced {
            return 1;
        }
        let wanted = self.pass_ns / (SLICE_SHARE * time.max(LEAST_TIME).as_nanos() as f64);
        let most = self.input.items() / (SLICE_ITEMS * self.case.threads);
        1 << (wanted as usize).min(most).max(1).ilog2()
    }

    /// About what one window takes, over the slice that is timed.
    pub(super) fn window_ns(&self) -> f64 {
        self.pass_ns * self.input.window as f64 / self.stride as f64
    }

    pub(super) fn samples_ns(&self) -> Vec<f64> {
        self.samples.iter().map(|times| times.pass_ns).collect()
    }

    /// The case with its times, if it has any.
    pub(crate) fn into_case(mut self) -> Case {
        if self.is_running() && !self.samples.is_empty() {
            let shape = self.input.shape;
            let timed_singly = self.case.item.as_deref().filter(|_| shape == Shape::Batch);
            self.case.latency = self.latency.summary(timed_singly.unwrap_or(shape.pass_name()));
            self.case.pass_latency = self.pass_latency.summary(shape.pass_name());
            if let Some(latency) = &mut self.case.latency {
                self.case.notes.extend(allow_for_clock(latency, clock::tick().as_nanos() as u64));
            }
            self.case.sliced = (self.stride > 1).then(|| 1.0 / self.stride as f64);
            self.case.set_samples(self.samples_ns());
            let by_frame: Vec<Vec<f64>> = self.samples.into_iter().map(|times| times.frame_ns).collect();
            self.case.frames = Frames::of_rounds(&by_frame);
            self.case.frames.iter_mut().for_each(|frames| frames.numbers = self.input.frame_numbers());
        } else {
            self.case.yardstick = None;
        }
        self.case
    }
}

/// Raises single times that the clock could not tell from nothing to one tick, and gives a note if they are coarse.
fn allow_for_clock(latency: &mut Latency, tick_ns: u64) -> Option<String> {
    for point in &mut latency.percentiles {
        point.ns = point.ns.max(tick_ns);
    }
    latency.max_ns = latency.max_ns.max(tick_ns);
    let is_coarse = latency.at(50.0)? < LEAST_EXACT_TICKS * tick_ns;
    is_coarse.then(|| {
        format!("The clock ticks at {tick_ns} ns, so the time of one {} is only that exact.", latency.of)
    })
}

/// Gives `case` its `metrics`.
pub(crate) fn set_metrics(case: &mut Case, metrics: &Metrics) {
    case.metrics = metrics.iter().map(|&(name, value)| (name.to_owned(), json_number(value))).collect();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn single_times_near_the_tick_of_the_clock_are_at_least_a_tick_and_noted() {
        let seen = |ns: u64| {
            let mut recorder = LatencyRecorder::default();
            (0..10).for_each(|_| recorder.record(ns));
            let mut latency = recorder.summary("query").unwrap();
            let is_noted = allow_for_clock(&mut latency, 100).is_some();
            (latency.at(50.0).unwrap(), is_noted)
        };
        assert_eq!([0, 900, 1000].map(seen), [(100, true), (900, true), (1000, false)]);
    }
}
