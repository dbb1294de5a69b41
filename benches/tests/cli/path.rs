//! The `path` workload from end to end.

use crate::{Desk, MAP, SCEN, npy};

fn costs(desk: &Desk, select: &str) -> Vec<f64> {
    desk.stdout(&format!("dump path {select} --out out/deep"), 0);
    desk.array("out/deep/cost.npy").1
}

#[test]
fn the_table_ranks_every_variant() {
    let table = Desk::new().stdout("run path --set side=64 --size 400 --threads 1,2 --time 10ms", 0);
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
    assert_eq!(table.matches(" tuned ").count(), 2, "{table}");
}

#[test]
fn all_variants_agree_on_every_layout_at_awkward_sizes() {
    let sweep = "--set layout=rooms,maze,random,screeps --set side=1,65 --size 0,1,33 --threads 1,3 --seed 9";
    let cases = Desk::new().cases(&format!("verify path {sweep}"));
    assert_eq!(cases.last().unwrap()["group"], 23);
    for case in &cases {
        let declines = case["variant"] == "jps" && case["params"]["layout"] == "screeps";
        assert_eq!(case["status"], if declines { "skipped" } else { "ok" }, "{case}");
        assert!(declines || case["verified"] == "full", "{case}");
    }
}

#[test]
fn an_empty_batch_and_a_map_of_one_tile_are_ordinary() {
    let desk = Desk::new();
    desk.write("one.map", "type octile\nheight 1\nwidth 1\nmap\n.");
    desk.write("empty.scen", "version 1\n");
    let table = desk.stdout("run path --map one.map --scen empty.scen --time 1ms", 0);
    assert!(!table.contains("NaN") && !table.contains("inf"), "{table}");
    assert_eq!(costs(&desk, "--map one.map --size 2"), [0.0, 0.0]);
}

#[test]
fn a_cost_that_differs_from_the_published_length_is_wrong() {
    let desk = Desk::new();
    desk.write("b.scen", SCEN.replace("2\t2\t4", "2\t2\t3.41421"));
    let table = desk.stdout("verify path --map a.map --scen b.scen", 1);
    assert!(
        table.contains("(b.scen:2) from [0, 0] to [2, 2] costs 4, but the published length is 3.41421"),
        "{table}"
    );
}

#[test]
fn a_length_for_a_blocked_end_is_reported_as_not_checkable() {
    let desk = Desk::new();
    desk.write("b.scen", format!("{SCEN}0\tm\t5\t3\t1\t1\t0\t0\t1.41421\n"));
    assert!(
        desk.stdout("verify path --map a.map --scen b.scen", 0)
            .contains("1 of 4 published lengths are not checkable")
    );
}

#[test]
fn files_saved_on_windows_give_the_same_costs() {
    let desk = Desk::new();
    let utf16 = |text: &str| -> Vec<u8> {
        format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    desk.write("w.map", utf16(MAP));
    desk.write("w.scen", format!("\u{feff}{SCEN}"));
    assert_eq!(costs(&desk, "--map w.map --scen w.scen"), [4.0, 0.0, f64::INFINITY]);
}

#[test]
fn queries_read_back_as_dumped_and_as_numpy_saves_them() {
    let desk = Desk::new();
    let dumped = costs(&desk, "--size 50 --set side=40 --variant astar");
    assert_eq!(
        desk.read("out/deep/params.json"),
        "{\n  \"edits\": 0,\n  \"layout\": \"rooms\",\n  \"side\": 40,\n  \"slack\": 0\n}\n"
    );
    assert_eq!(costs(&desk, "--input out/deep --set side=40"), dumped);

    // By columns: (0, 0) to (2, 2), and (2, 0) to the pillar.
    desk.write(
        "in/queries.npy",
        npy(">i8", true, "2, 4", [0, 2, 0, 0, 2, 1, 2, 1].into_iter().flat_map(i64::to_be_bytes)),
    );
    assert_eq!(costs(&desk, "--map a.map --input in"), [4.0, f64::INFINITY]);
}
