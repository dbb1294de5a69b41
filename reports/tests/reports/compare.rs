//! Verdicts between two run files.

use serde_json::{Value, json};
use swarmbench_reports::{Comparison, Gate, Run};

use crate::{case, run, run_on, with};

fn above(share: f64) -> Gate {
    let mut gate = Gate::default();
    gate.above = Some(share);
    gate
}

fn compared(old: &Run, new: &Run, gate: Gate) -> Value {
    serde_json::from_str(&Comparison::of_files(old, new, gate).to_json()).unwrap()
}

/// A case on a machine whose fixed loops take `pace` times their usual time.
fn paced(ns: f64, pace: f64) -> Run {
    let times = [1e6 * pace; 20];
    run([with(
        case("tuned", ns),
        json!({"yardstick": {"version": 1, "compute_ns": times, "memory_ns": times}}),
    )])
}

#[test]
fn a_change_counts_only_beyond_the_noise_between_runs_and_the_machines_drift() {
    for (ratio, pace, verdict, fails) in [
        (1.0, 1.0, "no clear change", false),
        (1.06, 1.0, "no clear change", false),
        (1.3, 1.0, "slower", true),
        (0.7, 1.0, "faster", false),
        (1.3, 1.3, "inconclusive", false),
        (1.0, 0.7, "inconclusive", false),
        (3.0, 1.3, "slower", true),
    ] {
        let found = compared(&paced(1e6, 1.0), &paced(1e6 * ratio, pace), above(0.05));
        assert_eq!(
            (found["cases"][0]["verdict"].as_str(), found["failures"] != json!([])),
            (Some(verdict), fails),
            "{found:#}"
        );
    }
    assert_eq!(compared(&paced(1e6, 1.0), &paced(1.3e6, 1.0), above(0.5))["failures"], json!([]));
}

#[test]
fn samples_are_set_against_those_taken_in_the_same_state_of_the_machine() {
    // A busy sibling thread slows the case by 60% and the loop by 100%, in so many rounds of 20.
    let busy_for = |rounds: usize, work: f64, preempted: usize| {
        let times = |busy: f64, scale: f64| -> Vec<f64> {
            (0..20).map(|at| scale * if at < rounds { busy } else { 1.0 }).collect()
        };
        let mut readings = times(2.0, 1e5);
        readings.iter_mut().rev().take(preempted).for_each(|reading| *reading *= 10.0);
        let yardstick = json!({"version": 1, "compute_ns": readings, "memory_ns": times(1.0, 1e5)});
        run([with(case("tuned", 1e6), json!({"samples_ns": times(1.6, 1e6 * work), "yardstick": yardstick}))])
    };
    let verdict = |old, new| compared(&old, &new, above(0.05))["cases"][0]["verdict"].clone();
    assert_eq!(verdict(busy_for(4, 1.0, 0), busy_for(16, 1.0, 0)), "no clear change");
    assert_eq!(verdict(busy_for(16, 1.0, 0), busy_for(4, 1.3, 0)), "slower");
    assert_eq!(verdict(busy_for(0, 1.0, 0), busy_for(0, 2.0, 6)), "inconclusive");
}

#[test]
fn more_cases_need_more_evidence() {
    let fails = |others: usize| {
        let rest = || (0..others).map(|size| with(case("other", 1e6), json!({"size": size})));
        let [old, new] = [1e6, 1.2e6].map(|ns| run(rest().chain([case("tuned", ns)])));
        !Comparison::of_files(&old, &new, above(0.05)).failures().is_empty()
    };
    assert_eq!([fails(0), fails(500)], [true, false]);
}

#[test]
fn only_the_same_work_is_compared() {
    let old = run([case("tuned", 1e6)]);
    for (changes, reason) in [
        (json!({"size": 2000}), "no such case"),
        (json!({"seed": 2}), "no such case"),
        (json!({"threads": 2}), "no such case"),
        (json!({"cold": true}), "no such case"),
        (json!({"params": {"radius": 2}}), "no such case"),
        (json!({"input": {"digest": "other"}}), "a different input"),
        (json!({"workload_version": 2}), "version 2 of the workload"),
        (json!({"status": "skipped", "reason": "too slow"}), "skipped: too slow"),
    ] {
        let new = run([with(case("tuned", 9e6), changes)]);
        let comparison = Comparison::of_files(&old, &new, above(0.05));
        assert!(
            comparison.is_empty() && comparison.to_terminal().contains(reason),
            "{}",
            comparison.to_terminal()
        );
    }
}

#[test]
fn another_machine_is_named_and_decides_nothing() {
    let found = compared(
        &run([case("tuned", 1e6)]),
        &run_on(json!({"cpu": "6502"}), [case("tuned", 9e6)]),
        above(0.05),
    );
    assert_eq!((&found["cases"][0]["verdict"], &found["failures"]), (&json!("inconclusive"), &json!([])));
    assert_eq!(found["notes"], json!(["The machines differ in processor: Z80, then 6502."]));
}

#[test]
fn each_gate_fails_only_for_its_own_cause() {
    let old = run([case("a", 1e6), case("b", 1e6), case("gone", 1e6)]);
    let new = run([
        with(case("a", 1e6), json!({"checksum": "0"})),
        with(case("b", 1e6), json!({"samples_ns": [1e6]})),
    ]);
    let mut gates = [above(0.05); 4];
    (gates[1].on_changed, gates[2].on_inconclusive, gates[3].on_missing) = (true, true, true);
    let failures = gates.map(|gate| Comparison::of_files(&old, &new, gate).failures().concat());
    assert_eq!(failures, ["", "1 with a changed answer", "1 inconclusive", "1 missing on one side"]);
    assert!(
        Comparison::of_files(&old, &new, gates[0]).to_markdown().contains("the answer (checksum) changed")
    );

    let broken = run([with(case("a", 1e6), json!({"status": "wrong", "reason": "row 7"}))]);
    assert_eq!(Comparison::of_files(&old, &broken, Gate::default()).failures(), ["1 now wrong or failed"]);
    assert!(Comparison::of_files(&broken, &broken, Gate::default()).failures().is_empty());
}
