//! Takes one group through verifying and, unless it is only to be verified, measuring.

use swarmbench_reports::{Case, Status};

use crate::{
    contract::{Error, Failure, Fault, Footprint, Request},
    measure::{
        CaseRun, Harness, MadeInput, bandwidth,
        rounds::{self, Interleaved},
        unpaired,
    },
    subject::Group,
    verify,
};

/// Where a world fits only once, variants meet the reference at this fraction of the size, or at the default size.
const SMALLER_BY: usize = 8;

/// Every case of a group, with its verdict and any times.
pub(super) struct GroupResult {
    pub(super) cases: Vec<Case>,
    /// What confirmed answers have shown to be wrong in the user's files.
    pub(super) input_faults: Vec<Error>,
}

/// Verifies the cases of all the group's inputs, and then samples them in the same rounds.
pub(super) fn paired(
    harness: &Harness,
    group: &Group,
    footprints: &[Footprint],
) -> Result<GroupResult, Failure> {
    let mut runs = Vec::new();
    let mut plain_passes = Vec::new();
    let mut input_faults = Vec::new();
    let bound = group.workload.description.memory_bound.filter(|_| harness.settings.time.is_some());
    for (request, footprint) in group.requests.iter().zip(footprints) {
        let checked = verify::check(harness, group, request, footprint)?;
        plain_passes.extend(
            bound.into_iter().flat_map(|bound| bandwidth::passes_beside(harness, bound, &checked.runs)),
        );
        runs.extend(checked.runs);
        input_faults.extend(checked.input_fault);
    }

    if let Some(time) = harness.settings.time {
        let count = runs.len();
        runs.append(&mut plain_passes);
        rounds::run(harness, &mut runs, Interleaved::new(harness, time, verify::check_timed_answer));
        plain_passes = runs.split_off(count);
        runs.iter_mut().for_each(|run| run.attempt(|run| verify::check_again(harness, run)));
    }
    runs.iter_mut().for_each(|run| bandwidth::record_shares(run, &plain_passes));

    let mut cases: Vec<Case> = runs.into_iter().map(CaseRun::into_case).collect();
    let cases_of_input = cases.len() / group.requests.len();
    for cases in cases.chunks_mut(cases_of_input) {
        verify::spread_wrong(&mut Vec::from_iter(cases));
    }
    Ok(GroupResult { cases, input_faults })
}

/// Runs a scenario whose world fits in memory only once: each case builds the world anew.
pub(super) fn unpaired(
    harness: &Harness,
    group: &Group,
    footprints: &[Footprint],
) -> Result<GroupResult, Failure> {
    let mut all = Vec::new();
    for (request, footprint) in group.requests.iter().zip(footprints) {
        let small = request.with_size((request.size() / SMALLER_BY).min(request.default_size));
        let checked = verify::check(harness, group, &small, &(group.workload.footprint)(&small)?)?;
        let verdicts: Vec<Case> = checked.runs.into_iter().map(CaseRun::into_case).collect();

        let mut cases = Vec::new();
        for verdict in verdicts {
            let case = cases.push_mut(harness.blank_case(group, request, &verdict.variant, verdict.threads));
            let outcome = match Fault::of(&verdict) {
                Some(fault) => Err(fault.at_size(small.size()).into()),
                None => measure_in_place(harness, group, request, footprint, case),
            };
            match outcome {
                Err(Failure::Case(fault)) => fault.mark(case),
                other => other?,
            }
        }
        let mut together = Vec::from_iter(&mut cases);
        verify::reject_dissent(&mut together);
        verify::spread_wrong(&mut together);
        // These worlds are some windows older than a paired run's answer, and would look changed.
        cases.iter_mut().filter(|case| case.status == Status::Ok).for_each(|case| case.checksum = None);
        all.extend(cases);
    }
    Ok(GroupResult { cases: all, input_faults: Vec::new() })
}

fn measure_in_place(
    harness: &Harness,
    group: &Group,
    request: &Request,
    footprint: &Footprint,
    case: &mut Case,
) -> Result<(), Failure> {
    let no_copy = || Fault::too_large("it needs a copy of the world, which does not fit");
    let variant = group.workload.variant(&case.variant).ok_or_else(no_copy)?;
    let made = MadeInput::new(harness, group.workload, request, footprint)?;
    harness.describe_input(&made.input, request, [&mut *case])?;
    Ok(unpaired::measure(harness, variant, made, case)?)
}
