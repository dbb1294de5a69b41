//! The `path` workload from end to end.

use crate::{MAP, SCEN, Sandbox, npy};

fn costs(sandbox: &Sandbox, select: &str) -> Vec<f64> {
    sandbox.stdout(&format!("dump path {select} --out out/deep"), 0);
    sandbox.array("out/deep/cost.npy").1
}

#[test]
fn the_table_ranks_every_variant() {
    let table = Sandbox::new().stdout("run path --set side=64 --size 400 --threads 1,2 --time 10ms", 0);
    for head in [
        "per query",
        "query p50",
        "query p99",
        "speed-up [99%]",
        "efficiency",
        "set-up",
        "pays off",
        "memory",
    ] {
        assert!(table.contains(head), "{head}\n{table}");
    }
    let is_tuned_row =
        |line: &&str| line.split_whitespace().nth(2) == Some("tuned") && line.starts_with("   ");
    assert_eq!(table.lines().filter(is_tuned_row).count(), 2, "{table}");
}

#[test]
fn all_variants_agree_on_every_layout_at_awkward_sizes() {
    let sweep = "--set layout=rooms,maze,random,screeps --set side=1,65 --size 0,1,33 --threads 1,3 --seed 9";
    let cases = Sandbox::new().cases(&format!("verify path {sweep}"));
    assert_eq!(cases.last().unwrap()["group"], 23);
    for case in &cases {
        let declines = case["variant"] == "jps" && case["params"]["layout"] == "screeps";
        assert_eq!(case["status"], if declines { "skipped" } else { "ok" }, "{case}");
        assert!(declines || case["verified"] == "full", "{case}");
    }
}

#[test]
fn an_empty_batch_and_a_map_of_one_tile_are_ordinary() {
    let sandbox = Sandbox::new();
    sandbox.write("one.map", "type octile\nheight 1\nwidth 1\nmap\n.");
    let table = sandbox.stdout("run path --map one.map --size 0 --time 1ms", 0);
    assert!(!table.contains("NaN") && !table.contains("inf"), "{table}");
    assert_eq!(costs(&sandbox, "--map one.map --size 2"), [0.0, 0.0]);
}

#[test]
fn a_published_length_that_the_reference_refutes_is_the_fault_of_the_file() {
    let sandbox = Sandbox::new();
    sandbox.write("b.scen", SCEN.replace("2\t2\t4", "2\t2\t3.41421"));
    let error = sandbox.stderr("verify path --map a.map --scen b.scen", 2);
    assert!(
        error.contains("b.scen:2: the published length is 3.41421, but the shortest path costs 4"),
        "{error}"
    );
}

#[test]
fn a_length_for_a_blocked_end_is_reported_as_not_checkable() {
    let sandbox = Sandbox::new();
    sandbox.write("b.scen", format!("{SCEN}0\tm\t5\t3\t1\t1\t0\t0\t1.41421\n"));
    assert!(
        sandbox
            .stdout("verify path --map a.map --scen b.scen", 0)
            .contains("1 of 4 published lengths are not checkable")
    );
}

#[test]
fn files_saved_on_windows_give_the_same_costs() {
    let sandbox = Sandbox::new();
    let utf16 = |text: &str| -> Vec<u8> {
        format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    sandbox.write("w.map", utf16(MAP));
    sandbox.write("w.scen", format!("\u{feff}{SCEN}"));
    assert_eq!(costs(&sandbox, "--map w.map --scen w.scen"), [4.0, 0.0, f64::INFINITY]);
}

#[test]
fn queries_read_back_as_dumped_and_as_numpy_saves_them() {
    let sandbox = Sandbox::new();
    let dumped = costs(&sandbox, "--size 50 --set side=40 --variant astar");
    assert_eq!(
        sandbox.read("out/deep/params.json"),
        "{\n  \"directions\": 8,\n  \"edits\": 0,\n  \"goals\": 0,\n  \"layout\": \"rooms\",\n  \"patches\": 0,\n  \"side\": 40,\n  \"slack\": 0,\n  \"unit-size\": 1\n}\n"
    );
    std::fs::rename(sandbox.path("out/deep"), sandbox.path("first")).unwrap();
    assert_eq!(costs(&sandbox, "--input first --set side=40"), dumped);

    // By columns: (0, 0) to (2, 2), and (2, 0) to the pillar.
    sandbox.write(
        "in/queries.npy",
        npy(">i8", true, "2, 4", [0, 2, 0, 0, 2, 1, 2, 1].into_iter().flat_map(i64::to_be_bytes)),
    );
    assert_eq!(costs(&sandbox, "--map a.map --input in"), [4.0, f64::INFINITY]);
}

#[test]
fn lengths_with_two_decimals_hold_to_those_digits() {
    let sandbox = Sandbox::new();
    sandbox.write("b.scen", "version 1\n0\tm\t5\t3\t0\t0\t2\t0\t2\n0\tm\t5\t3\t3\t0\t4\t1\t1.41\n");
    sandbox.write("b.map", MAP.replace('@', "."));
    sandbox.stdout("verify path --map b.map --scen b.scen", 0);
}

#[test]
fn the_estimate_of_memory_follows_the_variants_and_the_threads_with_work() {
    let sandbox = Sandbox::new();
    let fits = |select: &str| {
        let line = format!("verify path --threads 64 --max-memory 30MB {select} --json");
        String::from_utf8(sandbox.output(&line).stdout).unwrap().contains("\"ok\"")
    };
    assert!(fits("--size 100 --variant jps --set side=128"));
    assert!(!fits("--size 100 --variant tuned --set side=128"));
    assert!(fits("--size 2 --variant astar,flow-field --set side=400"));
    assert!(!fits("--size 100 --variant astar,flow-field --set side=400"));
}
