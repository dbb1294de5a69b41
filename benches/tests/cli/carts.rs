//! The `carts` scenario from the command line.

use super::Sandbox;

#[test]
fn policies_are_ranked_with_their_queries_and_deliveries() {
    let cases = Sandbox::new().cases("run carts --size 300 --variant reference,tuned --threads 1 --time 1ms --set lookahead=every-tick,follow-leader --across lookahead");
    let queries = |policy: &str| {
        let of_policy = cases.iter().filter(|case| case["params"]["lookahead"] == policy);
        of_policy.map(|case| case["metrics"]["spatial_queries"].as_f64().unwrap()).collect::<Vec<_>>()
    };
    assert!(cases.iter().all(|case| case["status"] == "ok" && case["metrics"]["deliveries"].is_number()));
    let ([all, all_again], [few, few_again]) = (&queries("every-tick")[..], &queries("follow-leader")[..])
    else {
        panic!("two variants of each policy")
    };
    assert!((all, few) == (all_again, few_again) && 10.0 * few < *all);
}

#[test]
fn a_jam_is_reported_with_its_place() {
    let output = Sandbox::new().output("simulate carts --preset head-on --json");
    let result: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!([&result["metrics"]["head_on_blocked"], &result["metrics"]["overlaps"]], [2, 0]);
    assert!(
        String::from_utf8_lossy(&output.stderr).contains(r#"(cart from "west" to "east") at (9.3, 0.0)"#)
    );
}

#[test]
fn a_bad_layout_is_named_with_its_file_and_line() {
    let sandbox = Sandbox::new();
    sandbox.write("yard.toml", "[[point]]\nname = 'a'\nat = [0, 0]\nred = 'b'\n");
    for command in ["simulate", "run", "verify"] {
        sandbox
            .refuses(&format!("{command} carts --preset yard.toml"), r#"yard.toml:4: there is no point "b""#);
    }
}
