//! `--dry-run`: the cases that would run, with their estimated time and memory.

use std::time::Duration;

use serde_json::{Value, json};
use swarmbench_reports::{terminal::Screen, units};

use crate::{
    cli::Outcome,
    contract::{Description, Error, Request},
    host::{machine, output::print},
    plan::{Fit, RunPlan},
};

/// One case.
struct Row<'a> {
    group: usize,
    description: &'a Description,
    request: &'a Request,
    size: usize,
    variant: &'a str,
    threads: usize,
    seconds: f64,
    bytes: u64,
    note: &'static str,
}

pub(super) fn show(plan: &RunPlan, as_json: bool, screen: Screen) -> Result<Outcome, Error> {
    let rows = rows(plan);
    let total_s = rows.iter().fold(0.0, |total, row| total + row.seconds);
    let fitting = plan.groups.iter().filter(|planned| !matches!(planned.fit, Fit::Not(_)));
    let most_bytes = fitting.map(|planned| planned.bytes).max().unwrap_or(0);
    if as_json {
        let cases: Vec<Value> = rows.iter().map(Row::to_json).collect();
        print(&format!("{:#}\n", json!({"cases": cases, "seconds": total_s, "memory_bytes": most_bytes})))?;
    } else {
        let heads = ["group", "workload", "size", "input", "variant", "threads", "time", "memory", "note"];
        let total = format!(
            "{} cases in {} groups: an estimated {}, and {} of memory at most.",
            rows.len(),
            plan.groups.len(),
            humantime::format_duration(Duration::from_secs(total_s.ceil() as u64)),
            units::bytes(most_bytes),
        );
        let table = screen.list(&heads, &["group", "memory"], rows.iter().map(Row::cells));
        print(&format!("{table}\n{}", screen.paragraph(&total)))?;
    }
    Ok(Outcome::of_errors(&Vec::from_iter(plan.groups.iter().filter_map(|planned| planned.bad_map.clone()))))
}

fn rows<'a>(plan: &'a RunPlan) -> Vec<Row<'a>> {
    let mut rows = Vec::new();
    for planned in &plan.groups {
        for estimate in planned.estimates(machine::cores()) {
            let (seconds, note) = match &planned.fit {
                _ if planned.bad_map.is_some() => (0.0, "skipped: bad map"),
                Fit::Not(_) => (0.0, "skipped: does not fit"),
                _ if estimate.is_too_slow => (estimate.seconds, "likely skipped: too slow"),
                Fit::WithoutSnapshot => (estimate.seconds, "unpaired"),
                Fit::Whole => (estimate.seconds, ""),
            };
            rows.push(Row {
                group: planned.number,
                description: &planned.group.workload.description,
                request: &planned.group.requests[estimate.request],
                size: planned.size(estimate.request),
                variant: estimate.variant,
                threads: estimate.threads,
                seconds,
                bytes: planned.bytes,
                note,
            });
        }
    }
    rows
}

impl Row<'_> {
    fn to_json(&self) -> Value {
        json!({
            "group": self.group,
            "workload": self.description.name,
            "variant": self.variant,
            "size": self.size,
            "threads": self.threads,
            "seed": self.request.seed,
            "params": self.request.params,
            "input": self.request.input_name(),
            "seconds": self.seconds,
            "memory_bytes": self.bytes,
            "note": self.note,
        })
    }

    fn cells(&self) -> [String; 9] {
        [
            self.group.to_string(),
            self.description.name.to_owned(),
            units::count(self.size as u64),
            self.request.title(self.description),
            self.variant.to_owned(),
            self.threads.to_string(),
            units::time(self.seconds * 1e9),
            units::bytes(self.bytes),
            self.note.to_owned(),
        ]
    }
}
