//! Decides whether an answer is right, by the best check that the input allows.

use std::collections::{BTreeMap, BTreeSet};

use swarmbench_reports::{Case, Status, units};

use super::{Fault, Harness, Pass, forecast::Trial};
use crate::{
    Slice, SpotCheck,
    contract::{
        REFERENCE,
        erased::{Answer, AnyInput, AnyVariant},
    },
};

/// The values of `verified`.
pub(super) const FULL: &str = "full";
pub(super) const SAMPLED: &str = "sampled";
pub(super) const INDEPENDENT: &str = "independent";
pub(super) const INVARIANTS: &str = "invariants";
pub(super) const VALID: &str = "valid";
pub(super) const NONE: &str = "none";

/// What the reference has said.
pub(super) enum Truth<'a> {
    /// Nothing yet, or it failed.
    Unknown,
    /// The answer to this slice of the input, which is often the whole.
    Answer(Slice, Answer),
    /// The answer to a smaller input.
    Smaller(Trial<'a>),
}

impl Truth<'_> {
    /// Judges the answer to `part`, which is `slice` of the input, and names the check. All slices
    /// that are checked start at the first item.
    pub(super) fn judge(
        &self,
        part: &dyn AnyInput,
        slice: Slice,
        answer: &Answer,
    ) -> Result<&'static str, Fault> {
        let verified = match self {
            Self::Answer(Slice::WHOLE, truth) if slice == Slice::WHOLE => {
                agree(part, truth, answer).map(|()| FULL)
            }
            Self::Answer(known, truth) => {
                let common = Slice::through(0, known.stride.max(slice.stride));
                let expected = part.slice_answer(truth, common.within(*known));
                let actual = part.slice_answer(answer, common.within(slice));
                let common = part.slice(common.within(slice)).expect("it has slices");
                agree(&*common, &expected, &actual).map(|()| SAMPLED)
            }
            Self::Unknown | Self::Smaller(_) => match part.spot_check(answer) {
                SpotCheck::Wrong(difference) => Err(Fault::wrong(difference)),
                SpotCheck::Sampled => Ok(SAMPLED),
                SpotCheck::Independent => Ok(INDEPENDENT),
                SpotCheck::None => Ok(if matches!(self, Self::Unknown) { NONE } else { INVARIANTS }),
            },
        }?;
        part.validate(answer).map_err(Fault::wrong)?;
        Ok(verified)
    }

    /// Where the reference reached only a smaller input, demands full equality there.
    pub(super) fn judge_smaller(
        &self,
        harness: &Harness,
        variant: &AnyVariant,
        threads: usize,
    ) -> Result<(), Fault> {
        let Self::Smaller(Trial { size, input, answer, .. }) = self else { return Ok(()) };
        let verdict = harness.on(threads, || {
            let method = (variant.prepare)(*input).map_err(Fault::skipped)?;
            agree(*input, answer, &Pass::run(&*method, *input, false).answer)
        });
        verdict.flatten().map_err(|fault| at_size(*size, fault))
    }
}

pub(super) fn at_size(size: usize, fault: Fault) -> Fault {
    Fault { reason: format!("at size {}, {}", units::count(size as u64), fault.reason), ..fault }
}

pub(super) fn agree(input: &dyn AnyInput, expected: &Answer, actual: &Answer) -> Result<(), Fault> {
    let same = input.checksum(expected) == input.checksum(actual);
    if same { Ok(()) } else { Err(Fault::wrong(input.difference(expected, actual))) }
}

/// Draws what follows from all the cases of one input together.
pub(super) fn settle(cases: &mut [&mut Case]) {
    reject_dissent(cases);
    spread_wrong(cases);
    let passed: Vec<_> =
        cases.iter().filter(|case| case.status == Status::Ok).map(|case| (**case).clone()).collect();
    for case in cases.iter_mut().filter(|case| case.status == Status::Ok) {
        let mut others = passed.iter().filter(|other| other.variant != case.variant);
        if case.variant == REFERENCE {
            // Agreeing with itself is no check: the reference is as sure as the best who agreed.
            let agreed = |level: &&str| others.clone().any(|other| other.verified.as_deref() == Some(level));
            let best = [FULL, SAMPLED].into_iter().find(agreed).unwrap_or(NONE);
            if best != FULL {
                case.verified = Some(best.to_owned());
            }
        } else if case.verified.as_deref() == Some(NONE) {
            if others.any(|other| other.checksum.is_some() && other.checksum == case.checksum) {
                case.verified = Some(INDEPENDENT.to_owned());
            } else {
                Fault::skipped("neither the reference nor another variant can confirm its answer").mark(case);
            }
        }
    }
}

/// Where the reference has not seen every row, variants can pass and still differ. Then only an
/// answer that more variants give than any other stands.
pub(super) fn reject_dissent(cases: &mut [&mut Case]) {
    let mut backers = BTreeMap::<String, BTreeSet<String>>::new();
    for case in cases.iter().filter(|case| case.status == Status::Ok) {
        if let Some(checksum) = &case.checksum {
            backers.entry(checksum.clone()).or_default().insert(case.variant.clone());
        }
    }
    for case in cases.iter_mut().filter(|case| case.status == Status::Ok) {
        let Some(own) = case.checksum.clone() else { continue };
        let mut rivals =
            backers.iter().filter(|(other, names)| **other != own && names.len() >= backers[&own].len());
        if let Some((other, names)) = rivals.next() {
            let names = names.iter().map(String::as_str).collect::<Vec<_>>().join(", ");
            let reason = format!(
                "its checksum is {own}, but {other} comes from {names}, and the reference cannot decide"
            );
            Fault::wrong(reason).mark(case);
        }
    }
}

/// A variant that is wrong at one thread count is ranked at none.
pub(super) fn spread_wrong(cases: &mut [&mut Case]) {
    let wrong: Vec<Case> =
        cases.iter().filter(|case| case.status == Status::Wrong).map(|case| (**case).clone()).collect();
    for case in cases.iter_mut().filter(|case| case.status == Status::Ok) {
        if let Some(Case { threads, reason: Some(reason), .. }) =
            wrong.iter().find(|other| other.variant == case.variant)
        {
            Fault::wrong(format!("with --threads {threads}, {reason}")).mark(case);
        }
    }
}
