//! The run file itself.

use serde_json::{Value, json};
use swarmbench_reports::{Comparison, Gate, Run, export, html};

use crate::{FORMAT_1, case, run, run_on, with};

#[test]
fn the_first_format_opens_whole() {
    let run = Run::from_json(FORMAT_1).unwrap();
    let [written, original] =
        [&run.to_json(), FORMAT_1].map(|text| serde_json::from_str::<Value>(text).unwrap());
    assert_eq!(written, original);
    assert!(html::report(&run).contains("tuned overtakes") && export::markdown(&run).contains("| tuned |"));
    assert!(Comparison::of_files(&run, &run, Gate::default()).to_terminal().contains("no clear change"));
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    let stray = run([case("a", 1.0)]).to_json().replace("\"machine\": 0", "\"machine\": 1");
    for (text, cause) in [
        (&FORMAT_1[..FORMAT_1.len() / 2], "cut off"),
        ("", "cut off"),
        (r#"{"context": {}, "benchmarks": []}"#, "not a swarmbench run file: missing field `format`"),
        ("\"text\"", "not a swarmbench run file"),
        (r#"{"format": 2, "cases": "anything"}"#, "has format 2, and this swarmbench reads format 1"),
        (&stray, "case 0 (counted from 0) names a machine"),
    ] {
        let error = Run::from_json(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn merging_keeps_machines_groups_and_unknown_fields_apart_and_copies_once() {
    let first = run([case("a", 1e3), case("b", 2e3)]);
    let second = run_on(json!({"cpu": "6502", "fan": "loud"}), [with(case("a", 3e3), json!({"later": [1]}))]);
    let rerun = run([case("a", 1e3), case("b", 2.1e3)]);
    let merged = Run::merge([first.clone(), second, first, rerun]);
    let places: Vec<_> = merged.cases.iter().map(|case| (case.machine, case.group)).collect();
    assert_eq!(places, [(0, 0), (0, 0), (1, 1), (0, 2), (0, 2)]);
    let file: Value = serde_json::from_str(&merged.to_json()).unwrap();
    assert_eq!([&file["machines"][1]["fan"], &file["cases"][2]["later"]], [&json!("loud"), &json!([1])]);
}
