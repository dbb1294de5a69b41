//! `--dry-run`: the cases that would run, with their estimated time and memory.

use serde_json::{Value, json};
use swarmbench_reports::{terminal, units};

use super::{agenda::Agenda, print};
use crate::{Error, harness::Fit, machine};

pub(super) fn show(agenda: &Agenda, as_json: bool) -> Result<(), Error> {
    let (mut cases, mut text) = (Vec::<Value>::new(), Vec::new());
    let (mut total_s, mut most_bytes) = (0.0, 0);
    for task in &agenda.tasks {
        let workload = task.plan.workload.description.name;
        for estimate in task.plan.estimates(&task.footprints, &task.settings, machine::cores()) {
            let (request, size) = (&task.plan.requests[estimate.request], task.size(estimate.request));
            let (seconds, note) = match &task.fit {
                Fit::Not(_) => (0.0, "skipped: does not fit"),
                _ if estimate.is_too_slow => (estimate.seconds, "likely skipped: too slow"),
                Fit::WithoutSnapshot => (estimate.seconds, "unpaired"),
                Fit::Whole => (estimate.seconds, ""),
            };
            total_s += seconds;
            most_bytes = most_bytes.max(if matches!(task.fit, Fit::Not(_)) { 0 } else { task.bytes });
            if as_json {
                cases.push(json!({
                    "group": task.number, "workload": workload, "variant": estimate.variant, "size": size,
                    "threads": estimate.threads, "seed": request.seed, "params": request.params,
                    "input": request.input_name(), "seconds": seconds, "memory_bytes": task.bytes, "note": note,
                }));
                continue;
            }
            let is_set = |(name, value): &(&String, &Value)| {
                task.plan.workload.description.param_named(name).is_none_or(|param| param.default != **value)
            };
            let params = request
                .params
                .iter()
                .filter(is_set)
                .map(|(name, value)| format!(", {name}={}", units::value(value)));
            text.push([
                task.number.to_string(),
                workload.to_owned(),
                units::count(size as u64),
                request.input_name() + &params.collect::<String>(),
                estimate.variant.to_owned(),
                estimate.threads.to_string(),
                units::time(seconds * 1e9),
                units::bytes(task.bytes),
                note.to_owned(),
            ]);
        }
    }
    if as_json {
        return print(&format!(
            "{:#}\n",
            json!({"cases": cases, "seconds": total_s, "memory_bytes": most_bytes})
        ));
    }
    let total = humantime::format_duration(std::time::Duration::from_secs(total_s.ceil() as u64));
    let heads = ["group", "workload", "size", "input", "variant", "threads", "time", "memory", ""];
    let (count, groups) = (text.len(), agenda.tasks.len());
    print(&format!(
        "{}\n{count} cases in {groups} groups: an estimated {total}, and {} of memory at most.\n",
        terminal::list(&heads, text),
        units::bytes(most_bytes),
    ))
}
