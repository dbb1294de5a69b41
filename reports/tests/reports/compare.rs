//! Verdicts on the times in two run files.

use serde_json::{Value, json};
use swarmbench_reports::{Comparison, GateResult, Run};

use crate::{above, case, compared, run, with};

/// Pairs of real runs of one binary on a shared machine.
fn same_build() -> Vec<[Run; 2]> {
    let read = |name: &str, side: &str| {
        let file =
            format!("{}/tests/reports/fixtures/same-build/{name}-{side}.json", env!("CARGO_MANIFEST_DIR"));
        Run::from_json(&std::fs::read_to_string(file).unwrap()).unwrap()
    };
    ["idle", "busy", "own"].map(|name| ["a", "b"].map(|side| read(name, side))).into()
}

fn rows(old: &Run, new: &Run) -> Vec<Value> {
    let mut rows = compared(old, new, above(0.05))["cases"].as_array().unwrap().clone();
    rows.sort_by_key(|row| row["name"].to_string());
    assert_eq!(rows.len(), new.cases.len());
    rows
}

fn number(row: &Value, field: &str) -> f64 {
    row[field].as_f64().unwrap()
}

/// A case on a machine whose fixed loops take `pace` times their usual time.
fn paced(ns: f64, pace: f64) -> Run {
    let times = [1e6 * pace; 20];
    let yardstick = json!({"version": 1, "compute_ns": times, "memory_ns": times});
    run([with(case("tuned", ns), json!({"yardstick": yardstick}))])
}

#[test]
fn runs_of_one_build_are_neither_slower_nor_faster_in_either_order() {
    for [a, b] in same_build() {
        for (forth, back) in rows(&a, &b).iter().zip(&rows(&b, &a)) {
            assert!(forth["verdict"] != "slower" && forth["verdict"] != "faster", "{forth:#}");
            assert_eq!(forth["verdict"], back["verdict"]);
            assert!((number(forth, "ratio_low") * number(back, "ratio_high") - 1.0).abs() < 1e-9);
        }
    }
}

#[test]
fn a_file_does_not_differ_from_itself() {
    for run in same_build().iter().flatten() {
        for row in rows(run, run) {
            assert_eq!(row["ratio"], 1.0);
            assert!(number(&row, "ratio_low") < 1.0 && number(&row, "ratio_high") > 1.0, "{row:#}");
        }
    }
}

#[test]
fn the_change_in_a_row_is_that_of_its_times_and_lies_in_its_interval() {
    for [a, b] in same_build() {
        let interleaved: Value =
            serde_json::from_str(&Comparison::interleaved(&a, &a, above(0.05)).to_json()).unwrap();
        for row in rows(&a, &b).iter().chain(interleaved["cases"].as_array().unwrap()) {
            let ratio = number(row, "ratio");
            assert_eq!(ratio, number(row, "new_ns") / number(row, "old_ns"));
            assert!((number(row, "ratio_low")..=number(row, "ratio_high")).contains(&ratio), "{row:#}");
        }
    }
}

#[test]
fn a_threefold_slowdown_fails_through_the_noise_of_real_runs() {
    for [a, b] in same_build() {
        for (old, new) in [(&a, &b), (&b, &a)] {
            let mut slowed = new.clone();
            for case in &mut slowed.cases {
                case.set_samples(case.samples_ns.iter().map(|ns| 3.0 * ns).collect());
            }
            let found = compared(old, &slowed, above(0.05));
            assert_eq!(found["gate"], "fail", "{found:#}");
        }
    }
}

#[test]
fn a_change_counts_only_beyond_the_noise_between_runs_and_the_machines_drift() {
    for (ratio, pace, verdict, gate) in [
        (1.0, 1.0, "no clear change", "pass"),
        (1.2, 1.0, "no clear change", "pass"),
        (1.4, 1.0, "slower", "fail"),
        (0.7, 1.0, "faster", "pass"),
        (1.4, 1.4, "inconclusive", "inconclusive"),
        (2.0, 1.6, "inconclusive", "inconclusive"),
        (5.0, 5.0, "inconclusive", "inconclusive"),
        (1.0, 0.7, "inconclusive", "inconclusive"),
        (3.0, 1.3, "slower", "fail"),
    ] {
        for ns in [1e3, 1e8] {
            let found = compared(&paced(ns, 1.0), &paced(ns * ratio, pace), above(0.05));
            assert_eq!([&found["cases"][0]["verdict"], &found["gate"]], [verdict, gate], "{found:#}");
        }
    }
    assert_eq!(compared(&paced(1e6, 1.0), &paced(1.4e6, 1.0), above(0.5))["gate"], "pass");
}

#[test]
fn the_medians_and_the_samples_in_like_states_must_both_show_a_change() {
    // A neighbour slows the case by 60% and the core loop by 15%, in so many rounds of 20.
    let busy_for = |rounds: usize, work: f64| {
        let times = |busy: f64, scale: f64| -> Vec<f64> {
            (0..20).map(|at| scale * if at < rounds { busy } else { 1.0 }).collect()
        };
        let yardstick = json!({"version": 1, "compute_ns": times(1.15, 1e5), "memory_ns": times(1.0, 1e5)});
        let mut run = run([with(case("tuned", 1e5), json!({"yardstick": yardstick}))]);
        run.cases[0].set_samples(times(1.6, 1e5 * work));
        run
    };
    let verdict = |old, new| compared(&old, &new, above(0.05))["cases"][0]["verdict"].clone();
    assert_eq!(verdict(busy_for(4, 1.0), busy_for(16, 1.0)), "inconclusive");
    assert_eq!(verdict(busy_for(16, 1.0), busy_for(4, 1.6)), "no clear change");
    assert_eq!(verdict(busy_for(4, 1.0), busy_for(16, 1.6)), "slower");
}

#[test]
fn recorded_waiting_is_taken_out_of_the_samples_although_the_loops_saw_none() {
    let waited = |ns: f64, share: f64| {
        let mut run = paced(ns, 1.0);
        let rounds = run.cases[0].samples_ns.len();
        run.cases[0].yardstick.as_mut().unwrap().waiting = vec![share; rounds];
        run
    };
    let verdict = |old, new| rows(&old, &new)[0]["verdict"].clone();
    assert_eq!(verdict(waited(1e8, 0.0), waited(3e8, 0.67)), "inconclusive");
    assert_eq!(verdict(waited(1e8, 0.0), waited(3e8, 0.0)), "slower");
    assert_eq!(verdict(waited(2e8, 0.5), waited(9e8, 0.67)), "slower");
    // With half of a core, a pass that is bound by memory also takes half as long again while it runs.
    assert_eq!(verdict(waited(1e8, 0.0), waited(3e8, 0.5)), "inconclusive");
    assert_eq!(verdict(waited(1e8, 0.0), waited(6e8, 0.5)), "slower");
}

#[test]
fn a_long_pass_that_waited_for_a_core_is_not_slower() {
    let mut waited = paced(2e8, 1.0);
    let loop_times = &mut waited.cases[0].yardstick.as_mut().unwrap().memory_ns;
    loop_times[..4].fill(11e6);
    assert_eq!(rows(&paced(1e8, 1.0), &waited)[0]["verdict"], "inconclusive");
    assert_eq!(rows(&paced(1e8, 1.0), &paced(2e8, 1.0))[0]["verdict"], "slower");
}

#[test]
fn a_long_pass_is_not_slower_where_the_other_cases_show_that_cores_were_scarce() {
    let beside_a_short_pass = |mut run: Run, loop_ns: f64| {
        let mut short = paced(1e3, 1.0).cases.remove(0);
        short.variant = "short".to_owned();
        short.yardstick.as_mut().unwrap().compute_ns[..4].fill(loop_ns);
        run.cases.push(short);
        run
    };
    let old = beside_a_short_pass(paced(1e8, 1.0), 1e6);
    let verdict =
        |ns, loop_ns| rows(&old, &beside_a_short_pass(paced(ns, 1.0), loop_ns))[1]["verdict"].clone();
    assert_eq!(
        [verdict(2e8, 1e6), verdict(2e8, 11e6), verdict(6e8, 11e6)],
        ["slower", "inconclusive", "slower"]
    );
}

#[test]
fn more_cases_need_more_evidence() {
    let passes = |others: usize| {
        let rest = || (0..others).map(|size| with(case("other", 1e6), json!({"size": size})));
        let [old, new] = [1e6, 1.4e6].map(|ns| run(rest().chain([case("tuned", ns)])));
        Comparison::of_files(&old, &new, above(0.05)).result() == GateResult::Pass
    };
    assert_eq!([passes(0), passes(500)], [false, true]);
}
