//! `capacity`, in ways that do not depend on how fast this machine is.

use serde_json::Value;

use crate::{Sandbox, fields, npy};

#[test]
fn memory_can_be_the_limit() {
    let line = "capacity ants --budget 10s --variant tuned --threads 1 --size 100 --max-memory 200kB --json";
    let rows = Sandbox::new().json(&format!("{line} --cache warm"));
    let [row] = &rows.as_array().unwrap()[..] else { panic!("{rows}") };
    assert_eq!(
        (&row["variant"], &row["threads"], &row["limit"]),
        (&"tuned".into(), &1.into(), &"memory".into())
    );
    // A stepper is allowed 100 kB, and about 115 bytes an ant.
    assert!((800..=900).contains(&row["agents"].as_u64().unwrap()), "{row}");
    let [low, high] = ["agents", "agents_high"].map(|end| row[end].as_u64().unwrap());
    assert!(low % 10 == 0 && high % 10 == 0 && low < high && high <= low + low / 20, "{row}");
    assert!(row["p99_ns"].as_u64().unwrap() > 0 && row["passes"].as_u64().unwrap() >= 300);
}

#[test]
fn a_kernel_has_a_row_for_each_case_even_if_nothing_fits() {
    let (sandbox, line) =
        (Sandbox::new(), "capacity path --map a.map --budget 1ns --variant astar,tuned --threads 1,2");
    let rows = sandbox.json(&format!("{line} --json"));
    assert_eq!(rows.as_array().unwrap().len(), 4);
    assert!(rows.as_array().unwrap().iter().all(|row| row["agents"] == 0 && row["limit"] == "time"));
    assert_eq!(rows[0]["cache"], "frame");
    let table = sandbox.stdout(line, 0);
    assert!(
        table.contains("--cache frame") && table.ends_with("Not even one query fits in 1.00 ns.\n"),
        "{table}"
    );
}

#[test]
fn a_terrain_gets_generated_queries_and_the_result_is_a_run_file() {
    let sandbox = Sandbox::new();
    sandbox.write("level/terrain.npy", npy("|u1", false, "4, 4", [1; 16]));
    let line =
        "capacity path --input level --budget 10s --variant astar --threads 1 --max-memory 50kB --cache warm";
    let table = sandbox.stdout(&format!("{line} --size 1 --out run.json --label mine"), 0);
    let run: Value = serde_json::from_str(&sandbox.read("run.json")).unwrap();
    let found = run["capacities"].as_array().unwrap();
    assert_eq!(fields(found, &["case/input/name", "case/verified", "limit"]), ["level full memory"]);
    assert_eq!(run["machines"][0]["label"], "mine");
    let range = format!("{} to {}", found[0]["agents"], found[0]["agents_high"]);
    assert!(table.contains("query count") && table.contains(&range), "{range}\n{table}");
    assert!(sandbox.stdout("report run.json --format table", 0).contains(&range));
    sandbox.refuses(&format!("{line} --out a.map"), "it holds something other than a run file");
}

/// The command that searches for a contestant which claims 10 ns a cell. It lists its modes only if it `is_modern`.
#[cfg(unix)]
fn contestant(sandbox: &Sandbox, is_modern: bool) -> &'static str {
    let ours = env!("CARGO_BIN_EXE_swarmbench");
    // The build behind it is asked for warm passes, which are quick.
    let script = format!(
        r#"while read -r line; do case "$line" in "set cache "*) ;; *) echo "$line";; esac; done |
        '{ours}' contestant | while read -r line; do case "$line" in
            *caches*) {is_modern} && echo "$line";;
            *items*) items=${{line##* }};;
            *pass_ns*) echo set pass_ns $((10 * items));;
            *) echo "$line";;
        esac; done"#
    );
    sandbox.write("own.sh", script);
    "capacity scan --budget 20us --size 1600 --threads 1 --variant own --contestant own=sh\town.sh"
}

#[cfg(unix)]
#[test]
fn only_in_a_frame_does_the_low_end_leave_a_fifth_of_the_budget_spare() {
    let sandbox = Sandbox::new();
    let line = contestant(&sandbox, true);
    for (mode, expected) in [("frame", "1600 2100 16000"), ("warm", "2000 2100 20000")] {
        let rows = sandbox.json(&format!("{line} --cache {mode} --json"));
        assert_eq!(fields(rows.as_array().unwrap(), &["agents", "agents_high", "p99_ns"]), [expected]);
    }
}

#[cfg(unix)]
#[test]
fn a_contestant_that_does_not_list_frame_is_skipped_by_default() {
    let sandbox = Sandbox::new();
    let table = sandbox.stdout(contestant(&sandbox, false), 0);
    assert!(table.contains("skipped: own") && table.contains("--cache cold would run it"), "{table}");
}

#[test]
fn a_search_that_makes_no_sense_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.refuses("capacity ants --budget 0s", "above 0");
    sandbox.refuses("capacity ants --budget 16.6", "expected a time");
    sandbox.refuses("capacity ants --budget 1ms --percentile 101", "from 1 to 99.99");
    sandbox.refuses("capacity ants --budget 1ms --size 1,2", "finds the size itself");
    sandbox.refuses("capacity quick --budget 1ms", "there is no workload");
    sandbox.stdout("dump scan --size 9 --out grid", 0);
    sandbox.refuses("capacity scan --budget 1ms --input grid", "which --input fixes");
    sandbox.refuses("capacity path --budget 1ms --map a.map --scen a.scen", "which --scen fixes");
}
