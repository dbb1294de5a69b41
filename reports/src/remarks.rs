//! The lines below a group's table.

use std::collections::BTreeSet;

use crate::{
    Case, Latency, Status, Verified,
    budget::Fit,
    columns::{is_fully_verified, is_of_the_world, is_scenario},
    gather::gather,
    ranking::{Group, Row, Trade, variant_label},
    units,
};

/// What a reader must know to take the group's figures rightly.
pub(crate) fn remarks(group: &Group) -> Vec<String> {
    let mut remarks = group.first.notes.clone();
    if let Some(Trade { parameter, changes }) = group.trade {
        remarks.push(format!("The value of {parameter} changes {changes}, so the rows are not ranked."));
    }
    let metrics = group.rows.iter().take(1).flat_map(|row| &row.case.metrics);
    let metrics: Vec<_> = metrics
        .filter(|&(name, _)| name != Case::BOUND && is_of_the_world(group, name))
        .map(|(name, value)| format!("{name} {}", units::metric(value)))
        .collect();
    if !metrics.is_empty() {
        remarks.push(format!("The world: {}.", metrics.join(", ")));
    }
    let lacks_tail = |row: &Row| row.case.latency.as_ref().is_some_and(|latency| latency.at(99.0).is_none());
    if is_scenario(group) && group.rows.iter().any(lacks_tail) {
        let ticks = Latency::count_for(99.0);
        remarks.push(format!("A p99 is shown from {ticks} ticks on; a longer --time gives more."));
    }
    if !group.rows.is_empty() && is_fully_verified(group) {
        remarks.push("Every ranked answer was verified in full.".to_owned());
    }
    let variants_where = |is_meant: &dyn Fn(&Case) -> bool| {
        let names: BTreeSet<_> =
            group.rows.iter().filter(|row| is_meant(row.case)).map(|row| row.case.variant.as_str()).collect();
        (!names.is_empty()).then(|| Vec::from_iter(names).join(", "))
    };
    remarks.extend(variants_where(&|case| case.contestant.is_some()).map(|names| {
        format!("Timed by its own clock, as an outside program whose memory is not counted: {names}.")
    }));
    remarks.extend(variants_where(&|case| case.verified == Some(Verified::Valid)).map(|names| {
        format!("Accepted by --check valid, as right but for rounding or ties, and not equal bit for bit: {names}.")
    }));
    if group.rows.iter().any(|row| row.is_levelled) {
        remarks.push(
            "The machine changed pace between rounds, so the medians disagree with the speed-ups. The fastest \
             row shows its median, and the other times follow from it by the speed-ups."
                .to_owned(),
        );
    }
    if group.rows.iter().any(|row| row.case.bound().is_some()) {
        remarks.push(
            "The bound on 16 cores is the most that a tick's work and critical path allow. It leaves out \
             memory bandwidth."
                .to_owned(),
        );
    }
    if group.rows.iter().any(|row| row.case.sliced.is_some()) {
        remarks.push("≈ marks a slow case that was timed on a slice of the batch in each round.".to_owned());
    }
    if group.rows.iter().any(|row| row.case.unpaired) {
        remarks.push(
            "Unpaired: a snapshot did not fit in memory, so the cases ran one after another without \
             restoring. The intervals do not allow for drift between them."
                .to_owned(),
        );
    }
    remarks.extend(group.doubt.map(|doubt| doubt.remark().to_owned()));
    remarks.extend(stand_in(group));
    remarks.extend(group.by_trusted_threads().filter_map(against_budget));
    remarks
}

/// Says which variant stands in, if the baseline that was asked for has no time.
fn stand_in(group: &Group) -> Option<String> {
    let wanted = group.first.baseline.as_ref().or(group.first.typical.as_ref())?;
    let row = group.rows.iter().find(|row| row.baseline.variant != *wanted && !row.is_baseline())?;
    Some(format!("The baseline {wanted} has no time, so {} stands in.", row.baseline.variant))
}

/// Whether each of `rows`, which have one thread count, keeps to the budget.
fn against_budget(rows: &[Row]) -> Option<String> {
    let fits: Vec<Fit> = rows.iter().filter_map(|row| Fit::of(row.case)).collect();
    let first = fits.first()?;
    let each: Vec<String> = fits
        .iter()
        .map(|fit| format!("{} {} ({})", variant_label(fit.case), fit.verb(), fit.millis()))
        .collect();
    Some(format!(
        "The p99 {} on {} against {}: {}.",
        first.case.pass_name(),
        units::threads(first.case.threads),
        first.budget(),
        each.join(", ")
    ))
}

/// A sentence for each contestant among `cases`, which says that it timed itself.
pub(crate) fn self_timed<'a>(cases: impl IntoIterator<Item = &'a Case>) -> String {
    let contestants = cases.into_iter().filter(|case| case.contestant.is_some());
    let names: BTreeSet<_> = contestants.map(|case| &case.variant).collect();
    names.iter().map(|name| format!(" The contestant {name} timed itself.")).collect()
}

/// A variant's cases that have no time, for one reason.
pub(crate) struct Untimed<'a> {
    pub(crate) status: Status,
    /// The variant and its thread counts.
    pub(crate) who: String,
    pub(crate) reason: &'a str,
}

impl Untimed<'_> {
    pub(crate) fn status_word(&self) -> String {
        if self.status == Status::Ok { "not timed".to_owned() } else { self.status.to_string() }
    }

    pub(crate) fn line(&self) -> String {
        format!("{}: {}: {}", self.status_word(), self.who, self.reason)
    }
}

pub(crate) fn untimed<'a>(group: &Group<'a>) -> Vec<Untimed<'a>> {
    let describe = |cases: Vec<&'a Case>| {
        let first = cases[0];
        let threads: Vec<_> = cases.iter().map(|case| case.threads.to_string()).collect();
        let no_reason = if first.status == Status::Ok {
            "its answer was only verified"
        } else {
            "no reason was recorded"
        };
        Untimed {
            status: first.status,
            who: format!("{} (threads {})", variant_label(first), threads.join(", ")),
            reason: first.reason.as_deref().unwrap_or(no_reason),
        }
    };
    let alike =
        gather(group.unranked.iter().copied(), |&case| (variant_label(case), case.status, &case.reason));
    alike.into_iter().map(describe).collect()
}

/// All lines below a group's table: the cases without a time, then the remarks.
pub(crate) fn lines(group: &Group) -> Vec<String> {
    untimed(group).iter().map(Untimed::line).chain(remarks(group)).collect()
}
