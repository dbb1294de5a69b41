//! What the answer in words says about set-up, `--across`, contestants and sequences.

use serde_json::{Value, json};
use swarmbench_reports::{Comparison, Frames, Gate, Run, export, html, terminal};

use crate::{case, csv_column, run, with};

pub(crate) fn headline(run: &Run) -> String {
    export::markdown(run).lines().next().unwrap().strip_prefix("**kernel**: ").unwrap().to_owned()
}

/// A variant that answers 1,000 queries.
fn planner(variant: &str, query_ns: f64, setup_ns: u64) -> Value {
    with(case(variant, 1000.0 * query_ns), json!({"item": "query", "setup_ns": setup_ns}))
}

#[test]
fn the_first_sentence_the_table_and_the_csv_give_one_crossover_against_the_best_rival() {
    // The second fastest has set-up of its own, so the third stays ahead longest.
    let run = run([
        planner("tuned", 1e3, 4_000_000_000),
        planner("tables", 2e3, 3_999_000_000),
        planner("jps", 5e3, 0),
        planner("reference", 1e6, 0),
    ]);
    assert_eq!(
        headline(&run),
        "It depends on how much work follows the set-up: tuned overtakes jps at query 1,000,000, when its \
         4.00 s of set-up has paid off."
    );
    let markdown = export::markdown(&run);
    assert!(markdown.contains("pays off against jps from query 1,000,000 on"), "{markdown}");
    assert!(markdown.contains("| 4.00 s | 1,000,000 | jps |"), "{markdown}");
    assert_eq!(csv_column(&run, "pays_off_after"), ["1000000", "1333000", "", ""]);
    assert_eq!(csv_column(&run, "pays_off_against"), ["jps", "jps", "", ""]);
}

#[test]
fn set_up_that_pays_off_within_the_batch_is_shipped_with_its_crossover() {
    let run = run([planner("tuned", 1e3, 400_000), planner("jps", 5e3, 0), planner("slow", 9e3, 100)]);
    assert!(headline(&run).starts_with("Ship tuned: tuned overtakes jps at query 100,"));
    assert!(export::markdown(&run).contains("| never | jps |"));
}

#[test]
fn values_that_do_different_work_get_no_winner() {
    let across = |second: Value| {
        let first = json!({"across": "slack", "params": {"slack": 0}, "metrics": {"excess": 0}});
        let other = json!({"across": "slack", "params": {"slack": 0.5}, "metrics": {"excess": 0.25}});
        run([with(case("tuned", 4e6), first), with(with(case("tuned", 1e6), other), second)])
    };
    assert!(headline(&across(json!({}))).ends_with(". Ship tuned slack=0.5."));
    for (second, changes) in [
        (json!({"checksum": "0"}), "the answer"),
        (json!({"input": {"name": "generated", "digest": "0"}}), "the input"),
    ] {
        let run = across(second);
        assert!(headline(&run).contains(&format!("The value of slack changes {changes}, so time is traded")));
        let page = html::report(&run);
        assert!(page.contains(
            "1.00 µs per item at slack=0.5 (excess 0.250); 4.00 µs per item at slack=0 (excess 0)"
        ));
        assert!(!page.contains("Ship ") && !page.contains("class=\"first\""));
        assert!(terminal::timings(&run.cases).contains("the rows are not ranked"));
    }
}

#[test]
fn a_verdict_that_names_a_contestant_says_that_it_timed_itself() {
    let against =
        |ns: f64| run([case("tuned", 2e6), with(case("mine", ns), json!({"contestant": "./mine"}))]);
    let sentence = "The contestant mine timed itself.";
    assert_eq!(headline(&against(1e6)), format!("Ship mine. {sentence}"));
    let beaten = against(4e6);
    assert_eq!(headline(&beaten), "Ship tuned.");
    assert!(export::markdown(&beaten).lines().nth(2).unwrap().ends_with(sentence));
    let comparison = Comparison::of_files(&beaten, &beaten, Gate::default());
    assert_eq!(comparison.to_terminal().matches("timed itself").count(), 1);
}

/// A variant whose 1,000 frames take `ns` each, but for frame 150.
pub(crate) fn sequence(variant: &str, ns: f64, at_150_ns: f64) -> Value {
    let mut times = vec![ns; 1000];
    times[150] = at_150_ns;
    let frames = Frames::of_rounds(&[times]).unwrap();
    with(case(variant, frames.mean_ns), json!({"frames": frames}))
}

#[test]
fn a_variant_that_is_cheap_on_average_shows_its_worst_frame() {
    let spiky = run([sequence("lazy", 1e5, 9.01e7), sequence("eager", 1e6, 2e6)]);
    assert_eq!(
        headline(&spiky),
        "It depends on the frame budget: lazy has the least mean, but its worst frame (frame 150) takes 90.1 ms, \
         and the worst of eager only 2.00 ms."
    );
    assert!(export::markdown(&spiky).contains("| 190 µs | 100 µs | 90.1 ms | 150 |"));
    assert!(terminal::timings(&spiky.cases).contains("mean frame  frame p99  worst frame  at frame"));
    assert!(html::report(&spiky).contains("Time by frame on 1 thread"));
    let first = ["frame_mean_ns", "frame_p99_ns", "frame_worst_ns", "worst_frame"]
        .map(|name| csv_column(&spiky, name).remove(0));
    assert_eq!(first, ["190000.0", "100000.0", "90100000.0", "150"]);

    let steady = run([sequence("lazy", 1e5, 2e5), sequence("eager", 1e6, 2e6)]);
    assert_eq!(headline(&steady), "Ship lazy.");
    assert!(export::markdown(&steady).contains("100 µs at p99 and 200 µs at worst (frame 150)"));
}
