//! Decides whether an answer is right, by the best check that the input allows.

use std::sync::Arc;

use swarmbench_engine::Checksum;
use swarmbench_reports::Verified;

use super::forecast::Trial;
use crate::{
    contract::{
        Fault, Shape, Slice, SpotCheck,
        erased::{Answer, AnyVariant, Input},
    },
    measure::{CaseRun, FirstPass, Harness},
};

/// What the reference has said.
pub(super) enum Truth<'a> {
    /// Nothing yet, or it failed.
    Unknown,
    /// The answer to this slice of the input, which is often the whole.
    Answer(Slice, Answer),
    /// The answer to a smaller input.
    Smaller(Trial<'a>),
}

pub(super) struct Judge<'a> {
    pub(super) truth: Truth<'a>,
    /// Each different whole answer that has passed without the reference having given one.
    passed: Vec<Passed>,
}

struct Passed {
    checksum: Checksum,
    answer: Answer,
    verified: Verified,
}

/// A whole answer that stands after all variants have been heard.
pub(super) struct Trusted {
    pub(super) answer: Arc<Answer>,
    /// The check that an equal answer has had.
    pub(super) verified: Verified,
    /// Whether other code than the reference gave it too.
    pub(super) is_confirmed: bool,
}

impl Trusted {
    /// The answer, if timed slices of `input` will need it. Any other would only hold memory.
    pub(super) fn for_slices(&self, input: &Input) -> Option<Arc<Answer>> {
        (input.shape == Shape::Batch).then(|| Arc::clone(&self.answer))
    }
}

impl Judge<'_> {
    pub(super) fn new() -> Self {
        Self { truth: Truth::Unknown, passed: Vec::new() }
    }

    /// Takes the reference's `answer` to `part`, which is `slice` of the input, as the truth.
    pub(super) fn define(&mut self, part: &Input, slice: Slice, answer: Answer) -> Result<Verified, Fault> {
        part.validate(&answer)?;
        self.truth = Truth::Answer(slice, answer);
        Ok(if slice == Slice::WHOLE { Verified::Full } else { Verified::Sampled })
    }

    /// Judges the `answer` to `part`, which is `slice` of the input, and names the check. All slices that are
    /// checked start at the first item.
    pub(super) fn judge(&mut self, part: &Input, slice: Slice, answer: Answer) -> Result<Verified, Fault> {
        let checksum = part.checksum(&answer);
        let is_whole = slice == Slice::WHOLE;
        let known = self.passed.iter().find(|passed| is_whole && passed.checksum == checksum);
        let known = known.map(|passed| passed.verified.clone());
        let verified = known.clone().map_or_else(|| self.compare(part, slice, &answer), Ok)?;
        part.validate(&answer)?;
        if is_whole && known.is_none() && verified != Verified::Full {
            self.passed.push(Passed { checksum, answer, verified: verified.clone() });
        }
        Ok(verified)
    }

    fn compare(&self, part: &Input, slice: Slice, answer: &Answer) -> Result<Verified, Fault> {
        match &self.truth {
            Truth::Answer(Slice::WHOLE, truth) if slice == Slice::WHOLE => {
                part.agree(truth, answer).map(|()| Verified::Full)
            }
            Truth::Answer(known, truth) => {
                let common = Slice::through(0, known.stride.max(slice.stride));
                let expected = part.slice_answer(truth, common.within(*known));
                let actual = part.slice_answer(answer, common.within(slice));
                let common = part.part(common.within(slice));
                common.as_ref().unwrap_or(part).agree(&expected, &actual).map(|()| Verified::Sampled)
            }
            Truth::Unknown | Truth::Smaller(_) => match part.spot_check(answer) {
                SpotCheck::Wrong(difference) => Err(Fault::wrong(difference)),
                SpotCheck::Sampled => Ok(Verified::Sampled),
                SpotCheck::Independent => Ok(Verified::Independent),
                SpotCheck::None if matches!(self.truth, Truth::Unknown) => Ok(Verified::None),
                SpotCheck::None => Ok(Verified::Invariants),
            },
        }
    }

    /// Where the reference reached only a smaller input, demands full equality there.
    pub(super) fn judge_smaller(
        &self,
        harness: &Harness,
        variant: &AnyVariant,
        threads: usize,
    ) -> Result<(), Fault> {
        let Truth::Smaller(Trial { size, input, answer, .. }) = &self.truth else { return Ok(()) };
        let verdict = harness.pools.on(threads, || {
            let method = variant.prepare(input)?;
            input.agree(answer, &FirstPass::run(&*method, input).answer)
        });
        verdict.flatten().map_err(|fault| fault.at_size(*size))
    }

    /// The answer that the `runs` which still stand have given, if any has given a whole one.
    pub(super) fn into_trusted(self, runs: &[CaseRun]) -> Option<Trusted> {
        let mut standing = runs.iter().filter(|run| run.is_running()).map(|run| &run.case);
        if let Truth::Answer(Slice::WHOLE, answer) = self.truth {
            let is_confirmed = standing.any(|case| case.verified != Some(Verified::None));
            return Some(Trusted { answer: Arc::new(answer), verified: Verified::Full, is_confirmed });
        }
        let case = standing.find(|case| case.checksum.is_some())?;
        let passed =
            self.passed.into_iter().find(|passed| Some(passed.checksum.to_string()) == case.checksum)?;
        Some(Trusted {
            answer: Arc::new(passed.answer),
            verified: case.verified.clone()?,
            is_confirmed: true,
        })
    }
}
