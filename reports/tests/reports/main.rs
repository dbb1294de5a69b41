//! Reading, merging, rendering and comparing run files.

mod browser;
mod budget;
mod compare;
mod contention;
mod field;
mod files;
mod gate;
mod gbench;
mod history;
mod names;
mod page;
mod render;
mod repairs;
mod shared_goals;
mod verdict;

use serde_json::{Value, json};
use swarmbench_reports::{Comparison, Gate, Run, export};

/// A real run of the first release. It must open unchanged in every later one, so never edit it.
const FORMAT_1: &str = include_str!("fixtures/format-1.json");

/// A case with only the fields that every writer must give, whose samples lie within 1% of `ns`.
fn case(variant: &str, ns: f64) -> Value {
    let samples: Vec<f64> =
        (0..20).map(|round| ns * (0.99 + 0.001 * ((round * 7 + variant.len()) % 21) as f64)).collect();
    json!({"workload": "kernel", "workload_version": 1, "variant": variant, "size": 1000, "threads": 1, "seed": 1,
        "params": {}, "input": {"name": "generated", "digest": "51aa"}, "machine": 0, "group": 0, "status": "ok",
        "verified": "full", "checksum": "9f3c", "items": 1000, "median_ns": ns, "samples_ns": samples,
        "setup_ns": 0, "heap_bytes": 5000, "metrics": {}})
}

/// `base` with the fields of `changes`.
fn with(mut base: Value, changes: Value) -> Value {
    base.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    base
}

fn run_on(machine: Value, cases: impl IntoIterator<Item = Value>) -> Run {
    let base = json!({"cpu": "Z80", "cores": 2, "simd": "off", "memory_bytes": 65536, "os": "CP/M", "rustc": "1.95",
        "profile": "release", "commit": "abc", "build_id": "1"});
    let file = json!({"format": 1, "machines": [with(base, machine)], "cases": Vec::from_iter(cases)});
    Run::from_json(&file.to_string()).unwrap()
}

fn run(cases: impl IntoIterator<Item = Value>) -> Run {
    run_on(json!({}), cases)
}

fn above(share: f64) -> Gate {
    let mut gate = Gate::default();
    gate.above = Some(share);
    gate
}

/// The JSON output of comparing two run files.
fn compared(old: &Run, new: &Run, gate: Gate) -> Value {
    serde_json::from_str(&Comparison::of_files(old, new, gate).to_json()).unwrap()
}

fn csv_column(run: &Run, name: &str) -> Vec<String> {
    let text = export::csv(run);
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let column = reader.headers().unwrap().iter().position(|head| head == name).unwrap();
    reader.records().map(|record| record.unwrap()[column].to_owned()).collect()
}

fn gbench_rows(run: &Run) -> Vec<Value> {
    serde_json::from_str::<Value>(&export::gbench(run)).unwrap()["benchmarks"].as_array().unwrap().clone()
}

/// The names of the rows of the `gbench` export, sorted.
fn gbench_names(run: &Run) -> Vec<String> {
    let mut names: Vec<_> =
        gbench_rows(run).iter().map(|row| row["name"].as_str().unwrap().to_owned()).collect();
    names.sort();
    names
}

/// Ten cases in each of `groups`: five variants on two thread counts, over sizes and a parameter.
fn sweep(groups: u64) -> Run {
    let one = |group: u64, rank: usize, threads: u64| {
        let size = 10_u64.pow(2 + group as u32 % 5);
        let variant = ["reference", "peer-x", "bits", "table", "tuned"][rank];
        let ns =
            (size as f64 * 50.0 / (1 + rank * rank) as f64 + 2e4 * rank as f64) / (threads as f64).sqrt();
        let fields = json!({"size": size, "items": size, "threads": threads, "group": group, "heap_bytes": size * 16,
            "params": {"radius": 1 + group / 5}});
        with(case(variant, ns), fields)
    };
    let cases =
        (0..groups).flat_map(|group| (0..10).map(move |index| one(group, index / 2, 1 + index as u64 % 2)));
    run_on(json!({"cache_bytes": [32_768, 1_048_576]}), cases)
}
