//! One sample of any subject.

use std::time::Duration;

use swarmbench_reports::LatencyRecorder;

use super::{
    Caller, CaseRun, Harness,
    instruments::{Instrument, Latencies, Unwatched},
    passes::{Ended, Passes, Stop, WarmUp},
};
use crate::{
    contract::{
        Fault, Probe, Shape, Slice,
        erased::{AnyMethod, Input},
    },
    protocol::{Cache, TimeRequest, Times},
    subject::{Runner, Subject},
};

/// A first window shorter than this may be mostly page faults and cache misses.
const COLD_START_NS: f64 = 10e6;

/// A busy machine seldom keeps a thread from its core for longer.
const LONG_STALL_NS: f64 = 50e6;
const SAMPLES_AGAINST_STALLS: usize = 3;

pub(super) struct Sample {
    /// Scaled up to the whole input.
    pub(super) times: Times,
    /// What the last pass left, if it ran in this process.
    pub(super) ended: Option<Ended>,
    /// The time of each pass over a batch whose items were timed singly.
    pub(super) batch_passes: Vec<Duration>,
}

impl<'a> Passes<'a> {
    /// The passes of a sample over `input`, which is already the slice of `request`, and when they stop.
    /// A slice runs once, because a replay would train the caches as the whole batch cannot.
    pub(super) fn sampling(
        method: &'a dyn AnyMethod,
        input: &'a Input,
        request: &TimeRequest,
        caller: Caller<'a>,
    ) -> (Self, Stop) {
        let passes = Self { caller, ..Self::plain(method, input) };
        if request.slice == Slice::WHOLE {
            let warmed = Self { expected_ns: request.expected_ns, warm_up: WarmUp::IfShort, ..passes };
            (warmed, Stop::After(request.budget))
        } else {
            (passes, Stop::ONE_WINDOW)
        }
    }
}

/// The times of one sample on so many `threads`, as another build asks for it. A slice's are not scaled.
pub(crate) fn sample_here(
    harness: &Harness,
    threads: usize,
    method: &dyn AnyMethod,
    input: &Input,
    request: &TimeRequest,
) -> Result<Times, Fault> {
    harness.as_caller(threads, request.cache, |caller| {
        let part = caller.in_pool(|| input.part(request.slice));
        let (passes, stop) = Passes::sampling(method, part.as_ref().unwrap_or(input), request, caller);
        passes.run(stop, &mut Unwatched).0
    })
}

impl CaseRun {
    /// The request for a sample of the whole input that takes `budget`.
    pub(super) fn request(&self, harness: &Harness, budget: Duration) -> TimeRequest {
        TimeRequest {
            budget,
            expected_ns: self.pass_ns,
            cache: harness.settings.cache,
            slice: Slice::WHOLE,
            first_core: None,
        }
    }

    /// Takes a sample as `caller`. A subject in this process tells `latency` of each pass or item.
    pub(super) fn sample(
        &self,
        caller: Caller,
        request: &TimeRequest,
        latency: Option<&mut LatencyRecorder>,
    ) -> Result<Sample, Fault> {
        let mut batch_passes = Vec::new();
        let (mut times, ended) = match self.subject()?.runner() {
            Runner::Outside(program) => (program.sample(request, self.input.frames.len())?, None),
            Runner::Here(method) => {
                let part = caller.in_pool(|| self.input.part(request.slice));
                let input = part.as_ref().unwrap_or(&self.input);
                let items = if input.shape == Shape::Batch { input.items() } else { 0 };
                let has_single_times = input.shape != Shape::Batch || items > 0;
                let instrument: &mut dyn Instrument = match latency.filter(|_| has_single_times) {
                    Some(recorder) => &mut Latencies {
                        recorder,
                        probe: Probe::for_items(items),
                        batch_passes: &mut batch_passes,
                    },
                    None => &mut Unwatched,
                };
                let (passes, stop) = Passes::sampling(method, input, request, caller);
                let (times, ended) = passes.run(stop, instrument);
                (times, Some(ended))
            }
        };
        times.pass_ns /= self.share_of(request.slice);
        Ok(Sample { times, ended, batch_passes })
    }

    /// Learns what a warm pass takes where its check cannot tell, from a sample of about `budget` that is not kept.
    pub(super) fn learn_time(&mut self, harness: &Harness, budget: Duration) -> Result<(), Fault> {
        let is_contestant = matches!(self.subject, Some(Subject::Contestant(_)));
        if !is_contestant && self.pass_ns * self.input.window as f64 >= COLD_START_NS {
            return Ok(());
        }
        let request = self.request(harness, budget);
        let sample = |caller: Caller| self.sample(caller, &request, None).map(|sample| sample.times.pass_ns);
        self.pass_ns = harness.as_caller(self.case.threads, request.cache, sample)??;
        Ok(())
    }

    /// What a warm pass takes at best. A stall of the machine can stretch one sample of about `budget` a
    /// thousandfold, so a short window gets several.
    pub(crate) fn least_warm_ns(&self, harness: &Harness, budget: Duration) -> Result<f64, Fault> {
        let mut least_ns = self.pass_ns;
        if least_ns * (self.input.window as f64) < LONG_STALL_NS {
            let request = TimeRequest { cache: Cache::Warm, ..self.request(harness, budget) };
            for _ in 0..SAMPLES_AGAINST_STALLS {
                let times = sample_here(harness, self.case.threads, self.method()?, &self.input, &request)?;
                least_ns = least_ns.min(times.pass_ns);
            }
        }
        Ok(least_ns)
    }

    /// The mean time of at least so many `passes`, for another harness to judge.
    pub(crate) fn time_passes(&mut self, harness: &Harness, passes: u64) -> Result<f64, Fault> {
        let request = self.request(harness, Duration::ZERO);
        let (sampling, _) = Passes::sampling(self.method()?, &self.input, &request, Caller::Warm);
        let time = || sampling.run(Stop::Passes(passes), &mut Unwatched).0.pass_ns;
        self.pass_ns = harness.pools.on(self.case.threads, time)?;
        Ok(self.pass_ns)
    }

    /// The method of a subject that runs in this process.
    pub(crate) fn method(&self) -> Result<&dyn AnyMethod, Fault> {
        match self.subject()?.runner() {
            Runner::Here(method) => Ok(method),
            Runner::Outside(_) => Err(Fault::skipped("it runs in another process")),
        }
    }

    /// The share of a whole pass's work that lies in `slice`.
    fn share_of(&self, slice: Slice) -> f64 {
        match &self.weights {
            _ if slice == Slice::WHOLE => 1.0,
            Some(weights) => {
                slice.pick(weights.iter()).sum::<u64>() as f64 / weights.iter().sum::<u64>() as f64
            }
            None => slice.len(self.input.items()) as f64 / self.input.items() as f64,
        }
    }
}
