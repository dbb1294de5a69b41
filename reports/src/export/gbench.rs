//! Google Benchmark's JSON, as its `compare.py` and github-action-benchmark read it.

use serde_json::{Value, json};

use crate::{
    Case, Machine, Run,
    gather::gather,
    names::{is_default, is_generated, name_with_digest, value_key},
};

/// One row for each timed case, with its median. Only the wall clock is measured, so `cpu_time` repeats
/// `real_time`.
pub fn gbench(run: &Run) -> String {
    document(run, |_, median_ns| vec![median_ns])
}

/// As [`gbench`], with a row for each round, from which `compare.py` can test significance.
/// github-action-benchmark would draw each row as a point of its own.
pub fn gbench_rounds(run: &Run) -> String {
    document(run, |case, median_ns| match &case.samples_ns[..] {
        [] => vec![median_ns],
        samples => samples.to_vec(),
    })
}

/// `repetitions` gives the times of a case's rows, from the case and its median.
fn document(run: &Run, repetitions: fn(&Case, f64) -> Vec<f64>) -> String {
    // compare.py ends with a mean over all `iteration` rows of each file, matched or not, so the loss of
    // a slow case would read as a gain. It takes no such mean over `aggregate` rows.
    let is_whole = run.is_finished() && run.cases.iter().all(|case| case.time_ns().is_some());
    let run_type = if is_whole { "iteration" } else { "aggregate" };

    let mut rows = Vec::new();
    // Both readers would take a row without a time for a time of zero.
    let mut not_timed = Vec::new();
    for (name, case) in named_cases(run) {
        let Some(median_ns) = case.time_ns() else {
            not_timed.push(json!({"name": name, "status": case.status, "reason": case.reason}));
            continue;
        };
        let times = repetitions(case, median_ns);
        rows.extend(times.iter().enumerate().map(|(index, time)| {
            json!({
                "name": name,
                "run_name": name,
                "run_type": run_type,
                "repetitions": times.len(),
                "repetition_index": index,
                "threads": case.threads,
                "iterations": (case.samples_ns.len() / times.len()).max(1),
                "real_time": time,
                "cpu_time": time,
                "time_unit": "ns",
                "items_per_second": case.items as f64 * 1e9 / time,
            })
        }));
    }
    format!("{:#}\n", json!({"context": context(run, not_timed), "benchmarks": rows}))
}

fn context(run: &Run, not_timed: Vec<Value>) -> Value {
    let machine = run.machines.first().cloned().unwrap_or_default();
    json!({
        "json_schema_version": 1,
        "date": machine.started,
        "executable": machine.command.first(),
        "num_cpus": machine.cores,
        "library_build_type": machine.profile,
        "not_timed": not_timed,
    })
}

/// Each case with a name of its own, since rows with one name are taken for repetitions. Of a case's
/// copies the slowest keeps the plain name, so that a faster copy cannot hide a slowdown.
fn named_cases(run: &Run) -> Vec<(String, &Case)> {
    let name = |case: &Case| name(case, &run.machines[case.machine]);
    let mut named = Vec::new();
    for mut copies in gather(&run.cases, |case| name(case)) {
        copies.sort_by(|a, b| b.time_ns().unwrap_or(0.0).total_cmp(&a.time_ns().unwrap_or(0.0)));
        named.push((name(copies[0]), copies[0]));
        named.extend(
            (2..).zip(&copies[1..]).map(|(copy, &case)| (format!("{}/copy:{copy}", name(case)), case)),
        );
    }
    named
}

/// A name that depends on nothing else in the file, and changes when the times stop being comparable.
/// A parameter at its default is left out, so a release that adds one changes no name.
fn name(case: &Case, machine: &Machine) -> String {
    let mut name = format!("{}/{}/{}", case.workload, case.variant, case.size);
    for (param, value) in case.params.iter().filter(|(param, _)| !is_default(case, param)) {
        name += &format!("/{param}:{}", value_key(value));
    }
    let input = if is_generated(case) { case.input.name.clone() } else { name_with_digest(case) };
    name += &format!("/input:{input}/seed:{}/threads:{}", case.seed, case.threads);
    if case.cache_mode() != "warm" {
        name += &format!("/{}", case.cache_mode());
    }
    let Machine { cpu, cores, simd, .. } = machine;
    name + &format!("/version:{}/cpu:{cpu}/cores:{cores}/simd:{simd}", case.workload_version)
}
