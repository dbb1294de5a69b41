//! From how many units a goal a flow field wins.

use super::*;

/// 1,000 queries to so many `goals`. A field takes 200 µs, `jps` 10 µs a query and `astar` 100.
fn batch(goals: u64) -> Vec<Value> {
    let fields = json!({"workload": "path", "group": goals, "params": {"goals": goals}, "metrics": {"goals": goals},
        "input": {"name": "generated", "digest": goals.to_string()}});
    let field_ns = goals as f64 * 2e5;
    let times = [("flow-field", field_ns), ("jps", 1e7), ("astar", 1e8), ("tuned", field_ns.min(2e6))];
    times.map(|(variant, ns)| with(case(variant, ns), fields.clone())).into()
}

fn report(goals: &[u64]) -> String {
    export::markdown(&run(goals.iter().copied().flat_map(batch)))
}

#[test]
fn one_batch_of_scattered_goals_gives_the_crossover_against_the_best_search() {
    let report = report(&[1000]);
    assert!(
        report.contains("wins against jps from about 20 units a goal (estimated from its loss at 1)."),
        "{report}"
    );
    assert!(
        report.contains("Against the searches of tuned, it wins from about 100 units a goal."),
        "{report}"
    );
}

#[test]
fn a_sweep_names_the_batches_on_either_side() {
    let report = report(&[1, 250, 40, 100]);
    assert!(report.contains("jps from about 20 units a goal (it lost at 10 and won at 25)."), "{report}");
    assert!(!report.contains("searches of tuned"), "{report}");
}

#[test]
fn a_win_alone_gives_a_bound_and_no_field_gives_nothing() {
    assert!(report(&[1]).contains("from about 20 units a goal (or fewer, estimated from its win at 1,000)"));
    assert!(!export::markdown(&run(batch(5).split_off(1))).contains("units a goal"));
}
