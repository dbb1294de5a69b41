//! The most agents, or items, whose pass fits a budget at some percentile.

mod search;

use std::time::Duration;

use swarmbench_reports::Latency;

pub(crate) use self::search::{Found, Limit, Verdict, first_unfit, scout, search};
use super::{
    Caller, CaseRun, Harness,
    extras::TAIL_TICKS,
    instruments::{Instrument, Stretch},
    passes::{Passes, Stop, WarmUp},
};
use crate::contract::{
    Fault, Probe, Shape,
    erased::{AnyMethod, Input},
};

/// Enough for a median that says where to look.
const SCOUTING_PASSES: usize = 15;

/// A time that so many percent of passes must keep to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    pub(crate) time: Duration,
    pub(crate) percent: f64,
}

/// The single passes of one run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tail {
    pub(crate) passes: usize,
    pub(crate) p50: Duration,
    pub(crate) p99: Duration,
    /// At the budget's percentile.
    pub(crate) asked: Duration,
    pub(crate) max: Duration,
}

/// Single passes that are set against a budget. It gives up once no later pass can bring the percentile under it.
pub(crate) struct Trial {
    budget: Budget,
    wanted: usize,
    times: Vec<Duration>,
    late: usize,
}

impl Trial {
    /// One with enough passes for the percentile of `budget`.
    pub(crate) fn full(budget: Budget) -> Self {
        let wanted = if budget.percent < 100.0 { Latency::count_for(budget.percent) } else { 0 };
        Self { budget, wanted: wanted.max(TAIL_TICKS) as usize, times: Vec::new(), late: 0 }
    }

    /// A short one, which judges by the median.
    pub(crate) fn scouting(budget: Budget) -> Self {
        Self { wanted: SCOUTING_PASSES, ..Self::full(Budget { percent: 50.0, ..budget }) }
    }

    /// Times a variant on the harness's one thread count. A world ticks on, as in a game.
    pub(crate) fn of_variant(
        mut self,
        harness: &Harness,
        method: &dyn AnyMethod,
        input: &mut Input,
    ) -> Result<Verdict<Tail>, Fault> {
        self.wanted = self.wanted.next_multiple_of(input.window);
        let ticks_on = input.shape == Shape::World;
        harness.as_caller(harness.settings.most_threads(), harness.settings.cache, |caller| {
            let state = caller.in_pool(|| {
                let in_place = if ticks_on { method.start_in_place(input.whole_mut()) } else { None };
                in_place.unwrap_or_else(|| method.start(input.of_pass(0), 1))
            });
            let passes = Passes { warm_up: WarmUp::Always, ticks_on, caller, ..Passes::plain(method, input) };
            passes.run_from(state, Stop::Passes(self.wanted as u64), &mut self);
        })?;
        Ok(self.verdict())
    }

    /// Times a contestant. A reply holds only means, so it is asked for one window at a time.
    pub(crate) fn of_contestant(mut self, harness: &Harness, run: &CaseRun) -> Result<Verdict<Tail>, Fault> {
        self.wanted = self.wanted.next_multiple_of(run.input.window);
        let request = run.request(harness, Duration::ZERO);
        while self.times.len() < self.wanted && !self.has_seen_enough() {
            let mut times = run.sample(Caller::Warm, &request, None)?.times;
            times.frame_ns.resize(run.input.window, times.pass_ns);
            times.frame_ns.iter().for_each(|&ns| self.add(Duration::from_nanos(ns as u64)));
        }
        Ok(self.verdict())
    }

    fn add(&mut self, time: Duration) {
        self.times.push(time);
        self.late += usize::from(time > self.budget.time);
    }

    fn verdict(mut self) -> Verdict<Tail> {
        self.times.sort_unstable();
        let passes = self.times.len();
        if self.has_seen_enough() {
            let least_late = self.times[passes - self.late];
            return Verdict::Late { load: least_late.div_duration_f64(self.budget.time) };
        }
        let at = |percent: f64| self.times[rank(passes, percent) - 1];
        let tail =
            Tail { passes, p50: at(50.0), p99: at(99.0), asked: at(self.budget.percent), max: at(100.0) };
        Verdict::Fits { load: tail.asked.div_duration_f64(self.budget.time), figures: tail }
    }
}

impl Instrument for Trial {
    fn times_single_passes(&self) -> bool {
        true
    }

    fn timed(&mut self, _: u64, stretch: Stretch) -> Duration {
        let time = stretch(&Probe::default());
        self.add(time);
        time
    }

    fn has_seen_enough(&self) -> bool {
        self.late > self.wanted - rank(self.wanted, self.budget.percent)
    }
}

/// The place, counted from 1, of a percentile among so many sorted `passes`.
fn rank(passes: usize, percent: f64) -> usize {
    ((passes as f64 * percent / 100.0 - 1e-9).ceil() as usize).clamp(1, passes)
}
