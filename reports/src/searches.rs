//! What `capacity` found, as a table and a sentence for each input.

use crate::{
    Capacity, Case, Run, Status, columns, gather::gather, machines::Machines, remarks::self_timed,
    table::Column, units,
};

/// The capacities of one input and budget.
pub(crate) struct Search<'a> {
    pub(crate) workload: &'a str,
    /// What the workload computes.
    pub(crate) about: Option<&'a str>,
    pub(crate) title: String,
    pub(crate) columns: Vec<Column>,
    pub(crate) remarks: Vec<String>,
    /// Which case holds most.
    pub(crate) verdict: String,
}

pub(crate) fn searches<'a>(run: &'a Run, machines: &Machines) -> Vec<Search<'a>> {
    let searches = gather(&run.capacities, |found| (found.case.machine, found.case.group));
    searches.iter().map(|search| Search::new(search, machines)).collect()
}

impl<'a> Search<'a> {
    fn new(search: &[&'a Capacity], machines: &Machines) -> Self {
        let first = search[0];
        let budget = units::time(first.budget_ns as f64);
        let mut warm = first.case.clone();
        warm.set_cache("warm");
        let input = machines.qualify(warm.conditions(None), &warm);
        let title = format!(
            "{} ({input}): the most whose p{} pass fits in {budget}, with --cache {}",
            first.case.workload,
            first.percentile,
            first.case.cache_mode()
        );

        let (right, others): (Vec<&Capacity>, Vec<&Capacity>) =
            search.iter().partition(|found| found.case.status == Status::Ok);
        let mut remarks: Vec<String> = others.iter().map(|found| fault(&found.case)).collect();
        let most = right.iter().filter(|found| found.agents > 0).max_by_key(|found| found.agents);
        let spare = match first.spare > 0.0 {
            true => format!(" with {} of the budget to spare", units::percent(first.spare)),
            false => String::new(),
        };
        remarks.extend(most.map(|_| {
            format!(
                "The low end was verified, and fitted in two fresh trials{spare}. The high end did not fit."
            )
        }));
        let verdict = match most {
            Some(most) => {
                let threads = units::threads(most.case.threads);
                format!("{} fits most in {budget}: {} on {threads}.", most.case.variant, most.range())
            }
            None if right.is_empty() => "No case could be measured.".to_owned(),
            None => format!("Not even one {} fits in {budget}.", first.case.item_name()),
        };
        let contestants = self_timed(right.iter().map(|found| &found.case));
        Self {
            workload: &first.case.workload,
            about: first.case.about.as_deref(),
            title,
            columns: columns::capacities(&right),
            remarks,
            verdict: verdict + &contestants,
        }
    }
}

fn fault(case: &Case) -> String {
    let reason = case.reason.as_deref().unwrap_or("no reason was recorded");
    format!("{}: {} (threads {}): {reason}", case.status, case.variant, case.threads)
}
