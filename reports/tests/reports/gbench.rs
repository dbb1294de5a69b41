//! The export for Google Benchmark's `compare.py` and github-action-benchmark.

use serde_json::{Value, json};
use swarmbench_reports::{Run, export};

use crate::{case, gbench_names, gbench_rows, run, run_on, with};

#[test]
fn a_name_is_kept_through_merging_and_rebuilding() {
    let first = run([case("tuned", 1e6)]);
    let second = run_on(json!({"cpu": "6502"}), [case("tuned", 2e6)]);
    let alone = [gbench_names(&second), gbench_names(&first)].concat();
    assert_eq!(
        alone[1],
        "kernel/tuned/1000/input:generated/seed:1/threads:1/version:1/cpu:Z80/cores:2/simd:off"
    );
    assert_eq!(gbench_names(&Run::merge([first, second])), alone);
    let rebuilt = run_on(json!({"commit": "def", "build_id": "2", "host": "runner-7"}), [case("tuned", 1e6)]);
    assert_eq!(gbench_names(&rebuilt), alone[1..]);
}

#[test]
fn other_work_has_another_name() {
    let name = |changes: Value| gbench_names(&run([with(case("tuned", 1e6), changes)]));
    assert_ne!(name(json!({})), name(json!({"workload_version": 2})));
    let [before, edited] =
        ["1", "2"].map(|digest| name(json!({"input": {"name": "a.map", "digest": digest}})));
    assert_ne!(before, edited);
}

#[test]
fn a_file_that_lacks_a_time_gives_compare_py_no_rows_for_its_overall_mean() {
    let run_types = |run: &Run| Vec::from_iter(gbench_rows(run).iter().map(|row| row["run_type"].clone()));
    assert_eq!(run_types(&run([case("tuned", 1e6), case("slow", 9e6)])), ["iteration"; 2]);
    for status in ["wrong", "failed", "skipped"] {
        let lost = with(case("slow", 9e6), json!({"status": status}));
        assert_eq!(run_types(&run([case("tuned", 1e6), lost])), ["aggregate"]);
    }
    assert_eq!(run_types(&run_on(json!({"finished": false}), [case("tuned", 1e6)])), ["aggregate"]);
}

#[test]
fn the_rounds_are_repetitions_of_one_name() {
    let run = run([case("tuned", 1e6)]);
    let file: Value = serde_json::from_str(&export::gbench_rounds(&run)).unwrap();
    let rows = file["benchmarks"].as_array().unwrap();
    assert_eq!(
        Vec::from_iter(rows.iter().map(|row| row["real_time"].as_f64().unwrap())),
        run.cases[0].samples_ns
    );
    assert!(rows.iter().all(|row| row["name"] == gbench_names(&run)[0] && row["repetitions"] == 20));
}
