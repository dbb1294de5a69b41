//! The same cases from several builds.

use serde_json::{Value, json};
use swarmbench_reports::{Run, export, html};

use crate::{case, run_on, with};

const BUILDS: usize = 20;

/// One run of each build `c00`, `c01` and so on, merged from the last. The machine drifts by up to 8% between them,
/// and each case by 1%.
fn history(cases: impl Fn(usize) -> Vec<(&'static str, f64)>) -> Run {
    let mut random = fastrand::Rng::with_seed(1);
    let run = |build: usize| {
        let drift = 1.0 + 0.08 * random.f64();
        let cases = cases(build)
            .into_iter()
            .map(|(variant, ns)| case(variant, ns * drift * (1.0 + 0.01 * random.f64())));
        run_on(labelled(build), cases)
    };
    Run::merge((0..BUILDS).rev().map(run))
}

/// All start within one second, where the first does not sort first as text.
fn labelled(build: usize) -> Value {
    let fraction = if build == 0 { String::new() } else { format!(".{build:03}") };
    json!({"label": format!("c{build:02}"), "started": format!("2026-01-01T00:00:00{fraction}Z")})
}

fn from(first: usize, factor: f64, build: usize) -> f64 {
    if build >= first { factor } else { 1.0 }
}

/// `tuned` is a quarter slower from `c07` on.
pub(crate) fn stepped() -> Run {
    history(|build| vec![("reference", 9e6), ("typical", 4e6), ("tuned", 1e6 * from(7, 1.25, build))])
}

/// The history's sentences.
fn changes(run: &Run) -> Vec<String> {
    run.verdict()
        .iter()
        .filter_map(|line| Some(line.strip_prefix("kernel (")?.split_once("): ")?.1.to_owned()))
        .collect()
}

#[test]
fn a_step_is_named_at_its_build_in_every_format() {
    let run = stepped();
    let sentence = "tuned is 25% slower at c07 (against ";
    let page = html::report(&run);
    let markdown = export::markdown(&run);
    for text in [&page, &markdown, &run.verdict().concat()] {
        assert!(text.contains(sentence) && text.matches("er at c").count() == 1, "{text}");
        assert!(!text.contains("machine 2"));
    }
    let rows: Vec<&str> =
        markdown.lines().filter_map(|line| line.strip_prefix("| c")?.get(..2)).take(BUILDS).collect();
    assert_eq!(rows, Vec::from_iter((0..BUILDS).map(|build| format!("{build:02}"))));
    assert!(page.contains("History of kernel") && page.contains("\n25% slower\n"));
    let findings: Vec<&str> = markdown.lines().filter(|line| line.starts_with("- Size")).collect();
    assert!(
        findings.len() == 1 && findings[0].contains("at c19: tuned"),
        "only the last build gets a verdict"
    );
}

#[test]
fn the_variant_that_moved_is_the_one_named() {
    let slower_rival = history(|build| vec![("typical", 4e6 * from(12, 1.5, build)), ("tuned", 1e6)]);
    assert_eq!(changes(&slower_rival), ["typical is 50% slower at c12 (against tuned, which held still)."]);

    let two_of_three =
        history(|build| vec![("a", 4e6 / from(5, 2.0, build)), ("b", 2e6 / from(5, 1.5, build)), ("c", 1e6)]);
    let found = changes(&two_of_three);
    assert!(
        found.len() == 2
            && found[0].starts_with("a is 100% faster at c05")
            && found[1].starts_with("b is 50% faster at c05"),
        "{found:?}"
    );
}

#[test]
fn a_slowdown_and_its_repair_are_two_steps() {
    let run = history(|build| {
        vec![("typical", 4e6), ("tuned", 1e6 * from(8, 1.25, build) / from(11, 1.25, build))]
    });
    let found = changes(&run);
    assert!(
        found.len() == 2 && found[0].contains("% slower at c08") && found[1].contains("% faster at c11"),
        "{found:?}"
    );
}

#[test]
fn the_machines_drift_and_one_odd_run_are_no_step() {
    let both = |factor: f64| vec![("typical", 4e6 * factor), ("tuned", 1e6 * factor)];
    let odd = history(|build| vec![("typical", 4e6), ("tuned", if build == 9 { 1.3e6 } else { 1e6 })]);
    assert_eq!(odd.verdict()[1], "kernel: No lasting change is clear over 20 builds, from c00 to c19.");
    let found = changes(&history(|build| both(from(10, 1.6, build))));
    assert!(
        found.len() == 1 && found[0].starts_with("All variants take 1.") && found[0].contains("from c10 on"),
        "{found:?}"
    );
}

#[test]
fn a_busy_sibling_thread_that_slows_one_variant_more_is_no_step() {
    let run = |build: usize| {
        let is_busy = [3, 4, 8].contains(&build) || build >= 13;
        let yardstick = json!({"yardstick": {"compute_ns": vec![if is_busy { 1.5e5 } else { 1e5 }; 20]}});
        let times =
            if is_busy { [("typical", 7e6), ("tuned", 1.3e6)] } else { [("typical", 4e6), ("tuned", 1e6)] };
        run_on(labelled(build), times.map(|(variant, ns)| with(case(variant, ns), yardstick.clone())))
    };
    assert_eq!(changes(&Run::merge((0..BUILDS).map(run))), [""; 0]);
}

#[test]
fn a_variant_without_rivals_is_judged_by_its_own_time_and_says_so() {
    let found = changes(&history(|build| vec![("tuned", 1e6 * from(14, 1.5, build))]));
    assert!(found.len() == 1 && found[0].contains("% slower at c14 (by its own time"), "{found:?}");
}

#[test]
fn a_variant_that_comes_or_goes_moves_no_other() {
    let run = history(|build| {
        let others = [("old", 9e6), ("new", 1e5)][usize::from(build >= 6)];
        vec![others, ("typical", 4e6), ("tuned", 1e6 * from(19, 1.5, build))]
    });
    let found = changes(&run);
    assert!(
        found.len() == 1 && found[0].contains("slower at c19") && found[0].ends_with("a single run."),
        "{found:?}"
    );
}

#[test]
fn a_build_goes_by_its_label_then_its_commit_then_its_digest_and_stays_text() {
    let builds = [
        json!({"commit": "unknown", "build_id": "0123456789abcdef"}),
        json!({"commit": "f00-dirty", "build_id": "2"}),
        json!({"commit": "f00-dirty", "build_id": "3"}),
        json!({"label": "<b>|*x*"}),
    ];
    let runs = (0..).zip(builds).map(|(day, build)| {
        run_on(
            with(build, json!({"started": format!("2026-01-0{}T00:00:00Z", day + 1)})),
            [case("tuned", 1e6)],
        )
    });
    let run = Run::merge(runs);
    let markdown = export::markdown(&run);
    let names = ["| build 01234567 |", "| f00-dirty |", "| f00-dirty (build 2) |", "| &lt;b&gt;\\|\\*x\\* |"];
    assert!(names.iter().all(|name| markdown.contains(name)), "{markdown}");
    assert!(!html::report(&run).contains("<b>"));
}

#[test]
fn runs_of_one_build_or_of_unlike_machines_make_no_history() {
    let at = |machine: Value, ns: f64| run_on(machine, [case("tuned", ns)]);
    for second in [json!({"started": "2026-01-01T00:00:00Z"}), json!({"cpu": "6502", "label": "next"})] {
        assert!(!export::markdown(&Run::merge([at(json!({}), 1e6), at(second, 3e6)])).contains("History"));
    }
}
