//! The field of a race: its lines, its baseline, its ladder, the bound, and parameters that change nothing.

use serde_json::{Value, json};
use swarmbench_reports::{export, html, terminal};

use crate::{above, case, compared, run, run_on, verdict::headline, with};

#[test]
fn the_reports_say_what_the_workload_and_each_variant_do() {
    let lines = |line: &str| json!({"about": "Ants <forage>", "variant_about": line});
    let run = run([
        with(case("tuned", 1e6), lines("Vectors: `ants::Tuned`")),
        with(case("mine", 2e6), lines("Odd `<b>` and `")),
    ]);
    let page = html::report(&run);
    let in_the_open = &page[..page.find("id=\"details\"").unwrap()];
    assert!(in_the_open.contains("Ants &lt;forage&gt;") && in_the_open.contains("<code>ants::Tuned</code>"));
    assert!(page.contains("Odd <code>&lt;b&gt;</code>"));
    let markdown = export::markdown(&run);
    let said = ["Ants &lt;forage&gt;", "**tuned**: Vectors: `ants::Tuned`", "**mine**: Odd &lt;b&gt; and"];
    assert!(said.iter().all(|text| markdown.contains(text)), "{markdown}");
}

#[test]
fn a_stand_in_for_the_typical_variant_is_named() {
    let remarks = |variants: &[&str]| {
        let own =
            |(rank, name): (u32, &&str)| with(case(name, 1e6 * f64::from(rank)), json!({"typical": "astar"}));
        terminal::timings(&run((1..).zip(variants).map(own)).cases)
    };
    assert!(
        remarks(&["tuned", "reference"]).contains("The baseline astar has no time, so reference stands in.")
    );
    assert!(
        !remarks(&["tuned", "astar", "reference"]).contains("stands in")
            && !remarks(&["tuned"]).contains("stands in")
    );
}

#[test]
fn a_ladder_says_what_each_step_buys_even_where_it_is_nothing() {
    let sized = |(size, columns_ns): (u64, f64)| {
        let fields = json!({"size": size, "group": size, "ladder": ["typical", "columns", "tuned"]});
        let times = [("typical", 6e6), ("columns", columns_ns), ("tuned", columns_ns / 4.0)];
        times.map(|(variant, ns)| with(case(variant, ns), fields.clone()))
    };
    let run = run([(1000, 6e6), (10_000, 8e6), (100_000, 3e6)].into_iter().flat_map(sized));
    let page = html::report(&run);
    for text in [&page, &export::markdown(&run)] {
        let said = [
            "over typical buys nothing clear at size 1,000",
            "nothing at size 10,000, where it is only 0.750× as fast",
            "; 2.00× at size 100,000",
            "over columns buys 3.99× at size 1,000",
        ];
        assert!(said.iter().all(|words| text.contains(words)), "{text}");
    }
    assert!(page.contains("What each step buys") && page.contains("\ncolumns at 100k\n"));
}

fn across(values: &[(&str, &str)]) -> Vec<Value> {
    let own = |&(value, checksum): &(&str, &str)| {
        let fields = json!({"across": "assignment", "params": {"assignment": value}, "checksum": checksum});
        // An inexact variant has its own answer.
        let inexact = json!({"checksum": format!("{checksum}0")});
        [with(case("tuned", 1e6), fields.clone()), with(with(case("rough", 2e6), fields), inexact)]
    };
    values.iter().flat_map(own).collect()
}

#[test]
fn values_with_one_checksum_changed_nothing() {
    let said = |values: &[(&str, &str)]| headline(&run(across(values)));
    let same = said(&[("closest", "1"), ("steal", "1")]);
    assert!(same.starts_with(
        "The parameter assignment changed nothing: closest and steal end in the same checksum."
    ));
    assert!(!same.contains("traded"), "{same}");
    assert!(!said(&[("closest", "1"), ("steal", "2")]).contains("changed nothing"));
    assert!(said(&[("a", "1"), ("b", "2"), ("c", "1")]).contains("changed nothing between a and c,"));
}

#[test]
fn the_bound_is_shown_as_a_bound_and_is_no_part_of_the_answer() {
    let bounded = |case: Value, bound: f64| {
        let fields = json!({"metrics": {"bound_16_cores": bound}, "limiting_phase": "sort",
            "phases": [{"name": "sort", "ns": 1}], "latency": {"of": "tick"}});
        with(case, fields)
    };
    let with_bound = |bound: f64| run_on(json!({"physical_cores": 1}), [bounded(case("tuned", 1e6), bound)]);
    let markdown = export::markdown(&with_bound(12.5));
    let said = [
        "at most 12.5× over one, limited by the phase sort: a bound, which leaves out memory bandwidth",
        "physical cores: 1; hardware threads in reach: 2",
    ];
    assert!(said.iter().all(|text| markdown.contains(text)) && !markdown.contains("bound_16"), "{markdown}");
    assert_eq!(compared(&with_bound(12.5), &with_bound(9.0), above(0.05))["gate"], "pass");

    let traded =
        across(&[("a", "1"), ("b", "2")]).into_iter().zip(1..).map(|(case, n)| bounded(case, f64::from(n)));
    assert!(!export::markdown(&run(traded)).contains("bound_16"));
}
