//! `path` on a user's weighted terrain, with edits and with slack.

use std::f64::consts::SQRT_2;

use crate::{Sandbox, fields, npy};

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
    let sandbox = Sandbox::new();
    sandbox.write("in/terrain.npy", npy("|u1", false, "2, 4", [1, 9, 3, 0, 1, 2, 1, 255]));
    sandbox.write(
        "in/queries.npy",
        queries(&[[0, 0, 2, 0], [0, 0, 1, 0], [1, 0, 0, 0], [2, 0, 3, 1], [0, 0, 3, 0]]),
    );
    for variant in ["reference", "astar", "tuned"] {
        sandbox.stdout(&format!("dump path --input in --variant {variant} --out out"), 0);
        assert_eq!(
            sandbox.array::<f64>("out/cost.npy").1,
            [4.0 + 2.0 * SQRT_2, 9.0, 1.0, 256.0, f64::INFINITY]
        );
        assert_eq!(sandbox.array::<i32>("out/path_offsets.npy").1[..2], [0, 4]);
        assert_eq!(sandbox.array::<i32>("out/path_points.npy").1[..8], [0, 0, 1, 1, 2, 1, 2, 0]);
    }
    assert_eq!(sandbox.array::<u8>("out/terrain.npy").1, sandbox.array::<u8>("in/terrain.npy").1);

    sandbox.write("in/terrain.npy", npy("<i4", false, "1, 1", 256_i32.to_le_bytes()));
    sandbox.refuses("run path --input in", "terrain.npy: row 0 holds 256");
}

#[test]
fn every_kind_of_map_reads_back_as_it_was_dumped() {
    for (layout, edits) in [("rooms", 0), ("screeps", 0), ("random", 30), ("screeps", 30)] {
        let sandbox = Sandbox::new();
        let generated = format!("--set layout={layout} --set side=70 --size 40 --set edits={edits}");
        sandbox.stdout(&format!("dump path {generated} --out out"), 0);
        let verdict = |select: &str| {
            fields(
                &sandbox.cases(&format!("verify path {select} --variant tuned --threads 1")),
                &["input/digest", "checksum"],
            )
        };
        assert_eq!(verdict(&format!("--input out --set edits={edits}")), verdict(&generated), "{layout}");
    }
}

#[test]
fn all_variants_follow_the_edits() {
    let cases =
        Sandbox::new().cases("verify path --set side=50 --set edits=0,1,400,1M --size 60 --threads 1,3");
    assert!(cases.iter().all(|case| case["status"] == "ok" && case["verified"] == "full"));
    let mut checksums = fields(&cases, &["checksum"]);
    checksums.dedup();
    assert!((3..=4).contains(&checksums.len()), "{checksums:?}");
}

#[test]
fn slack_buys_fewer_nodes_with_an_excess_that_is_reported_and_bounded() {
    let select = "--set layout=random --set side=100 --size 100 --threads 1 --variant astar,weighted-astar";
    let cases = Sandbox::new().cases(&format!("verify path {select} --set slack=0.2"));
    let [exact, weighted] = [0, 1].map(|index| &cases[index]["metrics"]);
    let excess = ["mean_excess", "max_excess"].map(|name| weighted[name].as_f64().unwrap());
    assert!(0.0 < excess[0] && excess[0] < excess[1] && excess[1] <= 0.2, "{excess:?}");
    assert!(
        exact["max_excess"] == 0 && weighted["nodes_expanded"].as_u64() < exact["nodes_expanded"].as_u64()
    );
}

#[test]
fn a_mask_of_0_and_255_is_a_plain_grid_whose_costs_are_multiplied() {
    let sandbox = Sandbox::new();
    sandbox.write("in/terrain.npy", npy("|u1", false, "2, 3", [255, 255, 255, 255, 255, 0]));
    sandbox.write("in/queries.npy", queries(&[[0, 0, 1, 1], [0, 1, 2, 0]]));
    sandbox.stdout("dump path --input in --variant jps --out out", 0);
    assert_eq!(sandbox.array::<f64>("out/cost.npy").1, [255.0 * SQRT_2, 255.0 + 255.0 * SQRT_2]);
    let cases = sandbox.cases("verify path --input in --set edits=0,1,6 --threads 1");
    assert!(cases.iter().all(|case| case["status"] == "ok"), "{cases:?}");
}

#[test]
fn edits_that_add_weights_to_a_plain_grid_skip_jump_points() {
    let sandbox = Sandbox::new();
    sandbox.write("in/terrain.npy", npy("|u1", false, "2, 2", [1, 3, 1, 1]));
    sandbox
        .write("in/edits.npy", npy("<i4", false, "1, 3", [1, 0, 1].into_iter().flat_map(i32::to_le_bytes)));
    let cases =
        sandbox.cases("verify path --input in --set edits=1 --variant jps,flow-field,tuned --threads 1");
    assert_eq!(fields(&cases, &["status"]), ["skipped", "ok", "ok"]);
}
