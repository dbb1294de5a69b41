//! `path` with other directions, larger units and shared goals.

use std::collections::HashSet;

use crate::{Sandbox, fields};

#[test]
fn all_variants_agree_under_all_rules() {
    let rules = "--set directions=4,8 --set unit-size=1,2,50 --set goals=0,1,5 --set edits=0,9";
    let cases = Sandbox::new().cases(&format!(
        "verify path --set layout=random,patches --set side=37 {rules} --size 60 --threads 3"
    ));
    for case in &cases {
        let params = &case["params"];
        let declines = case["variant"] == "jps" && params["layout"] == "patches" && params["unit-size"] != 50;
        assert_eq!(case["status"], if declines { "skipped" } else { "ok" }, "{case}");
        assert!(declines || case["verified"] == "full", "{case}");
    }
}

#[test]
fn a_dump_holds_the_terrain_and_reads_back_under_the_same_rules() {
    let sandbox = Sandbox::new();
    let rules = "--set directions=4 --set unit-size=2 --set goals=3 --set edits=20 --set patches=0.3";
    let generated = format!("--set side=40 --size 30 {rules}");
    sandbox.stdout(&format!("dump path {generated} --out out"), 0);
    let verdict = |select: &str| {
        fields(
            &sandbox.cases(&format!("verify path {select} --variant tuned --threads 1")),
            &["input/digest", "checksum"],
        )
    };
    assert_eq!(verdict(&format!("--input out {rules}")), verdict(&generated));

    sandbox.stdout("dump path --set side=40 --set edits=20 --set patches=0.3 --size 1 --out plain", 0);
    assert_eq!(sandbox.array::<u8>("out/terrain.npy"), sandbox.array::<u8>("plain/terrain.npy"));
    let queries = sandbox.array::<i32>("out/queries.npy").1;
    assert_eq!(queries.chunks(4).map(|query| &query[2..]).collect::<HashSet<_>>().len(), 3);
}

#[test]
fn published_lengths_are_checked_only_under_the_default_rules() {
    for rule in ["directions=4", "unit-size=2", "patches=1"] {
        let table = Sandbox::new().stdout(&format!("verify path --map a.map --scen a.scen --set {rule}"), 0);
        assert!(table.contains("No published length is checked"), "{table}");
    }
}

#[test]
fn a_rule_that_the_input_cannot_have_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.refuses("run path --set layout=screeps --set directions=4", "in Screeps rooms a unit always");
    sandbox.refuses(
        "run path --set layout=screeps --set unit-size=2 --dry-run",
        "in Screeps rooms a unit always",
    );
    sandbox.refuses("run path --set directions=6", "directions must be 4 or 8");
    sandbox.refuses("run path --set unit-size=0", "unit-size must be");
    sandbox.refuses("run path --map a.map --scen a.scen --set goals=1", "no effect with --scen");
}

#[test]
fn a_variant_that_shares_goals_is_never_timed_on_a_slice() {
    let sandbox = Sandbox::new();
    let common = "--size 3000 --threads 1 --time 1ms --variant astar,flow-field";
    sandbox.stdout("dump path --set side=40 --set goals=300 --size 3000 --out shared", 0);
    for select in ["--set side=40 --set goals=300", "--input shared", "--set side=20"] {
        let cases = sandbox.cases(&format!("run path {select} {common}"));
        assert!(cases[0]["sliced"].is_number() && cases[1]["sliced"].is_null(), "{cases:?}");
    }
}

#[test]
fn a_large_crowd_is_ordinary_and_the_report_says_when_a_field_wins() {
    let sandbox = Sandbox::new();
    let select = "--set side=24 --set goals=1 --size 50k --threads 2 --variant jps,flow-field,tuned";
    sandbox.stdout(&format!("run path {select} --time 1ms --out run.json"), 0);
    assert!(
        sandbox.saved("run.json").iter().all(|case| case["status"] == "ok" && case["metrics"]["goals"] == 1)
    );
    assert!(sandbox.stdout("report run.json --format md", 0).contains("flow-field wins against jps"));
}

#[test]
fn goals_on_a_folder_of_maps_generate_their_queries() {
    let cases =
        Sandbox::new().cases("verify path --map . --set goals=2 --size 9 --variant tuned --threads 1");
    assert_eq!(fields(&cases, &["input/name", "items", "metrics/goals"]), ["a.map 9 2"]);
}

#[cfg(unix)]
#[test]
fn a_contestant_is_told_the_rules_and_is_wrong_if_it_ignores_them() {
    let sandbox = Sandbox::new();
    let ours = env!("CARGO_BIN_EXE_swarmbench");
    sandbox.write("obeys", format!("'{ours}' contestant"));
    for rule in ["directions", "unit-size"] {
        let drop_rule = format!(
            "while IFS= read -r line; do case $line in *param.{rule}*) ;; *) echo \"$line\";; esac; done"
        );
        sandbox.write(&format!("ignores-{rule}"), format!("{drop_rule} | '{ours}' contestant"));
    }
    let rules = "--set directions=4 --set unit-size=2 --set goals=3 --set patches=0.2 --set edits=3";
    let line = format!(
        "verify path --set side=15 --size 30 {rules} --variant tuned --threads 1 --check valid --json"
    );
    let contestants = ["obeys", "ignores-directions", "ignores-unit-size"]
        .map(|name| format!(" --contestant {name}=sh\t{name}"));
    let run: serde_json::Value =
        serde_json::from_str(&sandbox.stdout(&(line + &contestants.concat()), 1)).unwrap();
    assert_eq!(
        fields(run["cases"].as_array().unwrap(), &["status"]),
        ["ok", "ok", "wrong", "wrong"],
        "{run}"
    );
}
