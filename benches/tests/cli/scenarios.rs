//! `hunters`, `arena` and `creeps` from the command line.

use super::{Desk, fields};

const SCENARIOS: [&str; 3] = ["hunters", "arena", "creeps"];

#[test]
fn each_is_simulated_alike_by_both_variants_and_drawn() {
    let desk = Desk::new();
    for name in SCENARIOS {
        let line = format!("simulate {name} --size 61 --ticks 200 --json");
        let outputs = format!("--png {name}.png --gif {name}.gif --trace {name}.json --pixels 64 --frames 2");
        let story = desk.json(&format!("{line} --threads 3 {outputs}"));
        assert_eq!(desk.json(&format!("{line} --variant reference --threads 1")), story);
        assert_ne!(desk.json(&format!("{line} --seed 2"))["checksum"], story["checksum"]);
        let bytes = |ending| std::fs::read(desk.path(&format!("{name}.{ending}"))).unwrap();
        assert!(bytes("png").starts_with(b"\x89PNG") && bytes("gif").starts_with(b"GIF89a"));
        assert!(desk.read(&format!("{name}.json")).contains("\"phase\""));
    }
}

#[test]
fn each_is_timed_with_its_phases() {
    let cases = Desk::new()
        .cases("run hunters arena creeps --size 40 --variant reference,tuned --threads 1 --time 0s");
    let expected = SCENARIOS.map(|name| [format!("{name} reference ok"), format!("{name} tuned ok")]);
    assert_eq!(fields(&cases, &["workload", "variant", "status"]), expected.concat());
    assert!(cases.iter().all(|case| case["phases"][0]["ns"].is_number()));
}

#[test]
fn hunters_report_their_counts_with_bars() {
    let output = Desk::new().output("simulate hunters --size 50 --ticks 3000");
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    for subject in ["homebases", "killers", "enemies", "places to visit"] {
        assert!(
            stdout.contains(&format!(" {subject}: ")) && stderr.contains(&format!(", {subject}: ")),
            "{stdout}"
        );
    }
    assert!(stdout.contains('▁') && stdout.contains('█'), "{stdout}");
}

#[test]
fn movements_are_ranked_with_the_nodes_that_they_expand() {
    let line = "run creeps --size 40 --variant tuned --threads 1 --time 0s";
    let cases =
        Desk::new().cases(&format!("{line} --set movement=move-to,directions,cached --across movement"));
    let nodes = Vec::from_iter(cases.iter().map(|case| case["metrics"]["nodes_expanded"].as_f64().unwrap()));
    assert!(matches!(nodes[..], [move_to, _, cached] if cached < move_to), "{nodes:?}");
    assert_eq!(fields(&cases, &["group"]), ["0"; 3]);
}

#[test]
fn creeps_refuse_a_map_without_rooms() {
    Desk::new().refuses("simulate creeps --map a.map", "a.map:1: creeps needs Screeps terrain");
}
