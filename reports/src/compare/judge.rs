//! The verdict on one case.

use super::drift;
use crate::{Case, Machine, Ratio, units};

/// Code layout alone moves a build by this much, so less is not called a change.
const LEAST_CHANGE: f64 = 0.01;

/// An interval that reaches farther than this from its estimate is too wide to say "no change".
const WIDEST_REACH: f64 = 0.25;

/// A yardstick that moved by more than this leaves "no change" unproven.
const MOST_DRIFT: f64 = 0.12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sampling {
    Interleaved,
    Apart,
}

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
    /// New time over old.
    pub(super) ratio: f64,
    /// Where the code's own part of the ratio lies.
    pub(super) interval: Option<(f64, f64)>,
    /// Why it is inconclusive.
    pub(super) doubt: Option<String>,
}

/// Judges one of `count` pairs, old first. `above` is the gate's threshold.
pub(super) fn judge(
    [old, new]: [&Case; 2],
    machines: [&Machine; 2],
    sampling: Sampling,
    count: usize,
    above: Option<f64>,
) -> Judgement {
    let doubtful = |ratio, interval, doubt: String| Judgement {
        verdict: Verdict::Inconclusive,
        ratio,
        interval,
        doubt: Some(doubt),
    };
    let estimate = match sampling {
        Sampling::Interleaved => Ratio::paired(&new.samples_ns, &old.samples_ns).zip(Some(Vec::new())),
        Sampling::Apart => drift::apart(old, new),
    };
    let Some((estimate, drifts)) = estimate else {
        let medians = new.time_ns().zip(old.time_ns()).map_or(1.0, |(new, old)| new / old);
        return doubtful(medians, None, "too few samples".to_owned());
    };
    let ratio = estimate.value();
    if (&machines[0].cpu, machines[0].cores) != (&machines[1].cpu, machines[1].cores) {
        return doubtful(ratio, None, "the machines differ".to_owned());
    }

    // The machine's part of the change may be none, or as much as any yardstick shows.
    let (slowed, hastened) =
        drifts.iter().fold((1.0_f64, 1.0_f64), |ends, &drift| (ends.0.max(drift), ends.1.min(drift)));
    let (low, high) = estimate.interval_among(count);
    let (interval, least) =
        ((low / slowed, high / hastened), above.map_or(LEAST_CHANGE, |above| above.min(LEAST_CHANGE)));
    let drift = if slowed * hastened > 1.0 { slowed } else { hastened };

    let verdict = if interval.0 > 1.0 && ratio > 1.0 + least {
        Verdict::Slower
    } else if interval.1 < 1.0 && ratio < 1.0 - least {
        Verdict::Faster
    } else if drift.ln().abs() > MOST_DRIFT.ln_1p() || ((low > 1.0 || high < 1.0) && drift != 1.0) {
        return doubtful(
            ratio,
            Some(interval),
            format!("the machine drifted: a fixed loop took {}", units::change(drift)),
        );
    } else if high / ratio > 1.0 + WIDEST_REACH {
        return doubtful(ratio, Some(interval), "the samples are too noisy; raise --time".to_owned());
    } else {
        Verdict::NoClearChange
    };
    Judgement { verdict, ratio, interval: Some(interval), doubt: None }
}
