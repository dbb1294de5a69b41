//! Whether a comparison passes.

use super::{
    findings::{self, Change, Finding, Sampling},
    judge::Verdict,
};
use crate::Run;

/// What makes a comparison fail, beside what always does: a case that has become wrong, failed or skipped,
/// an answer that changed, and a new run that did not finish.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Gate {
    /// A case is surely slower by more than this share, such as 0.05.
    pub above: Option<f64>,
    /// A case is inconclusive.
    pub on_inconclusive: bool,
    /// A case was timed on one side only.
    pub on_missing: bool,
}

/// How a comparison ends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum GateResult {
    /// Nothing makes the gate fail. Every case may still be inconclusive.
    Pass,
    /// The gate fails, for these causes.
    Fail(Vec<String>),
    /// The runs have no times that can be compared, for this cause.
    CannotJudge(&'static str),
}

/// A verdict for each case that two runs share.
#[derive(Debug)]
pub struct Comparison {
    pub(super) gate: Gate,
    pub(super) findings: Vec<Finding>,
    /// How the machines and builds differ.
    pub(super) notes: Vec<String>,
    new_is_finished: bool,
}

impl Comparison {
    /// Compares runs that were made at different times, allowing for the noise between them.
    pub fn of_files(old: &Run, new: &Run, gate: Gate) -> Self {
        Self::new(old, new, gate, Sampling::Apart)
    }

    /// Compares runs whose samples were taken in pairs, round for round.
    pub fn interleaved(old: &Run, new: &Run, gate: Gate) -> Self {
        Self::new(old, new, gate, Sampling::Interleaved)
    }

    /// Whether the gate passes, fails or cannot judge.
    pub fn result(&self) -> GateResult {
        let mut causes = Vec::new();
        causes.extend(self.counted("now wrong or failed", |found| matches!(found.change, Change::Broken)));
        causes.extend(self.counted("with a changed answer", |found| found.answer_changed));
        causes.extend(self.counted("now skipped", |found| matches!(found.change, Change::Skipped)));
        causes.extend((!self.new_is_finished).then(|| "the new run is unfinished".to_owned()));

        let can_be_judged =
            |found: &Finding| matches!(found.change, Change::Timed { like_machines: true, .. });
        if causes.is_empty() && !self.findings.iter().any(can_be_judged) {
            return GateResult::CannotJudge(match self.has_times() {
                true => "the machines differ in processor, cores or vector code",
                false => {
                    "no timed case has the same workload, variant, size, threads, seed, parameters and input"
                }
            });
        }
        if let Some(above) = self.gate.above {
            let too_slow = format!("slower by more than {}%", (above * 1e8).round() / 1e6);
            causes.extend(self.counted(&too_slow, |found| self.is_above_threshold(found)));
        }
        if self.gate.on_inconclusive {
            causes
                .extend(self.counted("inconclusive", |found| found.verdict() == Some(Verdict::Inconclusive)));
        }
        if self.gate.on_missing {
            let is_missing =
                |found: &Finding| matches!(found.change, Change::OnlyOld(_) | Change::OnlyNew(_));
            causes.extend(self.counted("missing on one side", is_missing));
        }
        if causes.is_empty() { GateResult::Pass } else { GateResult::Fail(causes) }
    }

    /// Whether any case has a time in both runs.
    pub fn has_times(&self) -> bool {
        self.findings.iter().any(|found| found.judgement().is_some())
    }

    fn new(old: &Run, new: &Run, gate: Gate, sampling: Sampling) -> Self {
        let (findings, notes) = findings::find([old, new], sampling, gate.above);
        Self { gate, findings, notes, new_is_finished: new.is_finished() }
    }

    pub(super) fn is_above_threshold(&self, found: &Finding) -> bool {
        let interval = found.judgement().and_then(|judgement| judgement.interval);
        found.verdict() == Some(Verdict::Slower)
            && self.gate.above.zip(interval).is_some_and(|(above, (low, _))| low > 1.0 + above)
    }

    /// The number of findings that `is_meant` picks, then `what`. `None` if it picks none.
    pub(super) fn counted(&self, what: &str, is_meant: impl Fn(&Finding) -> bool) -> Option<String> {
        let count = self.findings.iter().filter(|found| is_meant(found)).count();
        (count > 0).then(|| format!("{count} {what}"))
    }
}
