//! A machine that was busy, or whose second core gave nothing.

use serde_json::{Value, json};
use swarmbench_reports::{Run, export, html, terminal};

use crate::{case, csv_column, run, with};

/// Two variants on one and two threads. With two, they gain `gain`, and the fixed loop gains `loop_gain`.
fn threaded(gain: f64, loop_gain: f64, waiting: f64) -> Run {
    let one = |variant: &str, ns: f64, threads: u32| -> Value {
        let [gain, loop_gain] = [gain, loop_gain].map(|gain| if threads == 1 { 1.0 } else { gain });
        let yardstick = json!({"compute_ns": vec![1e5 * f64::from(threads) / loop_gain; 20], "waiting": vec![waiting; 20]});
        with(case(variant, ns / gain), json!({"threads": threads, "yardstick": yardstick}))
    };
    run([1, 2].into_iter().flat_map(|threads| [one("typical", 4e6, threads), one("tuned", 1e6, threads)]))
}

#[test]
fn it_is_said_at_the_top_and_nothing_is_concluded_about_threads() {
    for (run, warning) in [
        (threaded(1.5, 2.0, 0.5), "The machine was busy"),
        (threaded(1.0, 1.0, 0.0), "A second core gave nothing: even a fixed loop"),
        (threaded(1.0, 2.0, 0.0), "A second core gave nothing: no case"),
    ] {
        let page = html::report(&run);
        let markdown = export::markdown(&run);
        assert!(page[..page.find("<main").unwrap()].contains(warning), "{page}");
        assert!(markdown.starts_with(&format!("**{warning}")) && run.verdict()[0].starts_with(warning));
        assert!(!page.contains("Thread scaling") && !page.contains("more threads"));
        assert!(!markdown.contains("| efficiency |") && !markdown.contains(", 2 threads,"), "{markdown}");
        assert_ne!(csv_column(&run, "efficiency")[3], "", "a script still gets the figure");
    }
    assert!(terminal::timings(&threaded(1.5, 2.0, 0.5).cases).contains("efficiency is not judged"));
}

#[test]
fn a_machine_with_its_cores_gets_no_warning() {
    let run = threaded(1.8, 2.0, 0.01);
    assert_eq!(run.verdict(), ["kernel: Ship tuned. Here tuned is 3.99× as fast as typical."]);
    assert!(html::report(&run).contains("Thread scaling") && export::markdown(&run).contains("| 90% |"));
}

#[test]
fn real_runs_of_an_old_release_are_told_apart_by_their_fixed_loops() {
    let is_busy = |text: &str| Run::from_json(text).unwrap().verdict()[0].starts_with("The machine was busy");
    assert!(is_busy(include_str!("fixtures/same-build/busy-a.json")));
    assert!(!is_busy(include_str!("fixtures/same-build/idle-a.json")));
}
