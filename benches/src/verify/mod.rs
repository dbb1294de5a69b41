//! Sets up each variant and verifies each case, before any is timed.

mod agreement;
mod contestants;
mod eviction;
mod forecast;
mod judge;
pub(crate) mod limits;
mod timed;
mod variants;

use std::{sync::Arc, time::Instant};

use swarmbench_reports::Status;

pub(crate) use self::{
    agreement::{reject_dissent, spread_wrong},
    contestants::check_again,
    timed::check_timed_answer,
};
use self::{forecast::SmallerInputs, limits::Allowance, variants::VariantCheck};
use crate::{
    contract::{
        Error, Failure, Footprint, REFERENCE, Request,
        erased::{AnyVariant, Input},
    },
    measure::{CaseRun, Harness, MadeInput},
    subject::Group,
};

/// The cases of one input, with their verdicts.
pub(crate) struct Checked {
    pub(crate) runs: Vec<CaseRun>,
    /// What the confirmed answer has shown to be wrong in the user's files.
    pub(crate) input_fault: Option<Error>,
}

/// Makes the input of `request`, and verifies every case of `group` on it.
pub(crate) fn check(
    harness: &Harness,
    group: &Group,
    request: &Request,
    footprint: &Footprint,
) -> Result<Checked, Failure> {
    let made = MadeInput::new(harness, group.workload, request, footprint)?;
    let input_bytes = if group.workload.description.input_is_snapshot { 0 } else { made.bytes };
    let input: Arc<Input> = Arc::new(made.input);
    let begun = Instant::now();

    let smaller = SmallerInputs::new(&input, request);
    let mut check = VariantCheck::new(harness, &input, input_bytes, &smaller);
    let variants = variants_to_check(group);
    let mut runs = Vec::new();
    for (done, variant) in variants.iter().enumerate() {
        harness.progress.show(done as f64 / variants.len() as f64, format!("verifying {}", variant.name));
        let allowance = Allowance::of(group, &harness.settings, variant.name, input.shape);
        let threads =
            if allowance.is_selected { &harness.settings.threads[..] } else { &[harness.pools.cores] };
        let blank = |&threads: &usize| {
            CaseRun::new(harness.blank_case(group, request, variant.name, threads), &input)
        };
        let mut own: Vec<CaseRun> = threads.iter().map(blank).collect();
        check.verify(variant, &allowance, &mut own);
        runs.extend(own);
    }
    agreement::settle(&mut runs.iter_mut().map(|run| &mut run.case).collect::<Vec<_>>());
    runs.iter_mut().filter(|run| !run.is_running()).for_each(|run| run.subject = None);

    let trusted = check.into_trusted(&runs);
    let mut input_fault = None;
    if let Some(trusted) = trusted.as_ref().filter(|trusted| trusted.is_confirmed) {
        input_fault = harness.pools.untimed(|| input.input_fault(&trusted.answer))?;
    }
    let contestants =
        contestants::verify(harness, group, request, &input, trusted.as_ref(), &mut runs, begun.elapsed());

    let (mut runs, unselected): (Vec<_>, Vec<_>) =
        runs.into_iter().partition(|run| group.has_variant(&run.case.variant));
    limits::drop_unaffordable_reference(harness, group, &mut runs);
    let mut notes: Vec<String> = unselected.iter().filter_map(note_on_unselected).collect();
    notes.extend(input_fault.iter().map(Error::to_string));
    for run in &mut runs {
        run.expected.answer = trusted.as_ref().and_then(|trusted| trusted.for_slices(&input));
    }
    runs.extend(contestants);
    runs.iter_mut().for_each(|run| run.case.notes.extend(notes.iter().cloned()));
    harness.describe_input(&input, request, runs.iter_mut().map(|run| &mut run.case))?;
    Ok(Checked { runs, input_fault })
}

/// The reference goes first, selected or not. Our fast variant joins it if nothing else would confirm its
/// answer, or if there are contestants, whose times are set against our best.
fn variants_to_check<'a>(group: &Group<'a>) -> Vec<&'a AnyVariant> {
    let others: Vec<_> = group.variants.iter().copied().filter(|variant| variant.name != REFERENCE).collect();
    let needs_fast = others.is_empty() || !group.contestants.is_empty();
    let fast = group.workload.fast_variant().filter(|fast| needs_fast && !group.has_variant(fast.name));
    group.workload.variant(REFERENCE).into_iter().chain(others).chain(fast).collect()
}

/// What a reader should know of a variant that ran only as a check.
fn note_on_unselected(run: &CaseRun) -> Option<String> {
    let case = &run.case;
    let reason = case.reason.as_ref().filter(|_| matches!(case.status, Status::Wrong | Status::Failed))?;
    Some(format!("{}, run only as a check, is marked {}: {reason}", case.variant, case.status))
}
