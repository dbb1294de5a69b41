//! `path` on a user's weighted terrain, with edits and with slack.

use std::f64::consts::SQRT_2;

use crate::{Desk, fields, npy};

fn queries(rows: &[[i32; 4]]) -> Vec<u8> {
    npy(
        "<i4",
        false,
        &format!("{}, 4", rows.len()),
        rows.as_flattened().iter().flat_map(|end| end.to_le_bytes()),
    )
}

#[test]
fn a_weight_multiplies_the_step_onto_its_tile_and_no_corner_is_cut() {
    let desk = Desk::new();
    desk.write("in/terrain.npy", npy("|u1", false, "2, 4", [1, 9, 3, 0, 1, 2, 1, 255]));
    desk.write(
        "in/queries.npy",
        queries(&[[0, 0, 2, 0], [0, 0, 1, 0], [1, 0, 0, 0], [2, 0, 3, 1], [0, 0, 3, 0]]),
    );
    for variant in ["reference", "astar", "tuned"] {
        desk.stdout(&format!("dump path --input in --variant {variant} --out out"), 0);
        assert_eq!(desk.array::<f64>("out/cost.npy").1, [4.0 + 2.0 * SQRT_2, 9.0, 1.0, 256.0, f64::INFINITY]);
        assert_eq!(desk.array::<i32>("out/path_offsets.npy").1[..2], [0, 4]);
        assert_eq!(desk.array::<i32>("out/path_points.npy").1[..8], [0, 0, 1, 1, 2, 1, 2, 0]);
    }
    assert_eq!(desk.array::<u8>("out/terrain.npy").1, desk.array::<u8>("in/terrain.npy").1);

    desk.write("in/terrain.npy", npy("<i4", false, "1, 1", 256_i32.to_le_bytes()));
    desk.refuses("run path --input in", "terrain.npy: row 0 holds 256");
}

#[test]
fn every_kind_of_map_reads_back_as_it_was_dumped() {
    for (layout, edits) in [("rooms", 0), ("screeps", 0), ("random", 30), ("screeps", 30)] {
        let desk = Desk::new();
        let generated = format!("--set layout={layout} --set side=70 --size 40 --set edits={edits}");
        desk.stdout(&format!("dump path {generated} --out out"), 0);
        let verdict = |select: &str| {
            fields(
                &desk.cases(&format!("verify path {select} --variant tuned --threads 1")),
                &["input/digest", "checksum"],
            )
        };
        assert_eq!(verdict(&format!("--input out --set edits={edits}")), verdict(&generated), "{layout}");
    }
}

#[test]
fn all_variants_follow_the_edits() {
    let cases = Desk::new().cases("verify path --set side=50 --set edits=0,1,400,1M --size 60 --threads 1,3");
    assert!(cases.iter().all(|case| case["status"] == "ok" && case["verified"] == "full"));
    let mut checksums = fields(&cases, &["checksum"]);
    checksums.dedup();
    assert!((3..=4).contains(&checksums.len()), "{checksums:?}");
}

#[test]
fn slack_buys_fewer_nodes_with_an_excess_that_is_reported_and_bounded() {
    let select = "--set layout=random --set side=100 --size 100 --threads 1 --variant astar,weighted-astar";
    let cases = Desk::new().cases(&format!("verify path {select} --set slack=0.2"));
    let [exact, weighted] = [0, 1].map(|index| &cases[index]["metrics"]);
    let excess = ["mean_excess", "max_excess"].map(|name| weighted[name].as_f64().unwrap());
    assert!(0.0 < excess[0] && excess[0] < excess[1] && excess[1] <= 0.2, "{excess:?}");
    assert!(
        exact["max_excess"] == 0 && weighted["nodes_expanded"].as_u64() < exact["nodes_expanded"].as_u64()
    );
}
