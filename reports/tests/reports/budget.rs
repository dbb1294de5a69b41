//! What a budget adds to the verdicts, and capacities in a report.

use serde_json::{Value, json};
use swarmbench_reports::{Run, export, html};

use crate::{
    case, run,
    verdict::{headline, sequence},
    with,
};

fn within(budget_ns: u64, cases: impl IntoIterator<Item = Value>) -> Run {
    let mut run = run(cases);
    run.set_budget(budget_ns);
    run
}

/// A scenario whose median tick takes 1 ms.
fn ticking(p99_ns: u64) -> Value {
    let latency = json!({"of": "tick", "count": 300, "max_ns": 9e7 as u64, "percentiles": [{"percent": 99, "ns": p99_ns}]});
    with(case("tuned", 1e6), json!({"latency": latency}))
}

#[test]
fn the_p99_decides_and_not_the_median_or_the_longest() {
    for (p99_ns, said, unsaid) in [
        (1_310_000, "Budget 2 ms: tuned fits, with a p99 tick of 1.31 ms.", "does not fit"),
        (2_500_000, "Budget 2 ms: tuned does not fit, with a p99 tick of 2.50 ms.", "fits"),
    ] {
        let run = within(2_000_000, [ticking(p99_ns)]);
        for text in [html::report(&run), export::markdown(&run), run.verdict().concat()] {
            assert!(text.contains(said) && !text.contains(unsaid), "{text}");
        }
    }
    assert!(!export::markdown(&run([ticking(1)])).contains("budget"));
}

#[test]
fn each_shape_is_judged_by_its_whole_pass() {
    let queries =
        json!({"latency": {"of": "query", "count": 9000, "percentiles": [{"percent": 99, "ns": 5}]}});
    let batch = with(case("tuned", 3e6), queries);
    let passes = json!({"pass_latency": {"of": "pass", "count": 40, "max_ns": 4_000_000}});
    for (case, said) in [
        (batch.clone(), "does not fit, with a p99 pass of 3.03 ms (the slowest of 20 rounds)"),
        (with(batch, passes), "does not fit, with a p99 pass of 4.00 ms (the longest of 40)"),
        (sequence("tuned", 1e5, 9e7), "fits, with a p99 frame of 0.100 ms"),
    ] {
        let headline = headline(&within(2_000_000, [case]));
        assert!(headline.contains(said), "{headline}");
    }
}

#[test]
fn a_sweep_names_the_sizes_on_either_side_and_draws_the_budget() {
    let sized = |size: u64| {
        let fields = json!({"size": size, "items": size, "group": size, "budget_ns": 2_000_000});
        [
            with(case("tuned", size as f64 * 10.0), fields.clone()),
            with(case("typical", size as f64 * 40.0), fields),
        ]
    };
    let run = run([1000, 100_000, 1_000_000].into_iter().flat_map(sized));
    let headline = headline(&run);
    let [kept, missed] = [
        "fits at size 100,000, with a p99 pass of 1.01 ms",
        "does not fit at size 1,000,000, with a p99 pass of 10.1 ms",
    ];
    assert!(
        headline.contains(kept) && headline.contains(missed) && headline.contains("2 of 3"),
        "{headline}"
    );
    let page = html::report(&run);
    assert!(page.contains("\nbudget 2 ms\n") && page.contains("time a pass (log)"));
    assert!(
        page.contains("Sizes 1,000 to 100,000,")
            && page.contains("tuned fits (1.01 ms), typical does not fit")
    );
}

#[test]
fn a_capacity_is_merged_once_and_reported() {
    let found = json!({"case": with(case("tuned", 1.0), json!({"cache": "frame", "cold": true})), "budget_ns": 2_000_000,
        "percentile": 99, "agents": 120_000, "agents_high": 126_000, "limit": "time"});
    let file = |machine: usize| {
        let mut found = found.clone();
        found["case"]["machine"] = json!(machine);
        json!({"format": 1, "machines": [{"cpu": "6502"}], "cases": [], "capacities": [found]}).to_string()
    };
    let alone = Run::from_json(&file(0)).unwrap();
    let merged = Run::merge([run([case("tuned", 1e6)]), alone.clone(), alone.clone()]);
    assert_eq!(Vec::from_iter(merged.capacities.iter().map(|found| found.case.machine)), [1]);
    for text in [&alone, &merged].into_iter().flat_map(|run| [html::report(run), export::markdown(run)]) {
        assert!(text.contains("120,000 to 126,000") && text.contains("cache frame"), "{text}");
        assert!(!text.contains("no cases"));
    }
    assert!(Run::from_json(&file(1)).unwrap_err().to_string().starts_with("capacity 0"));
}
