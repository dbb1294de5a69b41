//! The kernels over plain arrays: generated input, a user's `.npy` files, and bandwidth figures.

use crate::{Sandbox, npy};

const KERNELS: &str = "decay spread lookahead scan nearest ability schedule";

fn floats(shape: &str, values: &[f64]) -> Vec<u8> {
    npy("<f8", false, shape, values.iter().flat_map(|value| value.to_le_bytes()))
}

fn integers(fortran_order: bool, shape: &str, values: &[i64]) -> Vec<u8> {
    npy("<i8", fortran_order, shape, values.iter().flat_map(|value| value.to_le_bytes()))
}

impl Sandbox {
    fn verifies_in_full(&self, selection: &str) {
        for case in self.cases(&format!("verify {selection} --threads 1,3")) {
            assert!(case["status"] == "ok" && case["verified"] == "full", "{selection}: {case}");
        }
    }
}

#[test]
fn every_variant_agrees_at_awkward_sizes() {
    let sandbox = Sandbox::new();
    sandbox.verifies_in_full(&format!("{KERNELS} --size 0,1,2,65,1009,4225"));
    sandbox.verifies_in_full("lookahead --size 2500 --set layout=clustered,lanes --set radius=0,1.5,1e6");
    sandbox.verifies_in_full("nearest --size 9000 --set layout=crowded --set clear=0,16,1e6");
    sandbox.verifies_in_full("decay scan --size 20k --set active=0,0.3 --set radius=0,20");
}

#[test]
fn a_dump_read_back_is_the_same_input_with_the_same_answer() {
    let sandbox = Sandbox::new();
    for kernel in KERNELS.split(' ') {
        sandbox.stdout(&format!("dump {kernel} --size 3000 --seed 5 --out {kernel}"), 0);
        let [made, read] = ["--size 3000 --seed 5".to_owned(), format!("--input {kernel}")].map(|source| {
            sandbox.cases(&format!("verify {kernel} --variant tuned --threads 1 {source}")).remove(0)
        });
        assert_eq!((&read["checksum"], &read["items"]), (&made["checksum"], &3000.into()));
        assert_eq!(read["input"]["digest"], made["input"]["digest"]);
    }
}

#[test]
fn arrays_as_numpy_saves_them_by_default_give_the_defined_answers() {
    let sandbox = Sandbox::new();
    sandbox.write("in/field.npy", integers(true, "2, 3", &[10_000, 0, 1, 101, 2, 65_535]));
    sandbox.write("in/pollution.npy", integers(false, "3, 1", &[0, 50_000, 0]));
    sandbox.write("in/position.npy", floats("2, 2", &[0.0, 0.0, 2.0, 0.1]));
    sandbox.write("in/heading.npy", integers(true, "2, 2", &[1, 1, 0, 0]));
    sandbox.write("in/polluted.npy", npy("|u1", false, "1, 4", [1, 0, 0, 0]));
    sandbox.write("in/charted.npy", npy("|b1", false, "1, 4", [1, 1, 1, 0]));
    sandbox.write("in/water.npy", floats("1, 4", &[0.0, 0.0, 1.0, 0.0]));
    sandbox.write("in/targets.npy", floats("3, 2", &[0.0, 0.0, 16.0, 0.0, -90.0, 0.0]));
    sandbox.write("in/seekers.npy", floats("3, 2", &[1.0; 6]));
    // The last unit has a sword and a rifle, and runs in shooting.
    for (name, values) in [
        ("distance", [-1, 1, 8]),
        ("facing", [1; 3]),
        ("prefers_range", [0; 3]),
        ("elite", [0; 3]),
        ("equipment", [1, 1, 0b101]),
        ("cooling", [0; 3]),
        ("ammunition", [9; 3]),
        ("mana", [0; 3]),
        ("stamina", [99; 3]),
        ("priority", [5, 9, 7]),
        ("cost", [1; 3]),
        ("parent", [-1, 0, -1]),
    ] {
        sandbox.write(&format!("in/{name}.npy"), integers(false, "3,", &values));
    }
    for kernel in KERNELS.split(' ') {
        sandbox.stdout(&format!("dump {kernel} --input in --out {kernel}"), 0);
    }
    assert_eq!(sandbox.array::<u16>("decay/result.npy"), (vec![2, 3], vec![9_900, 0, 1, 0, 99, 64_880]));
    assert_eq!(sandbox.array::<u32>("spread/result.npy"), (vec![3, 1], vec![980, 47_980, 980]));
    assert_eq!(sandbox.array::<i32>("lookahead/blocker.npy"), (vec![2], vec![1, -1]));
    assert_eq!(sandbox.array::<bool>("scan/frontier.npy"), (vec![1, 4], vec![false, true, false, false]));
    assert_eq!(sandbox.array::<i32>("nearest/taken.npy"), (vec![3], vec![0, 2, -1]));
    assert_eq!(sandbox.array::<i8>("ability/main.npy").1, [-1, 0, 0]);
    assert_eq!(sandbox.array::<u8>("ability/secondary.npy").1, [0, 0, 0b100]);
    assert_eq!(sandbox.array::<i32>("schedule/order.npy").1, [2, 0, 1]);
}

#[test]
fn map_coordinates_are_moved_to_the_origin_or_refused() {
    let sandbox = Sandbox::new();
    let note = |kernel: &str| {
        sandbox.stdout(&format!("dump {kernel} --input in --out {kernel}"), 0);
        sandbox.cases(&format!("verify {kernel} --input in"))[0]["notes"][1].to_string()
    };
    // In float32 the second vehicle would stand 1.5 from the probe of the first, and not 1.6.
    sandbox.write("in/position.npy", floats("2, 2", &[500_000.0, 5_000_000.0, 500_001.1, 5_000_001.6]));
    sandbox.write("in/heading.npy", floats("2, 2", &[1.0, 0.0, 1.0, 0.0]));
    assert!(note("lookahead").contains("(500001, 5000001) was subtracted from every position"));
    assert_eq!(sandbox.array::<i32>("lookahead/blocker.npy").1, [-1, -1]);

    // Each array has its own middle, and float64 could not tell the points apart.
    let far = 1 << 60;
    sandbox.write("in/targets.npy", integers(false, "3, 2", &[far, 0, far + 20, 0, far + 40, 0]));
    sandbox.write("in/seekers.npy", integers(false, "1, 2", &[far + 50, 0]));
    assert!(note("nearest").contains(&format!("({}, 0) was subtracted", far + 25)));
    assert_eq!(sandbox.array::<f32>("nearest/seekers.npy").1, [25.0, 0.0]);
    assert_eq!(sandbox.array::<i32>("nearest/taken.npy").1, [2]);

    sandbox.write("in/position.npy", floats("2, 2", &[0.3, 0.0, 1e8 + 1.3, 0.0]));
    sandbox.refuses("run lookahead --input in", "position.npy: rounding to float32 would move a position by");
}

#[test]
fn the_peers_too_are_exact_on_degenerate_points() {
    let spreads: [fn(f64) -> [f64; 2]; 4] = [
        |_| [-3.0, 7.0],
        |index| [index * 1.5, 0.0],
        |index| [index % 2.0 * 1e9 + index % 7.0, -(index % 11.0)],
        |index| [index % 20.0 * 0.5, (index / 20.0).floor() * -0.5],
    ];
    let sandbox = Sandbox::new();
    for spread in spreads {
        // Rounded already, or the clusters that lie 1e9 apart would be refused.
        let rounded = |index: i32| spread(index.into()).map(|value| f64::from(value as f32));
        let points: Vec<f64> = (0..400).flat_map(rounded).collect();
        for name in ["position", "seekers"] {
            sandbox.write(&format!("in/{name}.npy"), floats("400, 2", &points));
        }
        sandbox.write("in/targets.npy", floats("300, 2", &points[200..]));
        sandbox.write("in/heading.npy", floats("400, 2", &[1.0, 0.0].repeat(400)));
        sandbox.verifies_in_full("lookahead --input in --set ahead=0,0.75 --set radius=0,1.5,3e9");
        sandbox.verifies_in_full("nearest --input in --set clear=0,1.5");
    }
}

#[test]
fn a_bad_array_is_named_with_what_it_holds_and_what_was_expected() {
    let sandbox = Sandbox::new();
    let refuses = |kernel: &str, file: &str, bytes: Vec<u8>, cause: &str| {
        sandbox.write(&format!("in/{file}"), bytes);
        for command in ["run", "dump --out out"] {
            sandbox.refuses(&format!("{command} {kernel} --input in"), &format!("{file}: {cause}"));
        }
    };
    let pair = |last| integers(false, "2, 1", &[0, last]);
    refuses("decay", "field.npy", pair(65_536), "row 1 holds 65536 as '<i8', but uint16 is expected");
    refuses("decay", "field.npy", floats("1, 1", &[0.5]), "row 0 holds 0.5 as '<f8', but uint16 is expected");
    refuses("decay", "field.npy", integers(false, "2,", &[0, 0]), "its shape is [2], but [n, n] is expected");
    refuses("decay", "field.npy", integers(false, "9, 9", &[0]), "it is cut off");
    refuses("spread", "pollution.npy", pair(-1), "row 1 holds -1 as '<i8', but uint32 is expected");
    refuses("spread", "pollution.npy", b"1,2\n3,4\n".to_vec(), "cannot be read as a .npy array");
    refuses("spread", "pollution.npy", npy("<c8", false, "1, 1", [0; 8]), "it holds '<c8', but uint32 is");

    sandbox.write("in/position.npy", floats("2, 2", &[0.0; 4]));
    sandbox.refuses("run lookahead --input in", "heading.npy: cannot be read");
    refuses(
        "lookahead",
        "heading.npy",
        floats("1, 2", &[0.0; 2]),
        "its shape is [1, 2], but [2, 2] is expected, as in",
    );
    refuses(
        "lookahead",
        "heading.npy",
        floats("2, 3", &[0.0; 6]),
        "its shape is [2, 3], but [n, 2] is expected",
    );
    refuses("lookahead", "heading.npy", floats("2, 2", &[0.0, 0.0, f64::NAN, 0.0]), "row 1 holds NaN");

    sandbox.write("in/targets.npy", floats("1, 2", &[0.0; 2]));
    refuses("nearest", "seekers.npy", floats("1, 2", &[0.0, 1e39]), "the positions lie further apart");
    for workload in KERNELS.split(' ').chain(["path"]) {
        sandbox.refuses(
            &format!("run {workload} --input in/targets.npy"),
            "targets.npy: it is a file, but a folder",
        );
    }

    sandbox.write("in/polluted.npy", pair(1));
    sandbox.write("in/charted.npy", pair(1));
    refuses("scan", "water.npy", pair(2), "row 1 holds 2 as '<i8', but bool is expected");
    refuses(
        "scan",
        "water.npy",
        integers(false, "1, 2", &[0, 0]),
        "its shape is [1, 2], but [2, 1] is expected",
    );
}

#[test]
fn memory_estimates_hold_at_any_thread_count_and_shape() {
    let sandbox = Sandbox::new();
    // Two thirds of the points lie on a ring, and the others in a pile.
    let point = |index: i32| {
        let (sine, cosine) = f64::from(index).sin_cos();
        if index % 3 == 0 { [0.0; 2] } else { [(1e4 * cosine).round(), (1e4 * sine).round()] }
    };
    for name in ["position", "heading", "targets", "seekers"] {
        let rows = if name == "seekers" { 1000 } else { 8200 };
        let points: Vec<f64> = (0..rows).flat_map(point).collect();
        sandbox.write(&format!("in/{name}.npy"), floats(&format!("{rows}, 2"), &points));
    }
    for name in ["field", "pollution", "polluted", "charted", "water"] {
        sandbox.write(&format!("in/{name}.npy"), npy("|b1", false, "20000, 1", [1; 20_000]));
    }
    for selection in [
        "decay spread scan --size 65537",
        "decay spread scan --input in",
        "lookahead nearest --variant tuned --size 8200",
        "lookahead --variant tuned --size 4100 --set radius=1e6",
        "schedule --variant tuned --size 513",
        "lookahead nearest --variant tuned --input in",
        "ability --size 513",
    ] {
        let line = format!("run {selection} --threads 1,12 --time 1ms");
        let estimates = sandbox.cases(&format!("{line} --dry-run"));
        for case in sandbox.cases(&line) {
            let estimate =
                estimates.iter().find(|estimate| estimate["workload"] == case["workload"]).unwrap();
            let heap_bytes = case["heap_bytes"].as_u64().unwrap();
            let memory_bytes = estimate["memory_bytes"].as_u64().unwrap();
            assert!(heap_bytes <= memory_bytes, "{selection}: {heap_bytes} > {memory_bytes} in {case}");
        }
    }
}

#[test]
fn a_memory_bound_case_reports_its_rate_and_its_share_of_the_limit() {
    let sandbox = Sandbox::new();
    let cases = sandbox.cases("run decay spread --size 100k --threads 1,2 --time 10ms");
    assert_eq!(cases.len(), 2 * (3 + 3), "a plain pass is no case");
    for case in cases {
        let metric = |name: &str| case["metrics"][name].as_f64();
        let bytes = if case["workload"] == "decay" { 4e5 } else { 8e5 };
        assert!(
            (metric("gb_per_s").unwrap() * case["median_ns"].as_f64().unwrap() / bytes - 1.0).abs() < 1e-6
        );
        assert!(metric("bandwidth_share").is_some_and(|share| share > 0.0 && share <= 1.0), "{case}");
        assert_eq!(metric("copy_share").is_some(), case["workload"] == "spread");
    }
    let table = sandbox.stdout("run decay --size 100k --time 10ms", 0);
    assert!(table.contains("GB/s") && table.contains("of limit"), "{table}");
}

#[test]
fn calibrate_gives_each_level_at_one_thread_and_at_all_cores() {
    let found = Sandbox::new().json("calibrate --json");
    let rates = found["bandwidth"].as_array().unwrap();
    for threads in [&1.into(), &found["machine"]["cores"]] {
        for level in ["cache", "memory"] {
            let rate =
                rates.iter().find(|rate| rate["threads"] == *threads && rate["level"] == level).unwrap();
            assert!(rate["in_place_gb_per_s"].as_f64().unwrap() > 0.0);
        }
    }
    assert!(found["noise"]["tail"].as_f64().unwrap() >= 1.0);
}
