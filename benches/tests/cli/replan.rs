//! `replan`: generated frames, a user's arrays, and the competition's scenarios.

use super::*;

const PATCHES: &str =
    "type patch\npatches 2\npatch 0\nheight 3\nwidth 1\nmap\n@\n@\n@\npatch 1\nheight 1\nwidth 1\nmap\n.\n";

/// A wall across a map of 3×3, and then a gap in it. The first cost is not ours.
const SCENARIO: &str = "version 2\nheight 3\nwidth 3\ncost 2 other octile\npatch w.patch\ncommands\n\
    Q 0 0 0 2 2 9 2.828427\nP 0 0 1 0\nQ 0 0 0 2 0 9 -1\nQ 0 0 0 0 2 9 2\nP 0 1 1 2\nQ 0 0 0 2 0 9 6\n";

fn with_scenario() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("g/w.patch", PATCHES);
    sandbox.write("g/w.scen", SCENARIO);
    sandbox
}

fn table<const COLUMNS: usize>(rows: &[[i32; COLUMNS]]) -> Vec<u8> {
    let shape = format!("{}, {COLUMNS}", rows.len());
    npy("<i4", false, &shape, rows.as_flattened().iter().flat_map(|value| value.to_le_bytes()))
}

/// An open map of 3×1 with these frames.
fn with_arrays(edits: &[[i32; 4]], queries: &[[i32; 5]]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("in/terrain.npy", npy("|u1", false, "1, 3", [1; 3]));
    sandbox.write("in/edits.npy", table(edits));
    sandbox.write("in/queries.npy", table(queries));
    sandbox
}

fn of_variant<'a>(cases: &'a [Value], variant: &str) -> &'a Value {
    cases.iter().find(|case| case["variant"] == variant).unwrap()
}

#[test]
fn generated_frames_verify_under_all_rules_and_read_back_from_a_dump() {
    let sandbox = Sandbox::new();
    for rules in
        ["layout=rooms", "layout=patches", "layout=screeps", "directions=4", "unit-size=2", "goals=2"]
    {
        let input = format!("replan --size 6 --set side=40 --set frames=12 --set {rules}");
        let cases = sandbox.cases(&format!("verify {input} --threads 1,2"));
        assert_eq!(of_variant(&cases, "tuned")["status"], "ok", "{rules}");
        sandbox.stdout(&format!("dump {input} --out d"), 0);
        let again =
            sandbox.cases(&format!("verify replan --input d --set {rules} --variant tuned --threads 1"));
        assert_eq!(
            fields(&again, &["checksum", "input/digest"]),
            fields(&cases[..1], &["checksum", "input/digest"])
        );
        assert_eq!(sandbox.array::<i32>("d/edits.npy").0, [60, 4]);
        assert_eq!(sandbox.array::<i32>("d/queries.npy").0, [72, 5]);
    }
}

#[test]
fn results_give_the_frames_and_the_repair_apart_from_the_queries() {
    let sandbox = Sandbox::new();
    let line = "run replan --size 1,4 --set side=32 --set frames=5 --variant jps,tuned --threads 1 --time 10ms --out r.json";
    sandbox.stdout(line, 0);
    for case in sandbox.saved("r.json") {
        assert_eq!(fields(case["phases"].as_array().unwrap(), &["name"]), ["repair", "query"]);
        assert_eq!(case["frames"]["ns"].as_array().unwrap().len(), 5);
    }
    let report = sandbox.stdout("report r.json --format md", 0);
    assert!(report.contains("time in a frame") && report.contains("has tables that"), "{report}");
}

#[test]
fn empty_frames_a_tile_edited_twice_and_new_weights_are_ordinary() {
    let edits = [[1, 1, 0, 0], [1, 1, 0, 1], [3, 1, 0, 0], [4, 1, 0, 5], [6, 1, 0, 1], [8, 0, 0, 0]];
    let sandbox = with_arrays(&edits, &[0, 1, 3, 5, 6].map(|frame| [frame, 0, 0, 2, 0]));
    let cases = sandbox.cases("verify replan --input in --variant reference,astar,jps,tuned --threads 1");
    assert_eq!(fields(&cases, &["status"]), ["ok"; 4]);
    sandbox.stdout("dump replan --input in --out d", 0);
    assert_eq!(sandbox.array::<f64>("d/cost.npy").1, [2.0, 2.0, f64::INFINITY, 6.0, 2.0]);

    with_arrays(&[], &[]).stdout("run replan --input in --threads 1 --time 1ms", 0);
    sandbox.stdout("verify replan --map a.map --size 0 --set edits=0", 0);
}

#[test]
fn bad_arrays_are_refused_with_their_file_and_row() {
    let refuses = |edits: &[[i32; 4]], queries: &[[i32; 5]], message: &str| {
        with_arrays(edits, queries).refuses("verify replan --input in", message);
    };
    refuses(&[[0, 0, 0, 1], [0, 3, 0, 1]], &[], "edits.npy: row 1: the tile (3, 0) is off the map");
    refuses(&[[2, 0, 0, 1], [1, 0, 0, 1]], &[], "edits.npy: row 1: frame 1 is out of order");
    refuses(&[[0, 0, 0, 256]], &[], "edits.npy: row 0: the weight 256");
    refuses(&[[i32::MAX, 0, 0, 1]], &[], "edits.npy: row 0: frame 2147483647 is not from 0 to");
    refuses(&[], &[[-1, 0, 0, 0, 0]], "queries.npy: row 0: frame -1 is not from 0 to");
    refuses(&[], &[[1, 0, 0, 0, 0], [0, 0, 0, 0, 0]], "queries.npy: row 1: frame 0 is out of order");
    refuses(&[], &[[0, 0, 0, 0, 1]], "queries.npy: row 0: the goal (0, 1) is off the map");
}

#[test]
fn a_scenario_alone_selects_replan_and_a_map_selects_path() {
    let sandbox = with_scenario();
    let selected = |files: &str| {
        fields(&sandbox.cases(&format!("verify {files} --variant tuned --threads 1")), &["workload"])
    };
    assert_eq!(selected("--scen g/w.scen"), ["replan"]);
    assert_eq!(selected("--map a.map --scen a.scen"), ["path"]);
    assert_eq!(selected("--map a.map"), ["path"]);
    sandbox.refuses("verify --scen a.scen", "needs the --map that it was made for");
    sandbox.refuses("verify replan --scen g/w.scen --map a.map", "takes no --map");
    sandbox.refuses("verify replan --scen g/w.scen --set side=9", "has no effect with --scen");
    assert_eq!(selected("replan --map . --size 2 --set frames=2"), ["replan"]);
}

#[test]
fn a_scenario_is_read_as_people_save_it_and_its_lengths_are_checked() {
    let sandbox = with_scenario();
    sandbox.write("g/w.scen", format!("\u{feff}{}", SCENARIO.replace('\n', " \r\n").trim_end()));
    sandbox.write("g/w.patch", PATCHES.replace('\n', "\r\n\r\n"));
    sandbox.stdout("dump replan --scen g/w.scen --out d", 0);
    assert_eq!(sandbox.array::<f64>("d/cost.npy").1, [8_f64.sqrt(), f64::INFINITY, 2.0, 6.0]);
    assert_eq!(sandbox.array::<i32>("d/edits.npy").1, [1, 1, 0, 0, 1, 1, 1, 0, 1, 1, 2, 0, 2, 1, 2, 1]);

    sandbox.write("g/w.scen", SCENARIO.replace("9 6\n", "9 5\n"));
    let stderr = sandbox.stderr("verify replan --scen g/w.scen", 2);
    assert!(
        stderr.contains("w.scen:12: the published length is 5, but the shortest path costs 6"),
        "{stderr}"
    );
}

#[test]
fn bad_scenarios_are_refused_with_their_file_and_line() {
    let sandbox = with_scenario();
    for (sound, faulty, message) in [
        ("w.patch", "gone.patch", "w.scen:5: the patch file g/gone.patch: cannot be read"),
        ("P 0 0 1 0", "P 0 0 1 1", "w.scen:8: patch 0 is 1x3, and at (1, 1) reaches past the edge"),
        ("P 0 0 1 0", "P 0 0 -1 0", "w.scen:8: patch 0 is 1x3, and at (-1, 0) reaches past the edge"),
        ("P 0 1 1 2", "P 0 2 1 2", "w.scen:11: there is no patch 2"),
        ("2 0 9 6", "3 0 9 6", "w.scen:12: the goal (3, 0) is off the map"),
        ("2 0 9 6", "2 0 9", "w.scen:12: \"Q 0 0 0 2 0 9\" is neither"),
        ("octile", "any", "w.scen:4: none of the costs is called `octile`"),
        ("width 3", "width 99999999", "w.scen:3: a map may have at most"),
    ] {
        sandbox.write("g/w.scen", SCENARIO.replace(sound, faulty));
        sandbox.refuses("verify replan --scen g/w.scen", message);
    }
    sandbox.write("g/w.scen", SCENARIO);
    for (lines, message) in [
        (0, "w.patch:1: the file ends before the line `type`"),
        (3, "w.patch:3: in patch 0, the file ends in the header"),
        (8, "w.patch:8: in patch 0, the file ends after 2 of the 3 rows"),
        (9, "w.patch:9: the file ends after 1 of the 2 patches"),
    ] {
        sandbox.write("g/w.patch", PATCHES.split_inclusive('\n').take(lines).collect::<String>());
        sandbox.refuses("verify replan --scen g/w.scen", message);
    }
}

#[cfg(feature = "peers")]
#[test]
fn the_peer_runs_only_under_a_slack_that_admits_it() {
    let sandbox = Sandbox::new();
    let peer = |slack: &str| {
        let input = format!("--size 10 --set side=48 --set frames=10 --set slack={slack}");
        let cases = sandbox.cases(&format!(
            "run replan {input} --variant tuned,peer-hierarchical-pathfinding --threads 1 --time 1ms"
        ));
        of_variant(&cases, "peer-hierarchical-pathfinding").clone()
    };
    assert_eq!(peer("0")["status"], "skipped");
    assert!(peer("0.001")["reason"].as_str().unwrap().contains("needs --set slack="));
    let admitted = peer("9");
    assert_eq!(admitted["status"], "ok");
    assert!(admitted["metrics"]["mean_excess"].as_f64().unwrap() > 0.0);
}
