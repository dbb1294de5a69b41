//! Allocations, counters and flame graphs.

use crate::Sandbox;

#[test]
fn every_case_reports_its_allocations() {
    let sandbox = Sandbox::new();
    let cases = sandbox.cases("run schedule carts --size 50 --variant reference,tuned --threads 1 --time 0s");
    let counts: Vec<f64> = cases.iter().map(|case| case["allocations"].as_f64().unwrap()).collect();
    assert!(
        matches!(counts[..], [kernel, 0.0, scenario, 0.0] if kernel > 0.0 && scenario > 0.0),
        "{counts:?}"
    );
}

#[test]
fn counters_are_either_given_for_every_case_or_refused_once() {
    let sandbox = Sandbox::new();
    let stderr =
        sandbox.stderr("run scan --size 1k,2k --threads 1,2 --time 5ms --counters --out run.json", 0);
    let cases = sandbox.saved("run.json");
    let counted = |case: &serde_json::Value| case["counters"]["instructions"].as_f64() > Some(0.0);
    let refusals = stderr.matches("the run goes on without them").count();
    assert!(refusals == 1 || (refusals == 0 && cases.iter().all(counted)), "{stderr}");
    assert!(cases.iter().all(|case| case["median_ns"].is_number()));
}

#[test]
fn reports_show_counters() {
    let sandbox = Sandbox::new();
    let mut run = sandbox.json("run scan --size 1k --variant tuned --threads 1 --time 0s --json");
    run["cases"][0]["counters"] = serde_json::json!({"cycles": 731.0, "branch_misses": 0.0625});
    sandbox.write("run.json", run.to_string());
    for format in ["html", "md", "csv"] {
        let report = sandbox.stdout(&format!("report run.json --format {format}"), 0);
        assert!(["cycles", "731", "0.0625"].iter().all(|text| report.contains(text)), "{format}");
    }
}

#[cfg(all(feature = "profile", target_os = "linux"))]
#[test]
fn a_flame_graph_holds_the_passes_and_nothing_around_them() {
    let sandbox = Sandbox::new();
    let table = sandbox.stdout("profile path --set side=100 --size 300 --time 1s --threads 2 --out f.svg", 0);
    let graph = sandbox.read("f.svg");
    assert!(
        table.contains("f.svg") && graph.contains("<svg") && graph.contains("hierarchy::climb"),
        "{table}"
    );
    assert!(!graph.contains("hierarchy::contract") && !graph.contains("path::reference"));

    // Here a restore takes as long as a pass.
    sandbox.stdout("profile decay --size 2M --time 500ms --out f.svg", 0);
    let graph = sandbox.read("f.svg");
    assert!(graph.contains("decay") && !graph.contains("::restore") && !graph.contains("backtrace"));
    sandbox.refuses("profile path --size 1,2", "profile runs one case");
}

#[test]
fn the_heap_of_one_input_on_one_thread_is_the_same_in_every_run() {
    let sandbox = Sandbox::new();
    let heap = |_| {
        sandbox.cases("verify nearest --size 400 --variant reference --threads 1")[0]["heap_bytes"].as_u64()
    };
    let heaps: std::collections::BTreeSet<_> = (0..40).map(heap).collect();
    assert!(heaps.len() == 1 && !heaps.contains(&None), "{heaps:?}");
}
