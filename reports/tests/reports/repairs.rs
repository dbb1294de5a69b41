//! From how many queries a frame tables pay.

use super::*;

/// `jps` takes 10 µs a query, and `tuned` 2 µs after a repair of 80 µs.
fn report(sizes: &[u64]) -> String {
    let cases = sizes.iter().flat_map(|&size| {
        let fields = json!({"workload": "replan", "group": size, "size": size, "items": size,
            "input": {"name": "generated", "digest": size.to_string()}});
        let times = [("jps", size as f64 * 1e4), ("tuned", 8e4 + size as f64 * 2e3)];
        times.map(|(variant, ns)| with(case(variant, ns), fields.clone()))
    });
    export::markdown(&run(cases))
}

#[test]
fn a_sweep_of_sizes_says_from_where_tables_pay() {
    for (sizes, sentence) in [
        (&[100, 1, 8, 12][..], "pay against jps from about 10 queries a frame (it lost at 8 and won at 12)."),
        (&[20, 100], "pay against jps at every size timed, from 20 a frame."),
        (&[1, 5], "do not pay against jps at 5 a frame."),
    ] {
        let report = report(sizes);
        assert!(report.contains(sentence), "{report}");
    }
    assert!(!report(&[100]).contains("has tables"));
}
