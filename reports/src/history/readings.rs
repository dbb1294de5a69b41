//! One run as one number: a variant's time, or its ratio to another's, with the state that the machine was in.

use super::Point;
use crate::{Case, ratio::quantile};

/// A sample whose threads had no core for this share of its time is left out, where enough others remain.
const WAITING_SHARE: f64 = 0.05;

/// The quickest tenth of a history's fixed loops show the machine undisturbed.
const UNDISTURBED: f64 = 0.1;

/// A busy sibling thread slows the fixed loop by a factor of 1.35 or more, and a variant by a factor of its own.
/// The loop's logarithm counts only between these two, which makes a ratio nearly linear in it.
const SIBLING: (f64, f64) = (0.08, 0.3);

/// The state of a machine whose sibling thread is busy, in the loop's logarithm.
const SIBLING_STATE: f64 = 0.4;

/// What one run says.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reading {
    /// Its index in the history.
    pub(super) point: usize,
    pub(super) build: usize,
    /// The logarithm of the time or the ratio.
    pub(super) value: f64,
    /// The standard error of `value`, by the run's own rounds.
    pub(super) error: f64,
    /// How much the machine was slowed, as a logarithm.
    pub(super) state: f64,
}

/// Reads the points of one history.
pub(super) struct Reader<'a> {
    points: &'a [Point<'a>],
    undisturbed_ns: f64,
}

/// One sample.
#[derive(Clone, Copy)]
struct Round {
    log: f64,
    state: f64,
    has_waited: bool,
}

/// The logarithm of a case's usual time.
pub(super) fn level(case: &Case) -> f64 {
    summary(&rounds(case, 1.0)).0.log
}

impl<'a> Reader<'a> {
    pub(super) fn new(points: &'a [Point<'a>]) -> Self {
        let cases = points.iter().flat_map(|point| point.cases.iter().flatten());
        let loops = cases.filter_map(|case| case.yardstick.as_ref()).flat_map(|own| &own.compute_ns);
        let undisturbed_ns = quantile(&Vec::from_iter(loops.copied()), UNDISTURBED).unwrap_or(1.0);
        Self { points, undisturbed_ns }
    }

    /// A variant's own time, in each run that has it.
    pub(super) fn times(&self, variant: usize) -> Vec<Reading> {
        self.read(|point| Some(summary(&rounds(point.cases[variant]?, self.undisturbed_ns))))
    }

    /// The time of `over` against that of `under`, in each run that has both.
    pub(super) fn ratios(&self, over: usize, under: usize) -> Vec<Reading> {
        self.read(|point| {
            let cases = [point.cases[over]?, point.cases[under]?];
            let [over, under] = cases.map(|case| rounds(case, self.undisturbed_ns));
            if over.len() == under.len() && !cases.iter().any(|case| case.unpaired) {
                return Some(summary(&Vec::from_iter(over.into_iter().zip(under).map(|(a, b)| a.over(b)))));
            }
            let [(over, over_error), (under, under_error)] = [summary(&over), summary(&under)];
            Some((over.over(under), over_error.hypot(under_error)))
        })
    }

    fn read(&self, of: impl Fn(&Point) -> Option<(Round, f64)>) -> Vec<Reading> {
        let reading = |(index, point): (usize, &Point)| {
            let (Round { log, state, .. }, error) = of(point)?;
            Some(Reading { point: index, build: point.build, value: log, error, state })
        };
        self.points.iter().enumerate().filter_map(reading).collect()
    }
}

impl Round {
    fn over(self, under: Self) -> Self {
        let (low, high) = SIBLING;
        let sibling = |state: f64| SIBLING_STATE * ((state - low) / (high - low)).clamp(0.0, 1.0);
        Self {
            log: self.log - under.log,
            state: f64::midpoint(sibling(self.state), sibling(under.state)),
            has_waited: self.has_waited || under.has_waited,
        }
    }
}

/// At least one for a timed case, with finite figures.
fn rounds(case: &Case, undisturbed_ns: f64) -> Vec<Round> {
    let yardstick = case.yardstick.as_ref();
    let round = |(index, ns): (usize, &f64)| {
        let state = yardstick.and_then(|own| Some((own.compute_ns.get(index)? / undisturbed_ns).ln()));
        let waiting = yardstick.and_then(|own| own.waiting.get(index));
        Round {
            log: ns.ln(),
            state: state.filter(|state| state.is_finite()).unwrap_or(0.0),
            has_waited: waiting.is_some_and(|share| share / case.threads as f64 > WAITING_SHARE),
        }
    };
    let has_samples = !case.samples_ns.is_empty() && case.samples_ns.iter().all(|&ns| ns > 0.0);
    let samples = if has_samples { &case.samples_ns[..] } else { case.median_ns.as_slice() };
    samples.iter().enumerate().map(round).collect()
}

/// The usual one of `rounds`, and the standard error of its logarithm.
fn summary(rounds: &[Round]) -> (Round, f64) {
    let served: Vec<Round> = rounds.iter().copied().filter(|round| !round.has_waited).collect();
    let rounds = if served.len() < 2 { rounds } else { &served };
    let (log, error) = middle_half(rounds.iter().map(|round| round.log).collect());
    let (state, _) = middle_half(rounds.iter().map(|round| round.state).collect());
    (Round { log, state, has_waited: false }, error)
}

/// The mean of the middle half of `values`, and its standard error after Tukey and McLaughlin.
fn middle_half(mut values: Vec<f64>) -> (f64, f64) {
    values.sort_by(f64::total_cmp);
    let count = values.len() as f64;
    let trim = (values.len() + 1) / 4;
    let kept = &values[trim..values.len() - trim];
    let winsorised = || values.iter().map(|value| value.clamp(kept[0], kept[kept.len() - 1]));
    let centre = winsorised().sum::<f64>() / count;
    let variance = winsorised().map(|value| (value - centre).powi(2)).sum::<f64>() / (count - 1.0).max(1.0);
    let mean = kept.iter().sum::<f64>() / kept.len() as f64;
    (mean, (variance * count).sqrt() / kept.len() as f64)
}
