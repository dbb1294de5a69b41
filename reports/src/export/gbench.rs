//! Google Benchmark's JSON, as its `compare.py` and github-action-benchmark read it.

use std::collections::HashMap;

use serde_json::json;

use crate::{Case, Run, setups::Setups, units};

/// Parameters that are off at 0, and that the names in users' histories do not hold.
const UNNAMED_AT_ZERO: [(&str, &str); 2] = [("path", "edits"), ("path", "slack")];

/// One row for each timed case. The others are listed under `context.not_timed`, because both
/// readers would take a row without a time for one of zero.
///
/// Only the wall clock is measured, so `cpu_time` repeats `real_time`.
pub fn gbench(run: &Run) -> String {
    let setups = Setups::new(run);
    let (mut rows, mut not_timed, mut uses) = (Vec::new(), Vec::new(), HashMap::new());
    for case in &run.cases {
        let mut name = name(case, &setups);
        // Rows with one name would be taken for repetitions of one case.
        let used = uses.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
        if *used > 1 {
            name += &format!("/run:{used}");
        }
        let Some(time) = case.time_ns() else {
            not_timed.push(json!({"name": name, "status": case.status, "reason": case.reason}));
            continue;
        };
        rows.push(json!({
            "name": name,
            "run_name": name,
            "run_type": "iteration",
            "repetitions": 1,
            "repetition_index": 0,
            "threads": case.threads,
            "iterations": case.samples_ns.len().max(1),
            "real_time": time,
            "cpu_time": time,
            "time_unit": "ns",
            "items_per_second": case.items as f64 * 1e9 / time,
        }));
    }
    let machine = run.machines.first().cloned().unwrap_or_default();
    let context = json!({
        "json_schema_version": 1,
        "date": machine.started,
        "executable": machine.command.first(),
        "num_cpus": machine.cores,
        "library_build_type": machine.profile,
        "not_timed": not_timed,
    });
    format!("{:#}\n", json!({"context": context, "benchmarks": rows}))
}

/// The same from run to run, so that the readers can match rows.
fn name(case: &Case, setups: &Setups) -> String {
    let mut name = format!("{}/{}/{}", case.workload, case.variant, case.size);
    for (param, value) in &case.params {
        if !(*value == 0 && UNNAMED_AT_ZERO.contains(&(case.workload.as_str(), param.as_str()))) {
            name += &format!("/{param}:{}", units::value(value));
        }
    }
    name += &format!("/input:{}/seed:{}/threads:{}", case.input.name, case.seed, case.threads);
    if case.cold {
        name += "/cold";
    }
    if setups.all.len() > 1 {
        name += &format!("/machine:{}", setups.of(case) + 1);
    }
    name
}
