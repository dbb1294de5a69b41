//! What makes the gate pass, fail or give up, in each format.

use serde_json::{Value, json};
use swarmbench_reports::{Comparison, Gate, GateResult, Run};

use crate::{above, case, compared, run, run_on, with};

/// The last line for the terminal, which the other formats must hold too.
fn summary(old: &Run, new: &Run, gate: Gate) -> String {
    let comparison = Comparison::of_files(old, new, gate);
    let last = comparison.to_terminal().lines().last().unwrap().to_owned();
    let markdown = comparison.to_markdown();
    assert!(markdown.contains(&last) && last.ends_with(markdown.lines().last().unwrap()), "{markdown}");
    assert_eq!(compared(old, new, gate)["summary"], last);
    last
}

fn untimed(variant: &str, changes: Value) -> Value {
    with(with(case(variant, 1.0), json!({"median_ns": null, "samples_ns": []})), changes)
}

#[test]
fn by_default_it_fails_on_a_wrong_changed_or_skipped_case_and_on_an_unfinished_run() {
    let old = run([case("reference", 1e6), case("tuned", 1e6)]);
    let new = |tuned: Value| run([case("reference", 1e6), tuned]);
    let too_slow = json!({"status": "skipped", "too_slow": true});
    let refused = json!({"status": "skipped", "input": {"name": "generated"}, "checksum": null});
    for (new, cause, judged) in [
        (new(untimed("tuned", json!({"status": "wrong"}))), "1 now wrong or failed", 1),
        (new(with(case("tuned", 1e6), json!({"checksum": "0"}))), "1 with a changed answer", 2),
        (new(untimed("tuned", json!({"checksum": "0"}))), "1 with a changed answer", 1),
        (new(untimed("tuned", too_slow)), "1 now skipped", 1),
        (new(untimed("tuned", refused)), "1 now skipped", 1),
        (run_on(json!({"finished": false}), [case("tuned", 1e6)]), "the new run is unfinished", 1),
        (run_on(json!({"finished": false}), []), "the new run is unfinished", 0),
    ] {
        let last = summary(&old, &new, Gate::default());
        assert!(
            last.ends_with(&format!("The gate fails: {cause}. {judged} of 2 cases got a verdict.")),
            "{last}"
        );
        assert_eq!(compared(&old, &new, Gate::default())["failures"], json!([cause]));
    }
}

#[test]
fn a_slow_reference_that_was_left_out_and_an_old_fault_do_not_fail() {
    let liar = || untimed("liar", json!({"status": "wrong"}));
    let old = run([case("reference", 1e6), case("tuned", 1e6), liar()]);
    let last_line = |skipped: Value| {
        let reference = with(untimed("reference", json!({"status": "skipped"})), skipped);
        summary(&old, &run([reference, case("tuned", 1e6), liar()]), above(0.05))
    };
    for skipped in [json!({"too_slow": true}), json!({"reason": "one pass would take about 90 s"})] {
        assert_eq!(last_line(skipped), "1 no clear change. The gate passes. 1 of 2 cases got a verdict.");
    }
    assert!(last_line(json!({"reason": "it does not fit in memory"})).contains("1 now skipped"));
}

#[test]
fn answers_are_compared_in_files_without_times() {
    let [old, new] = ["1", "2"].map(|checksum| run([untimed("tuned", json!({"checksum": checksum}))]));
    let comparison = Comparison::of_files(&old, &new, Gate::default());
    assert_eq!(comparison.result(), GateResult::Fail(vec!["1 with a changed answer".to_owned()]));
    assert!(comparison.to_terminal().contains("The answer (checksum) changed: kernel tuned"));
}

#[test]
fn unlike_machines_cannot_be_judged_but_for_their_answers() {
    let old = run([case("tuned", 1e6)]);
    for machine in [json!({"cpu": "6502"}), json!({"cores": 4}), json!({"simd": "avx2"})] {
        let new = run_on(machine.clone(), [case("tuned", 9e6)]);
        assert!(matches!(Comparison::of_files(&old, &new, above(0.05)).result(), GateResult::CannotJudge(_)));
        let last = summary(&old, &new, above(0.05));
        assert!(!last.contains("passes") && last.ends_with("0 of 1 cases got a verdict."), "{last}");
        assert_ne!(compared(&old, &new, above(0.05))["failures"], json!([]));

        let changed = run_on(machine, [with(case("tuned", 1e6), json!({"checksum": "0"}))]);
        assert_eq!(compared(&old, &changed, Gate::default())["gate"], "fail");
    }
}

#[test]
fn two_builds_on_one_machine_are_judged_whatever_vector_code_they_choose() {
    let old = run_on(json!({"simd": "avx2"}), [case("tuned", 1e6)]);
    let new = run([case("tuned", 2e6)]);
    assert!(matches!(Comparison::interleaved(&old, &new, above(0.05)).result(), GateResult::Fail(_)));
}

#[test]
fn differences_between_the_builds_are_noted_where_both_files_record_them() {
    let built = |level: &str, features: &str| {
        run_on(json!({"opt_level": level, "target_features": features}), [case("tuned", 1e6)])
    };
    let notes = [
        "The builds differ in optimisation level: 3, then s.",
        "The builds differ in target features: sse2, then avx2,sse2.",
    ];
    assert_eq!(compared(&built("3", "sse2"), &built("s", "avx2,sse2"), above(0.05))["notes"], json!(notes));
    assert_eq!(compared(&built("", ""), &built("3", "sse2"), above(0.05))["notes"], json!([]));
}

#[test]
fn noise_and_missing_cases_fail_only_on_request_and_no_verdict_is_no_pass() {
    let old = run([case("noisy", 1e6), case("gone", 1e6)]);
    let new = run([with(case("noisy", 1e6), json!({"samples_ns": [1e6]}))]);
    let mut gates = [above(0.05); 3];
    gates[1].on_inconclusive = true;
    gates[2].on_missing = true;
    let fail = |cause: &str| GateResult::Fail(vec![cause.to_owned()]);
    assert_eq!(
        gates.map(|gate| Comparison::of_files(&old, &new, gate).result()),
        [GateResult::Pass, fail("1 inconclusive"), fail("1 missing on one side")]
    );
    assert_eq!(summary(&old, &new, gates[0]), "1 inconclusive. 0 of 2 cases got a verdict.");
}

#[test]
fn only_the_same_work_is_compared() {
    let old = run([case("tuned", 1e6)]);
    for (changes, reason) in [
        (json!({"size": 2000}), "no such case"),
        (json!({"seed": 2}), "no such case"),
        (json!({"threads": 2}), "no such case"),
        (json!({"cold": true}), "no such case"),
        (json!({"params": {"radius": 0}}), "no such case"),
        (json!({"input": {"digest": "other"}}), "a different input"),
        (json!({"workload_version": 2, "checksum": "0"}), "version 2 of the workload"),
    ] {
        let comparison = Comparison::of_files(&old, &run([with(case("tuned", 9e6), changes)]), above(0.05));
        let text = comparison.to_terminal();
        assert!(matches!(comparison.result(), GateResult::CannotJudge(_)) && text.contains(reason), "{text}");
    }
}
