//! What the page shows first, and figures that agree.

use std::collections::BTreeSet;

use serde_json::json;
use swarmbench_reports::{Comparison, Gate, Run, export, html, terminal};

use crate::{FORMAT_1, case, csv_column, run, sweep, verdict::sequence, with};

#[test]
fn a_title_names_only_what_differs_from_its_default_or_is_swept() {
    let at = |radius: u64, defaults: &[&str]| {
        let fields = json!({"group": radius, "params": {"radius": radius, "wrap": 0}, "defaults": defaults});
        with(case("tuned", 1e6), fields)
    };
    let usual = run([at(2, &["radius", "wrap"])]);
    assert!(terminal::timings(&usual.cases).starts_with("kernel: size 1,000, generated\n"));
    assert!(!Comparison::of_files(&usual, &usual, Gate::default()).to_markdown().contains("wrap"));
    assert!(csv_column(&usual, "case")[0].ends_with("radius=2, wrap=0, seed 1"));
    let swept = export::markdown(&run([at(2, &["radius", "wrap"]), at(5, &["wrap"])]));
    assert!(
        swept.contains("generated, radius=2\n") && swept.contains("radius=5\n") && !swept.contains("wrap")
    );
    assert!(!html::report(&Run::from_json(FORMAT_1).unwrap()).contains("slack=0"));
}

#[test]
fn six_inputs_get_a_summary_first_and_few_charts() {
    let input = |number: usize| {
        let fields =
            json!({"group": number, "input": {"name": format!("map{number}"), "digest": number.to_string()}});
        [1, 2].into_iter().flat_map(move |threads| {
            let own = |(variant, ns): (&str, f64)| {
                with(case(variant, ns / f64::from(threads)), json!({"threads": threads}))
            };
            [("typical", 4e6), ("tuned", 1e6)].map(|times| with(own(times), fields.clone()))
        })
    };
    let page = html::report(&run((0..6).flat_map(input)));
    let summary = &page[page.find("<table").unwrap()..page.find("What to ship").unwrap()];
    assert_eq!(summary.matches("3.99×</span> <small>over typical").count(), 6, "{summary}");
    assert!(page.contains("Speed-up of tuned by input") && page.matches("<svg").count() <= 6);
    assert!(!page.contains("class=\"group\" open"));
}

#[test]
fn no_two_variants_share_a_marker() {
    let names =
        (0..11).map(|number| format!("v{number}")).chain(["tuned".to_owned(), "reference".to_owned()]);
    let cases = names
        .flat_map(|name| [10, 20].map(|size| with(case(&name, 1e3), json!({"size": size, "group": size}))));
    let page = html::report(&run(cases));
    let legend = page.split("class=\"legend\"").nth(1).unwrap().split("</ul>").next().unwrap();
    let markers: BTreeSet<char> = legend.chars().filter(|c| !c.is_ascii()).collect();
    assert_eq!(markers.len(), 13, "{legend}");
}

#[test]
fn the_charts_by_size_and_by_threads_have_whiskers() {
    let lines = |run: &Run, title: &str| {
        let page = html::report(run);
        page.split(title)
            .nth(1)
            .unwrap()
            .split("</svg>")
            .next()
            .unwrap()
            .matches("stroke=\"#0072B2\"")
            .count()
    };
    // A whisker is a line and two caps. Five sizes have one each, and the second of two thread counts.
    assert_eq!([lines(&sweep(5), "Time by size"), lines(&sweep(5), "Thread scaling")], [1 + 5 * 3, 1 + 3]);
}

#[test]
fn the_times_of_a_table_agree_with_its_speed_ups() {
    // Both are equally fast, and the machine slows down in the middle of a round.
    let timed = |variant: &str, fast_rounds: usize| {
        let samples: Vec<f64> =
            (0..21).map(|round| if round < fast_rounds { 6.14e6 } else { 10.1e6 }).collect();
        with(case(variant, samples[10]), json!({"samples_ns": samples}))
    };
    let run = run([timed("reference", 10), timed("tuned", 11)]);
    let markdown = export::markdown(&run);
    let rows: Vec<&str> = markdown.lines().filter(|line| line.starts_with("| 1 |")).collect();
    assert!(
        rows.len() == 2
            && ["6.14 ms", "10.1 ms"].iter().any(|time| rows.iter().all(|row| row.contains(time))),
        "{markdown}"
    );
    assert!(markdown.contains("The machine changed pace"));
    assert_eq!(csv_column(&run, "median_ns"), ["10100000.0", "6140000.0"]);
}

#[test]
fn a_stall_in_one_of_a_few_rounds_moves_neither_a_time_nor_its_speed_up() {
    let timed =
        |variant: &str, samples: [f64; 5]| with(case(variant, samples[0]), json!({"samples_ns": samples}));
    let run = run([timed("reference", [4e6; 5]), timed("tuned", [1e6, 1e6, 9e6, 1e6, 1e6])]);
    let markdown = export::markdown(&run);
    assert!(markdown.contains("| 1.00 ms |") && markdown.contains("| 4.00 ms |"), "{markdown}");
    assert!((csv_column(&run, "speedup")[1].parse::<f64>().unwrap() - 4.0).abs() < 1e-9);
}

#[test]
fn frames_go_by_the_numbers_of_their_recording() {
    let mut recorded = sequence("tuned", 1e5, 9e7);
    recorded["frames"]["numbers"] = (0..1000).map(|frame| 7000 + 2 * frame).collect();
    let page = html::report(&run([recorded]));
    assert!(page.contains("at worst (frame 7300)") && page.contains("\n8000\n"));
}
