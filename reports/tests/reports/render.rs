//! What each format says, and that users' text stays text.

use serde_json::json;
use swarmbench_reports::{Comparison, Gate, Run, export, html, terminal};

use crate::{case, csv_column, gbench_rows, run, run_on, sweep, with};

#[test]
fn the_answer_names_the_winner_at_each_size_and_where_it_changes() {
    let page = html::report(&sweep(5));
    let answer = &page[page.find("What to ship").unwrap()..page.find("id=\"workload-0\"").unwrap()];
    assert!(answer.contains("It depends on the case"), "{answer}");
    assert!(answer.contains("Size 100, 2 threads, generated, radius=1: </span><strong>reference</strong>"));
    assert!(answer.contains(" to 1,000,000, 2 threads, generated, radius=1: </span><strong>tuned</strong>"));
    assert!(page.contains("winner changes") && page.contains("\nL1\n") && page.contains("Thread scaling"));
    assert!(html::report(&sweep(10)).contains("Time by radius"));
}

#[test]
fn a_ticks_phases_are_drawn_with_their_shares() {
    let phases = json!({"phases": [{"name": "walk", "ns": 750}, {"name": "decay", "ns": 250}]});
    let run = run([with(case("tuned", 1e3), phases)]);
    let page = html::report(&run);
    assert!(["Phases of tuned on 1 thread", "\ndecay\n", "\n75%\n"].iter().all(|text| page.contains(text)));
    assert!(export::markdown(&run).contains("| 1 | tuned | 75% | 25% |"));
}

#[test]
fn equal_variants_get_no_winner() {
    let text = export::markdown(&run([case("reference", 1e6), case("tuned", 1e6)]));
    assert!(text.starts_with("**kernel**: No clear difference") && !text.contains("Ship"), "{text}");
}

#[test]
fn a_wrong_case_is_in_plain_sight_and_unranked_even_if_it_has_times() {
    let liar = with(case("liar", 1.0), json!({"status": "wrong", "reason": "row 7 is 3, not 4"}));
    let run = run([case("reference", 4e6), liar, case("tuned", 1e6)]);
    let page = html::report(&run);
    assert!(page.find("row 7 is 3, not 4") < page.find("<details") && page.contains("Ship tuned."));
    assert!(export::markdown(&run).contains("- wrong: liar (threads 1): row 7 is 3, not 4"));
    assert_eq!(csv_column(&run, "median_ns"), ["4000000.0", "", "1000000.0"]);
    let speed_up: f64 = csv_column(&run, "speedup")[2].parse().unwrap();
    assert!((speed_up - 4.0).abs() < 0.05);
    let rows = gbench_rows(&run);
    assert_eq!((rows.len(), &rows[1]["real_time"], &rows[1]["time_unit"]), (2, &json!(1e6), &json!("ns")));
}

#[test]
fn several_machines_stand_side_by_side_and_share_no_ratio() {
    let both =
        Run::merge([run([case("reference", 4e6)]), run_on(json!({"cpu": "6502"}), [case("reference", 2e6)])]);
    assert!(html::report(&both).contains("Measured apart on machine 1 (6502) and machine 2 (Z80)"));
    assert_eq!(csv_column(&both, "speedup"), ["1.0", "1.0"]);
    assert_ne!(gbench_rows(&both)[0]["name"], gbench_rows(&both)[1]["name"]);
}

#[test]
fn names_stay_text_in_every_format() {
    for name in ["<script>alert(1)</script>", "a|b", "=1+1", "../x", "[x](y) *`z`*", "up\u{1b}[2J\n# down"] {
        let everywhere = |ns: f64, variant: &str, group: u64| {
            let fields = json!({"workload": name, "item": name, "group": group, "params": {name: format!("{name}{group}")},
                "metrics": {name: 1}, "input": {"name": name}, "notes": [name], "about": name, "ladder": ["b", name],
                "limiting_phase": name, "budget_ns": 1, "cache": name, "verified": name});
            with(case(variant, ns), fields)
        };
        let cases = [everywhere(1e3, name, 0), everywhere(2e3, "b", 0), everywhere(1e3, name, 1)];
        let run = run_on(json!({"cpu": name, "command": ["swarmbench", name]}), cases);

        let page = html::report(&run);
        assert!(!page.contains("<script") && page.matches("<svg").count() >= 2);
        let markdown = export::markdown(&run);
        let prose: Vec<_> = markdown.lines().filter(|line| !line.starts_with("    ")).collect();
        assert!(
            prose
                .iter()
                .all(|line| !["<", "a|b", "[x]", "`z`", "\u{1b}"].iter().any(|raw| line.contains(raw))),
            "{markdown}"
        );
        assert!(!markdown.contains("\n# down") && !terminal::timings(&run.cases).contains('\u{1b}'));
        assert_eq!(csv_column(&run, "variant")[0], if name == "=1+1" { "'=1+1" } else { name });
        assert!(gbench_rows(&run)[0]["name"].as_str().unwrap().contains(name));
    }
}

#[test]
fn names_that_differ_only_in_their_hundredth_character_stay_two() {
    let names = ['a', 'b'].map(|mark| format!("{}{mark}{}", "x".repeat(99), "y".repeat(50)));
    let run = run([case(&names[0], 1e3), case(&names[1], 2e3)]);
    let page = html::report(&run);
    for text in [
        &page,
        &export::markdown(&run),
        &export::csv(&run),
        &export::gbench(&run),
        &terminal::timings(&run.cases),
    ] {
        assert!(names.iter().all(|name| text.contains(name)));
    }
    assert!(page.contains("yyy (1)") && page.contains("yyy (2)"), "the charts' short labels must differ too");
}

#[test]
fn odd_figures_draw_without_a_panic() {
    let odd = [
        json!({"size": 0, "items": 0}),
        json!({"size": 0, "group": 1, "params": {"k": -1}}),
        json!({"median_ns": 0, "samples_ns": [0]}),
        json!({"median_ns": 1e300, "samples_ns": [1e300, 1e-300], "heap_bytes": u64::MAX, "setup_ns": u64::MAX}),
        json!({"median_ns": null, "samples_ns": []}),
        json!({"size": u64::MAX, "threads": u64::MAX, "params": {"k": 1e308}, "metrics": {"bandwidth_share": -1e300}}),
        json!({"latency": {"max_ns": 0, "percentiles": [{"percent": 50, "ns": 0}]}, "yardstick": {"compute_ns": [0]}}),
        json!({"frames": {"ns": []}}),
        json!({"frames": {"ns": [1, 2], "numbers": [-1e308, 1e308]}, "budget_ns": 0}),
        json!({"frames": {"ns": [0], "worst": 7}}),
    ];
    for changes in odd {
        let run = run([case("a", 1e3), with(case("a", 2e3), changes.clone()), with(case("b", 1e3), changes)]);
        let mut later = run.clone();
        later.machines[0].label = "later".to_owned();
        for text in [
            html::report(&Run::merge([run.clone(), later])),
            html::report(&run),
            export::markdown(&run),
            export::csv(&run),
            export::gbench_rounds(&run),
            Comparison::of_files(&run, &run, Gate::default()).to_terminal(),
        ] {
            assert!(!text.contains("NaN"), "{text}");
        }
    }
    assert!(html::report(&run([])).contains("This run has no cases"));
}
