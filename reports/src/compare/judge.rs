//! The verdict on the times of one case.

use super::{load::Sampled, readings::Readings};
use crate::{Case, Ratio, units};

/// Code layout alone moves a build by this share, so less is not called a change.
const LEAST_CHANGE: f64 = 0.01;

/// Noise that reaches farther than this share from the estimate leaves "no change" unproven.
const WIDEST_REACH: f64 = 0.25;

/// A machine that drifted by more than this share leaves "no change" unproven.
const MOST_DRIFT: f64 = 0.25;

const TOO_NOISY: &str = "the samples are too noisy; raise --time";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    Slower,
    Faster,
    NoClearChange,
    Inconclusive,
}

impl Verdict {
    pub(super) const ALL: [Self; 4] = [Self::Slower, Self::Faster, Self::NoClearChange, Self::Inconclusive];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Slower => "slower",
            Self::Faster => "faster",
            Self::NoClearChange => "no clear change",
            Self::Inconclusive => "inconclusive",
        }
    }
}

#[derive(Debug)]
pub(super) struct Judgement {
    pub(super) verdict: Verdict,
    pub(super) old_ns: f64,
    pub(super) new_ns: f64,
    /// The ratios of new time to old between which the code's own part of the change lies.
    pub(super) interval: Option<(f64, f64)>,
    /// Why the verdict is inconclusive.
    pub(super) doubt: Option<String>,
}

impl Judgement {
    /// Shows the medians of two timed cases, and decides nothing.
    pub(super) fn inconclusive(old: &Case, new: &Case, doubt: &str) -> Self {
        let [old_ns, new_ns] = [old, new].map(|case| case.time_ns().unwrap_or_default());
        Self { verdict: Verdict::Inconclusive, old_ns, new_ns, interval: None, doubt: Some(doubt.to_owned()) }
    }

    /// Judges one of `count` pairs whose samples were taken at different times.
    pub(super) fn of_files(old: Sampled, new: Sampled, count: usize) -> Self {
        let undecided = Self::inconclusive(old.case, new.case, "too few samples");
        let Some(Readings { low, high, medians_differ, drift, noise }) = Readings::new(old, new, count)
        else {
            return undecided;
        };
        let doubt = if drift.abs() > MOST_DRIFT.ln_1p() {
            Some(format!("the machine drifted or was busy, which may explain {}", units::change(drift.exp())))
        } else if medians_differ {
            Some("the medians differ, but the samples in like states of the machine do not".to_owned())
        } else {
            (noise > WIDEST_REACH.ln_1p()).then(|| TOO_NOISY.to_owned())
        };
        undecided.decide((low.exp(), high.exp()), LEAST_CHANGE, doubt)
    }

    /// Judges one of `count` pairs whose samples were taken in turns. `above` is the gate's threshold.
    pub(super) fn interleaved(old: &Case, new: &Case, count: usize, above: Option<f64>) -> Self {
        let mut undecided = Self::inconclusive(old, new, "too few samples");
        let Some(ratio) = Ratio::paired(&new.samples_ns, &old.samples_ns) else { return undecided };
        // The new median may come from another state of the machine than the old one, and the ratio does not.
        undecided.new_ns = undecided.old_ns * ratio.value();
        let (low, high) = ratio.interval_among(count);
        let doubt = (high / ratio.value() > 1.0 + WIDEST_REACH).then(|| TOO_NOISY.to_owned());
        undecided.decide((low, high), above.map_or(LEAST_CHANGE, |above| above.min(LEAST_CHANGE)), doubt)
    }

    /// New time over old.
    pub(super) fn ratio(&self) -> f64 {
        self.new_ns / self.old_ns
    }

    /// A change that is clear in spite of `doubt` counts.
    fn decide(self, (low, high): (f64, f64), least_change: f64, doubt: Option<String>) -> Self {
        let verdict = if low > 1.0 && self.ratio() > 1.0 + least_change {
            Verdict::Slower
        } else if high < 1.0 && self.ratio() < 1.0 - least_change {
            Verdict::Faster
        } else if doubt.is_some() {
            Verdict::Inconclusive
        } else {
            Verdict::NoClearChange
        };
        let doubt = doubt.filter(|_| verdict == Verdict::Inconclusive);
        Self { verdict, interval: Some((low, high)), doubt, ..self }
    }
}
