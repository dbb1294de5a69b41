//! Whether a case's p99 pass keeps to the time that `--budget` allows.

use std::fmt;

use crate::{Case, Latency, Run, units};

/// A timed case against its budget.
#[derive(Clone, Copy)]
pub(crate) struct Fit<'a> {
    pub(crate) case: &'a Case,
    pub(crate) budget_ns: u64,
    pub(crate) p99_ns: f64,
    basis: Basis,
}

/// What stands for the p99 pass.
#[derive(Clone, Copy)]
enum Basis {
    Percentile,
    /// The longest of so many passes, which are too few for a p99.
    LongestPass(u64),
    /// The slowest of so many rounds, whose passes were not timed singly.
    SlowestRound(usize),
}

impl Run {
    /// Sets every case against a budget for a pass, in place of any that was recorded.
    pub fn set_budget(&mut self, budget_ns: u64) {
        self.cases.iter_mut().for_each(|case| case.budget_ns = Some(budget_ns));
    }
}

impl<'a> Fit<'a> {
    /// `None` if `case` has no budget or no time.
    pub(crate) fn of(case: &'a Case) -> Option<Self> {
        let budget_ns = case.budget_ns?;
        let median_ns = case.time_ns()?;
        let (p99_ns, basis) = match (&case.frames, single_passes(case)) {
            (Some(frames), _) => (frames.p99_ns, Basis::Percentile),
            (None, Some(passes)) => match passes.at(99.0) {
                Some(ns) => (ns as f64, Basis::Percentile),
                None => (passes.max_ns as f64, Basis::LongestPass(passes.count)),
            },
            (None, None) => {
                let slowest = case.samples_ns.iter().copied().fold(median_ns, f64::max);
                (slowest, Basis::SlowestRound(case.samples_ns.len()))
            }
        };
        Some(Self { case, budget_ns, p99_ns, basis })
    }

    pub(crate) fn fits(&self) -> bool {
        self.p99_ns <= self.budget_ns as f64
    }

    /// `fits` or `does not fit`.
    pub(crate) fn verb(&self) -> &'static str {
        if self.fits() { "fits" } else { "does not fit" }
    }

    /// Such as `the budget of 16.6 ms`.
    pub(crate) fn budget(&self) -> String {
        format!("the budget of {}", self.budget_millis())
    }

    pub(crate) fn budget_millis(&self) -> String {
        format!("{} ms", self.budget_ns as f64 / 1e6)
    }

    pub(crate) fn millis(&self) -> String {
        format!("{} ms", units::digits(self.p99_ns / 1e6))
    }

    /// Such as `p99 tick of 1.31 ms`.
    pub(crate) fn p99(&self) -> String {
        let basis = match self.basis {
            Basis::Percentile => String::new(),
            Basis::LongestPass(passes) => format!(" (the longest of {passes})"),
            Basis::SlowestRound(rounds) => format!(" (the slowest of {rounds} rounds)"),
        };
        format!("p99 {} of {}{basis}", self.case.pass_name(), self.millis())
    }
}

/// Such as `p99 tick of 1.31 ms fits the budget of 2 ms`.
impl fmt::Display for Fit<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.p99(), self.verb(), self.budget())
    }
}

/// The `latency` of a batch is that of its items.
fn single_passes(case: &Case) -> Option<&Latency> {
    let own = case.latency.as_ref().filter(|latency| latency.of == case.pass_name());
    case.pass_latency.as_ref().or(own)
}
