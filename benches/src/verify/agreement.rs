//! What follows from all the answers to one input together.

use std::collections::{BTreeMap, BTreeSet};

use swarmbench_reports::{Case, Status, Verified};

use crate::contract::{Fault, REFERENCE};

/// Rejects dissent, and gives the reference and any unchecked variant the check that the others afford.
pub(super) fn settle(cases: &mut [&mut Case]) {
    reject_dissent(cases);
    spread_wrong(cases);
    let passed = with_status(cases, Status::Ok);
    for case in cases.iter_mut().filter(|case| case.status == Status::Ok) {
        let mut others = passed.iter().filter(|other| other.variant != case.variant);
        if case.variant == REFERENCE {
            // Agreeing with itself is no check: the reference is as sure as the best who agreed.
            let agreed =
                |level: &Verified| others.clone().any(|other| other.verified.as_ref() == Some(level));
            let best = [Verified::Full, Verified::Sampled].into_iter().find(agreed).unwrap_or(Verified::None);
            if best != Verified::Full {
                case.verified = Some(best);
            }
        } else if case.verified == Some(Verified::None) {
            if others.any(|other| other.checksum.is_some() && other.checksum == case.checksum) {
                case.verified = Some(Verified::Independent);
            } else {
                Fault::skipped("neither the reference nor another variant can confirm its answer").mark(case);
            }
        }
    }
}

/// Where the reference has not seen every row, variants can pass and still differ. Then only an
/// answer that more variants give than any other stands.
pub(crate) fn reject_dissent(cases: &mut [&mut Case]) {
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

/// A variant that is wrong at one thread count is ranked at none. The `cases` are those of one input.
pub(crate) fn spread_wrong(cases: &mut [&mut Case]) {
    let wrong = with_status(cases, Status::Wrong);
    for case in cases.iter_mut().filter(|case| case.status == Status::Ok) {
        if let Some(Case { threads, reason: Some(reason), .. }) =
            wrong.iter().find(|other| other.variant == case.variant)
        {
            Fault::wrong(reason).within(&format!("with --threads {threads}")).mark(case);
        }
    }
}

fn with_status(cases: &[&mut Case], status: Status) -> Vec<Case> {
    cases.iter().filter(|case| case.status == status).map(|case| Case::clone(case)).collect()
}
