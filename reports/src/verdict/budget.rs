//! The sentence that says whether a workload keeps to its budget.

use std::cmp::Reverse;

use crate::{
    Case,
    budget::Fit,
    gather::gather,
    machines::Machines,
    ranking::{Group, Row, variant_label},
    units,
};

/// A sentence for each budget among `groups`. It names the largest case that fits and the smallest that does not.
pub(super) fn sentences(groups: &[&Group], machines: &Machines) -> Vec<String> {
    let mut fits = Vec::new();
    for group in groups {
        for rows in group.by_trusted_threads() {
            // Values that do different work cannot stand in for each other.
            let same_work = gather(rows, |row| group.trade.as_ref().map(|_| &row.case.params));
            fits.extend(same_work.iter().filter_map(|rows| best(rows)));
        }
    }
    gather(fits, |fit| fit.budget_ns).iter().map(|fits| sentence(fits, machines)).collect()
}

/// The fastest of `rows` that fits, or else the fastest.
fn best<'a>(rows: &[&Row<'a>]) -> Option<Fit<'a>> {
    let mut fits = rows.iter().filter_map(|row| Fit::of(row.case));
    let fastest = fits.clone().next();
    fits.find(Fit::fits).or(fastest)
}

fn sentence(fits: &[Fit], machines: &Machines) -> String {
    let demand = |fit: &&Fit| (fit.case.size, Reverse(fit.case.threads), fit.p99_ns.to_bits());
    let largest_kept = fits.iter().filter(|fit| fit.fits()).max_by_key(demand);
    let smallest_missed = fits.iter().filter(|fit| !fit.fits()).min_by_key(demand);
    let clause = |fit: &Fit| {
        format!(
            "{} {}{}, with a {}",
            variant_label(fit.case),
            fit.verb(),
            place(fit.case, fits, machines),
            fit.p99()
        )
    };
    let clauses: Vec<String> = [largest_kept, smallest_missed].into_iter().flatten().map(clause).collect();
    let kept = fits.iter().filter(|fit| fit.fits()).count();
    let tally = match fits.len() {
        total if total == clauses.len() => String::new(),
        total => format!(", kept in {kept} of {total} rankings"),
    };
    format!("Budget {}{tally}: {}.", fits[0].budget_millis(), clauses.join("; "))
}

/// What tells `case` from the others of `fits`.
fn place(case: &Case, fits: &[Fit], machines: &Machines) -> String {
    let input = |case: &Case| machines.qualify(case.conditions(case.across.as_deref()), case);
    let parts: [&dyn Fn(&Case) -> String; 3] = [
        &|case| format!(" at size {}", units::count(case.size)),
        &|case| format!(" on {}", units::threads(case.threads)),
        &|case| format!(" ({})", input(case)),
    ];
    let differing = parts.iter().filter(|part| fits.iter().any(|other| part(other.case) != part(case)));
    differing.map(|part| part(case)).collect()
}
