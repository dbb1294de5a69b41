//! How much time a variant may cost before it is skipped.

use std::time::Duration;

use swarmbench_reports::units;

use crate::{
    contract::{Fault, REFERENCE, Shape},
    measure::{CaseRun, Harness, LONGEST_WARM_UP_NS, Settings, rounds::LEAST_ROUNDS},
    subject::Group,
};

/// A longer pass is skipped. With its check and five rounds, this one makes two minutes.
const PASS_LIMIT_S: f64 = 20.0;

/// The limit for a window of ticks or frames. It is higher because these cannot be sliced, and a slow
/// variant is wanted most at the sizes where it is slowest.
const WINDOW_LIMIT_S: f64 = 45.0;

/// The limit for a pass that runs only once: when verifying, or on a batch that is timed in slices.
const ONE_PASS_LIMIT_S: f64 = 180.0;

/// The limit for a variant that runs only as a check.
const UNSELECTED_LIMIT_S: f64 = 30.0;

/// What a slice may take where the whole batch would take too long.
const SLICE_S: f64 = 6.0;

/// What a reference that nobody named may cost a group of a run, for checking and timing together.
const REFERENCE_RATION_S: f64 = 3.0;

/// The share of that ration which its one answer on all cores may take. Forecasts and the cases' own
/// checks have the rest.
const ANSWER_SHARE: f64 = 0.6;

/// What one variant may cost on one input.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allowance {
    /// Whether it has cases, and does not run only as a check.
    pub(crate) is_selected: bool,
    /// Whether it runs however slow it is.
    pub(crate) is_named: bool,
    /// If it is a reference that nobody named, in a run: all that it may take.
    pub(crate) ration_s: Option<f64>,
    /// The longest window over the whole input.
    pub(crate) whole_s: f64,
    /// For a batch: a case whose pass is longer than this is checked on a slice of about `slice_s`.
    pub(crate) unsliced_s: f64,
    pub(crate) slice_s: f64,
}

impl Allowance {
    pub(crate) fn of(group: &Group, settings: &Settings, variant: &str, shape: Shape) -> Self {
        let is_selected = group.names().any(|name| name == variant);
        let is_named = is_selected && group.is_named;
        let whole_s = match (settings.time, shape) {
            _ if !is_selected => UNSELECTED_LIMIT_S,
            (None, _) | (_, Shape::Batch) => ONE_PASS_LIMIT_S,
            (_, Shape::World | Shape::Sequence) => WINDOW_LIMIT_S,
            (_, Shape::Single) => PASS_LIMIT_S,
        };
        let usual = Self {
            is_selected,
            is_named,
            ration_s: None,
            whole_s,
            unsliced_s: PASS_LIMIT_S,
            slice_s: SLICE_S,
        };

        let is_baseline =
            settings.baseline.as_deref().unwrap_or(group.workload.description.typical) == REFERENCE;
        if variant != REFERENCE || is_named || is_baseline || settings.time.is_none() {
            return usual;
        }
        let ration_s = REFERENCE_RATION_S / group.requests.len() as f64;
        let case_s = (1.0 - ANSWER_SHARE) * ration_s / settings.threads.len() as f64;
        Self {
            ration_s: Some(ration_s),
            whole_s: ANSWER_SHARE * ration_s,
            unsliced_s: case_s,
            slice_s: case_s,
            ..usual
        }
    }

    /// Whether the cases of a rationed reference can be timed, if their windows take `windows_s`. They may
    /// take what `time` gives any case, where that is more than the ration.
    pub(crate) fn affords_timing(&self, windows_s: &[f64], time: Duration) -> bool {
        let needed_s: f64 = windows_s.iter().map(|&window_s| least_timing_s(window_s)).sum();
        self.ration_s
            .is_none_or(|ration_s| needed_s <= ration_s.max(time.as_secs_f64() * windows_s.len() as f64))
    }

    /// The fault of a rationed reference that cannot be timed.
    pub(super) fn past_ration(window_s: f64) -> Fault {
        let time = units::time(window_s * 1e9);
        Fault::too_slow(&format!(
            "it checked the answers, but one pass takes {time}, too long to time unasked"
        ))
    }
}

/// The least that it takes to time a case whose window takes `window_s`: the rounds, and one sample's worth
/// of extras, each with a warm-up if that is short.
pub(crate) fn least_timing_s(window_s: f64) -> f64 {
    let windows_in_sample = if window_s * 1e9 <= LONGEST_WARM_UP_NS { 2.0 } else { 1.0 };
    windows_in_sample * (LEAST_ROUNDS + 1) as f64 * window_s
}

/// Skips the cases of a rationed reference if its checks have shown that timing them would take too long.
pub(super) fn drop_unaffordable_reference(harness: &Harness, group: &Group, runs: &mut [CaseRun]) {
    let mut rationed: Vec<_> = runs.iter_mut().filter(|run| run.is_rationed && run.is_running()).collect();
    let (Some(time), Some(first)) = (harness.settings.time, rationed.first()) else { return };
    let allowance = Allowance::of(group, &harness.settings, REFERENCE, first.input.shape);
    let whole_s = |run: &CaseRun| run.pass_ns * run.input.window as f64 / 1e9;
    // A slice has no warm-up, so it costs half of what a whole window of its length would.
    let timed_s = |run: &&mut CaseRun| match run.stride_for(time) {
        1 => whole_s(run),
        stride => whole_s(run) / (2 * stride) as f64,
    };
    if !allowance.affords_timing(&rationed.iter().map(timed_s).collect::<Vec<_>>(), time) {
        let fault = Allowance::past_ration(whole_s(first));
        rationed.iter_mut().for_each(|run| run.reject(&fault));
    }
}
