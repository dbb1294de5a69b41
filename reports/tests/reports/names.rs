//! Copies of a case, inputs that share a name, and parameters that a later release adds.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use swarmbench_reports::{Run, export, html, terminal};

use crate::{above, case, compared, csv_column, gbench_names, run, run_on, with};

/// One run for each time, merged in that order.
fn copies(times: &[f64]) -> Run {
    Run::merge(times.iter().map(|&ns| run([case("tuned", ns)])))
}

/// Two variants on a map of the folder `maps`, of which `winner` is twice as fast.
fn level(digest: &str, winner: &str, loser: &str, ns: f64) -> Run {
    let input = json!({"input": {"name": "level", "digest": digest}, "folder": "maps"});
    run([with(case(winner, ns), input.clone()), with(case(loser, 2.0 * ns), input)])
}

fn sorted_lines(text: &str) -> BTreeSet<&str> {
    text.lines().filter(|line| line.starts_with("- Size") || line.starts_with("### ")).collect()
}

#[test]
fn every_copy_is_judged_whatever_the_order_of_merging() {
    for (old, new, gate) in [
        (&[1e6][..], &[1.01e6, 3e6][..], "fail"),
        (&[1e6, 3e6], &[3.01e6], "fail"),
        (&[1e6, 1.01e6], &[1e6, 1.02e6, 3e6], "fail"),
        (&[1e6, 3e6], &[1e6, 3e6], "pass"),
    ] {
        let found = compared(&copies(old), &copies(new), above(0.05));
        assert_eq!(found["gate"], gate, "{found:#}");
        let names: BTreeSet<_> =
            found["cases"].as_array().unwrap().iter().map(|row| row["name"].as_str()).collect();
        assert_eq!(names.len(), old.len().max(new.len()));

        let reversed = |times: &[f64]| copies(&Vec::from_iter(times.iter().rev().copied()));
        assert_eq!(compared(&reversed(old), &copies(new), above(0.05)), found);
        assert_eq!(compared(&copies(old), &reversed(new), above(0.05)), found);
    }
}

#[test]
fn a_copy_without_a_time_hides_nothing() {
    let untimed = |status: &str| run([with(case("tuned", 1e6), json!({"status": status}))]);
    let failures = |old: &Run, new: &Run| compared(old, new, above(0.05))["failures"].clone();
    let patchy = Run::merge([untimed("skipped"), copies(&[1e6])]);
    assert_eq!(failures(&patchy, &copies(&[1e6, 3e6])), json!(["1 slower by more than 5%"]));
    assert_eq!(failures(&copies(&[1e6]), &patchy), json!(["1 now skipped"]));
    assert_eq!(failures(&patchy, &untimed("skipped")), json!(["1 now skipped"]));
    assert_eq!(failures(&patchy, &patchy), json!([]));
    let partly_wrong = Run::merge([copies(&[1e6]), untimed("wrong")]);
    assert_eq!(failures(&copies(&[1e6]), &partly_wrong), json!(["1 now wrong or failed"]));
}

#[test]
fn a_copy_is_set_against_its_own_kind_of_machine() {
    let fast = || run_on(json!({"simd": "avx2"}), [case("tuned", 1e6)]);
    let new = run_on(json!({"simd": "avx2"}), [case("tuned", 3e6)]);
    for old in [Run::merge([copies(&[3e6]), fast()]), Run::merge([fast(), copies(&[3e6])])] {
        let found = compared(&old, &new, above(0.05));
        assert_eq!([&found["cases"][0]["verdict"], &found["total"]], [&json!("slower"), &json!(2)]);
    }
}

#[test]
fn inputs_copies_and_machines_keep_their_own_names_in_any_order() {
    let mut elsewhere = level("aaaa", "tuned", "reference", 7e6);
    elsewhere.machines[0].cpu = "6502".to_owned();
    let runs = [
        level("aaaa", "tuned", "reference", 1e6),
        level("bbbb", "tuned", "reference", 3e6),
        level("bbbb", "tuned", "reference", 5e6),
        elsewhere,
    ];
    let forth = Run::merge(runs.clone());
    let back = Run::merge(runs.into_iter().rev());

    let markdown = export::markdown(&forth);
    assert_eq!(sorted_lines(&markdown), sorted_lines(&export::markdown(&back)));
    for finding in [
        "level #aaaa, machine 2: tuned takes 1.00 µs",
        "level #bbbb, machine 2: tuned takes 3.00 µs",
        "machine 2, copy 2: tuned takes 5.00 µs",
    ] {
        assert!(markdown.contains(&finding.replace('#', "\\#")), "{markdown}");
        assert!(html::report(&forth).contains(finding.split(':').next().unwrap()));
    }
    assert!(terminal::Screen::WIDE.summaries(&forth).contains("over 1 maps of maps, copy 2"));

    let times_by_name = |run: &Run| {
        BTreeSet::from_iter(csv_column(run, "case").into_iter().zip(csv_column(run, "median_ns")))
    };
    assert_eq!(times_by_name(&forth), times_by_name(&back));
    assert_eq!(BTreeSet::from_iter(csv_column(&forth, "case")).len(), 8);
    assert_eq!(gbench_names(&forth), gbench_names(&back));
    assert_eq!(BTreeSet::from_iter(gbench_names(&forth)).len(), 8);
}

#[test]
fn a_later_parameter_at_its_default_splits_no_case() {
    // The first release records no defaults.
    let scan = |fields: Value| with(with(case("tuned", 1e6), json!({"workload": "scan"})), fields);
    let old = run([scan(json!({"params": {"radius": 2}}))]);
    let later = |wrap: u64, defaults: &[&str]| {
        run_on(
            json!({"commit": "def"}),
            [scan(json!({"params": {"radius": 2, "wrap": wrap}, "defaults": defaults}))],
        )
    };
    let new = later(5, &["radius", "wrap"]);
    assert_eq!(
        [&compared(&old, &new, above(0.05))["gate"], &compared(&new, &old, above(0.05))["gate"]],
        ["pass"; 2]
    );
    assert_eq!(gbench_names(&old), gbench_names(&new));
    assert!(html::report(&Run::merge([old.clone(), new])).contains("History of scan"));

    let other_work = later(0, &["radius"]);
    assert_eq!(compared(&old, &other_work, above(0.05))["gate"], "cannot judge");
    assert_ne!(gbench_names(&old), gbench_names(&other_work));
}
