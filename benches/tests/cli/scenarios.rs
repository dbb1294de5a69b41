//! `hunters`, `arena` and `creeps` from the command line.

use super::{Sandbox, fields};

const SCENARIOS: [&str; 3] = ["hunters", "arena", "creeps"];

#[test]
fn each_is_simulated_alike_by_both_variants_and_drawn() {
    let sandbox = Sandbox::new();
    for name in SCENARIOS {
        let line = format!("simulate {name} --size 61 --ticks 200 --json");
        let outputs = format!("--png {name}.png --gif {name}.gif --trace {name}.json --pixels 64 --frames 2");
        let story = sandbox.json(&format!("{line} --threads 3 {outputs}"));
        assert_eq!(sandbox.json(&format!("{line} --variant reference --threads 1")), story);
        assert_ne!(sandbox.json(&format!("{line} --seed 2"))["checksum"], story["checksum"]);
        let bytes = |ending| std::fs::read(sandbox.path(&format!("{name}.{ending}"))).unwrap();
        assert!(bytes("png").starts_with(b"\x89PNG") && bytes("gif").starts_with(b"GIF89a"));
        assert!(sandbox.read(&format!("{name}.json")).contains("\"phase\""));
    }
}

#[test]
fn each_is_timed_with_its_phases() {
    let cases = Sandbox::new()
        .cases("run hunters arena creeps --size 40 --variant reference,tuned --threads 1 --time 0s");
    let expected = SCENARIOS.map(|name| [format!("{name} reference ok"), format!("{name} tuned ok")]);
    assert_eq!(fields(&cases, &["workload", "variant", "status"]), expected.concat());
    assert!(cases.iter().all(|case| case["phases"][0]["ns"].is_number()));
}

#[test]
fn hunters_report_their_counts_with_bars() {
    let line = "simulate hunters --size 50 --ticks 3000";
    assert_eq!(Sandbox::new().stderr(&format!("{line} --json"), 0), "");
    let output = Sandbox::new().output(&format!("{line} --messages"));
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
        Sandbox::new().cases(&format!("{line} --set movement=move-to,directions,cached --across movement"));
    let nodes = Vec::from_iter(cases.iter().map(|case| case["metrics"]["nodes_expanded"].as_f64().unwrap()));
    assert!(matches!(nodes[..], [move_to, _, cached] if cached < move_to), "{nodes:?}");
    assert_eq!(fields(&cases, &["group"]), ["0"; 3]);
}

#[test]
fn creeps_refuse_a_map_without_rooms() {
    Sandbox::new().refuses("simulate creeps --map a.map", "a.map:1: creeps needs Screeps terrain");
}

#[test]
fn stealing_that_swaps_no_target_is_said_to_change_nothing() {
    let verdict = |set: &str, across: &str| {
        let line = format!(
            "run hunters --size 20 --variant tuned --threads 1 --time 1ms --set {set} --across {across}"
        );
        Sandbox::new().stdout(&line, 0)
    };
    let idle = verdict("assignment=closest,steal", "assignment");
    assert!(idle.contains("assignment changed nothing") && !idle.contains("traded"), "{idle}");
    let busy = verdict("attack-group-size=1,3", "attack-group-size");
    assert!(busy.contains("traded") && !busy.contains("changed nothing"), "{busy}");
}
