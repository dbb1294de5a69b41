//! The most agents, or items, whose pass fits a budget at some percentile.

mod search;

use std::time::Duration;

use swarmbench_reports::{Latency, Status, units};

pub(crate) use self::search::Limit;
use self::search::Verdict;
use super::{Fault, Field, Fit, Harness, Made, Plan, phases::TAIL_TICKS};
use crate::{
    Error, Probe,
    contract::erased::{AnyInput, AnyMethod},
};

/// Where a search begins unless it is told: quick for any variant, and past most fixed costs.
const FIRST_SIZE: usize = 1000;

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

pub(crate) struct Capacity {
    /// The size and its confirming run, unless not even 1 fits.
    pub(crate) best: Option<(usize, Tail)>,
    pub(crate) limit: Limit,
}

enum Stopped {
    Usage(Error),
    Faulty(Fault),
}

impl Harness {
    /// The capacity of the plan's one variant on the harness's one thread count. The outer error is
    /// the user's, and the inner the variant's.
    pub(crate) fn capacity(&self, plan: &Plan, budget: Budget) -> Result<Result<Capacity, Fault>, Error> {
        self.progress.reset();
        self.progress.set_prefix(format!("{}, threads {}", plan.variants[0].name, self.most_threads()));
        let first = plan.requests[0].asked_size.unwrap_or(FIRST_SIZE);
        let found = search::search(first, |size| self.trial(&plan.at_size(size), budget)).and_then(|found| {
            found.best.map_or(Ok(()), |(size, _)| self.verify_at(plan, size))?;
            Ok(Capacity { best: found.best, limit: found.limit })
        });
        self.progress.finish_and_clear();
        match found {
            Ok(capacity) => Ok(Ok(capacity)),
            Err(Stopped::Faulty(fault)) => Ok(Err(fault)),
            Err(Stopped::Usage(error)) => Err(error),
        }
    }

    /// Makes a new input, and times passes over it one by one.
    fn trial(&self, plan: &Plan, budget: Budget) -> Result<Verdict<Tail>, Stopped> {
        let request = &plan.requests[0];
        match self.fit(plan) {
            Ok(Fit::Not(_)) => return Ok(Verdict::Refused(Limit::Memory)),
            Ok(_) => {}
            // The size is to blame only if the same request is good at the smallest.
            Err(_) => {
                return self
                    .fit(&plan.at_size(1))
                    .map(|_| Verdict::Refused(Limit::Size))
                    .map_err(Stopped::Usage);
            }
        }
        let mut input =
            Made::new(self, plan, request).map_err(Stopped::Usage)?.map_err(Stopped::Faulty)?.input;
        self.show(0, 1, format!("trying {}", units::count(request.size() as u64)));
        let method = self.untimed(|| (plan.variants[0].prepare)(&*input).map_err(Fault::skipped));
        let method = method.flatten().map_err(Stopped::Faulty)?;
        let is_scenario = plan.workload.description.is_scenario;
        self.on(self.most_threads(), || time_passes(&*method, &mut *input, is_scenario, budget))
            .map_err(Stopped::Faulty)
    }

    /// Gives the variant the check of any run, at `size` if the check's copies fit in memory.
    fn verify_at(&self, plan: &Plan, size: usize) -> Result<(), Stopped> {
        let sizes = std::iter::successors(Some(size), |size| Some(size / 4).filter(|&size| size > 0));
        let mut plans = sizes.map(|size| plan.at_size(size));
        let plan =
            plans.find(|plan| matches!(self.fit(plan), Ok(Fit::Whole))).unwrap_or_else(|| plan.at_size(1));
        let field = Field::checked(self, &plan, &plan.requests[0]).map_err(Stopped::Usage)?;
        let cases = field.map_err(Stopped::Faulty)?.into_cases();
        match cases.into_iter().find(|case| case.status != Status::Ok) {
            Some(case) => {
                Err(Stopped::Faulty(Fault { status: case.status, reason: case.reason.unwrap_or_default() }))
            }
            None => Ok(()),
        }
    }
}

impl Plan<'_> {
    fn at_size(&self, size: usize) -> Self {
        Self { requests: vec![self.requests[0].with_size(size)], ..self.clone() }
    }
}

/// A world ticks on, as in a game. A kernel starts each pass from the same input.
fn time_passes(
    method: &dyn AnyMethod,
    input: &mut dyn AnyInput,
    is_scenario: bool,
    budget: Budget,
) -> Verdict<Tail> {
    let in_place = if is_scenario { method.start_in_place(input) } else { None };
    let mut state = in_place.unwrap_or_else(|| method.start(input, 1));
    let (window, probe) = (input.window(), Probe::default());
    let mut pass = || {
        let time = method.time(input, &mut state, 1, &probe);
        if method.needs_restore() && !is_scenario {
            method.restore(input, &mut state);
        }
        time
    };
    pass();

    let wanted = if budget.percent < 100.0 { Latency::count_for(budget.percent) } else { 0 };
    let passes = (wanted.max(TAIL_TICKS) as usize).next_multiple_of(window);
    let (mut times, mut late) = (Vec::with_capacity(passes), 0);
    while times.len() < passes {
        let time = pass();
        times.push(time);
        late += usize::from(time > budget.time);
        // No later pass can bring the percentile back under the budget.
        if late > passes - rank(passes, budget.percent) {
            let least_late = times.iter().filter(|&&time| time > budget.time).min().unwrap_or(&time);
            return Verdict::Late { load: least_late.div_duration_f64(budget.time) };
        }
    }
    times.sort_unstable();
    let [p50, p99, asked, max] =
        [50.0, 99.0, budget.percent, 100.0].map(|percent| times[rank(passes, percent) - 1]);
    Verdict::Fits {
        load: asked.div_duration_f64(budget.time),
        figures: Tail { passes, p50, p99, asked, max },
    }
}

/// The place, counted from 1, of a percentile among so many sorted `passes`.
fn rank(passes: usize, percent: f64) -> usize {
    ((passes as f64 * percent / 100.0 - 1e-9).ceil() as usize).clamp(1, passes)
}
