//! The policy of `run`: one sample of each case in each round, with latencies and the yardstick.

use std::{
    mem,
    time::{Duration, Instant},
};

use swarmbench_engine::Random;

use super::{Length, Policy};
use crate::{
    contract::{Fault, Shape, Slice},
    host::{waiting, yardstick},
    measure::{
        CaseRun, Ended, Harness, bound::measure_bounds, extras::measure_extras, sample::Sample,
        tail::complete_tail,
    },
    protocol::TimeRequest,
    subject::Subject,
};

pub(crate) const LEAST_ROUNDS: usize = 5;

/// Past this, longer samples do more for the interval than more of them, and keep the file small.
const MOST_ROUNDS: usize = 100;

/// `--time` is divided into at least so many samples.
const LEAST_PLANNED_ROUNDS: f64 = 10.0;

/// From this length on, items or passes are timed singly within the sample, at a cost under 0.3%.
const WATCHED_NS: f64 = 20_000.0;

/// Shorter ones are timed singly in a sample of their own, once in so many rounds.
const LATENCY_EVERY: usize = 4;

/// The sample that learns a warm pass's time gets `--time` divided by this.
const LEARNING_DIVISOR: u32 = 100;

/// Checking the answers of timed passes takes at most this share of the time of sampling.
const CHECKING_SHARE: f64 = 0.25;

/// Judges what a case's timed pass over a slice has left.
pub(crate) type TimedAnswerCheck = fn(&Harness, &CaseRun, Slice, Ended) -> Result<(), Fault>;

pub(crate) struct Interleaved<'a> {
    harness: &'a Harness,
    time: Duration,
    check: TimedAnswerCheck,
    /// What one sample may take.
    budget: Duration,
    /// Every slice of a round holds this item, so equal strides give equal slices.
    pivot: usize,
    /// For each case, the time that it may still spend on checks. An answer is checked while that is positive.
    check_credit_s: Vec<f64>,
}

impl<'a> Interleaved<'a> {
    /// Gives each case about `time`.
    pub(crate) fn new(harness: &'a Harness, time: Duration, check: TimedAnswerCheck) -> Self {
        Self { harness, time, check, budget: time, pivot: 0, check_credit_s: Vec::new() }
    }

    fn sample(&mut self, number: usize, run: &mut CaseRun) -> Result<(), Fault> {
        let begun = Instant::now();
        let slice = Slice::through(self.pivot, run.stride);
        let Sample { times, ended, batch_passes } = self.watched_sample(run, slice)?;
        if slice == Slice::WHOLE {
            batch_passes.iter().for_each(|time| run.pass_latency.record(time.as_nanos() as u64));
        }
        run.samples.push(times);

        let credit_s = &mut self.check_credit_s[number];
        *credit_s += CHECKING_SHARE * begun.elapsed().as_secs_f64();
        match ended {
            Some(ended) if *credit_s > 0.0 && matches!(run.subject, Some(Subject::Variant(_))) => {
                let begun = Instant::now();
                (self.check)(self.harness, run, slice, ended)?;
                *credit_s -= begun.elapsed().as_secs_f64();
                Ok(())
            }
            unchecked => self.harness.pools.on(run.case.threads, || drop(unchecked)),
        }
    }

    /// A sample, with the single times of its passes or items, and a reading of the yardstick.
    fn watched_sample(&self, run: &mut CaseRun, slice: Slice) -> Result<Sample, Fault> {
        let begun = Instant::now();
        let request = TimeRequest { slice, ..run.request(self.harness, self.budget) };
        let timed_singly = if run.input.shape == Shape::Batch { run.input.items().max(1) } else { 1 };
        let is_watched =
            run.input.shape == Shape::Sequence || run.pass_ns / timed_singly as f64 >= WATCHED_NS;
        let is_ours = matches!(run.subject, Some(Subject::Variant(_)));
        let needs_own_sample = !is_watched && is_ours && run.samples.len().is_multiple_of(LATENCY_EVERY);

        let mut latency = mem::take(&mut run.latency);
        let mut readings = run.case.yardstick.take().unwrap_or_default();
        let pool = self.harness.pools.get(run.case.threads);
        let sample = self.harness.as_caller(run.case.threads, request.cache, |caller| {
            if needs_own_sample {
                run.sample(caller, &TimeRequest { budget: self.budget / 2, ..request }, Some(&mut latency))?;
            }
            let (sample, waiting) = waiting::share_during(pool, || {
                run.sample(caller, &request, is_watched.then_some(&mut latency))
            });
            caller.in_pool(|| yardstick::read(&mut readings, begun.elapsed()));
            readings.waiting.extend(waiting.filter(|_| is_ours));
            sample
        });
        run.latency = latency;
        run.case.yardstick = Some(readings);
        sample?
    }
}

impl Policy for Interleaved<'_> {
    const CASES_IN_TURN: usize = 1;

    fn prepare(&mut self, runs: &mut [CaseRun]) -> Length {
        for run in runs.iter_mut().filter(|run| run.is_running()) {
            self.harness.progress.show(0.0, format!("warming up {}", run.case.variant));
            run.stride = run.stride_for(self.time);
            run.case.yardstick = Some(yardstick::new());
            run.attempt(|run| run.learn_time(self.harness, self.time / LEARNING_DIVISOR));
        }
        let running = runs.iter().filter(|run| run.is_running());
        let longest_ns = running.map(CaseRun::window_ns).fold(1.0, f64::max);
        // A sample is a warm-up and at least one timed window.
        let affordable = self.time.as_nanos() as f64 / (2.0 * longest_ns);
        self.budget = self.time.div_f64(affordable.clamp(LEAST_PLANNED_ROUNDS, MOST_ROUNDS as f64));
        self.check_credit_s = vec![0.0; runs.len()];
        Length { least_rounds: LEAST_ROUNDS, most_rounds: MOST_ROUNDS, time: self.time, free_rounds: 0 }
    }

    fn begin_round(&mut self, _: &mut [CaseRun], random: &mut Random) {
        self.pivot = random.next_u64() as usize;
    }

    fn take_turn(&mut self, number: usize, turn: &mut [CaseRun], _: &mut Random) {
        turn[0].attempt(|run| self.sample(number, run));
    }

    fn finish(&mut self, runs: &mut [CaseRun]) {
        for run in runs.iter_mut().filter(|run| matches!(run.subject, Some(Subject::Variant(_)))) {
            self.harness.progress.show(1.0, format!("counting the allocations of {}", run.case.variant));
            run.attempt(|run| measure_extras(self.harness, run, self.time));
            run.attempt(|run| complete_tail(self.harness, run));
        }
        measure_bounds(self.harness, runs, self.time);
    }
}
