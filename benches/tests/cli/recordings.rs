//! Recordings as arrays: with a leading axis of frames, or with a row for each sighting.

use serde_json::Value;

use crate::{Sandbox, fields, npy};

/// Writes the folder `frames`, in which vehicle 0 looks at vehicle 1, then at 2, then at nobody.
pub(crate) fn write_three_frames(sandbox: &Sandbox) {
    let floats =
        |values: Vec<f64>| npy("<f8", false, "3, 3, 2", values.into_iter().flat_map(f64::to_le_bytes));
    let frames =
        [[0.0, 0.0, 2.0, 0.0, 50.0, 0.0], [0.0, 0.0, 70.0, 0.0, 2.0, 0.0], [0.0, 0.0, 9.0, 0.0, 20.0, 0.0]];
    sandbox.write("frames/position.npy", floats(frames.concat()));
    sandbox.write("frames/heading.npy", floats([1.0, 0.0].repeat(9)));
}

#[test]
fn vehicles_meet_only_those_of_their_own_frame_and_indices_count_within_it() {
    let sandbox = Sandbox::new();
    write_three_frames(&sandbox);
    sandbox.stdout("dump lookahead --input frames --out d", 0);
    assert_eq!(sandbox.array::<i32>("d/blocker.npy"), (vec![3, 3], vec![1, -1, -1, 2, -1, -1, -1, -1, -1]));
    let [given, dumped] =
        ["frames", "d"].map(|folder| sandbox.cases(&format!("verify lookahead --input {folder}")));
    let keys = ["variant", "threads", "verified", "checksum", "input/digest", "items"];
    assert_eq!(fields(&given, &keys), fields(&dumped, &keys));
    assert!(given.iter().all(|case| case["verified"] == "full" && case["items"] == 3));
}

#[test]
fn every_frame_has_a_time_in_run_and_in_both_builds() {
    let sandbox = Sandbox::new();
    write_three_frames(&sandbox);
    for case in sandbox.cases("run lookahead --input frames --threads 1,3 --time 2ms") {
        let times: Vec<f64> =
            case["frames"]["ns"].as_array().unwrap().iter().filter_map(Value::as_f64).collect();
        let worst = case["frames"]["worst"].as_u64().unwrap() as usize;
        assert!(times.len() == 3 && times.iter().all(|&ns| 0.0 < ns && ns <= times[worst]), "{case}");
        assert_eq!(case["latency"]["of"], "frame");
    }
    let exe = env!("CARGO_BIN_EXE_swarmbench");
    let line = format!(
        "compare --exe {exe} lookahead --input frames --variant tuned --threads 1 --time 1ms --format json"
    );
    let compared = sandbox.json(&line);
    assert!(
        compared["cases"][0]["answer_changed"] == false && compared["cases"][0]["old_ns"].is_number(),
        "{compared}"
    );
}

#[test]
fn arrays_that_are_no_recording_are_refused() {
    let sandbox = Sandbox::new();
    write_three_frames(&sandbox);
    sandbox.write("frames/heading.npy", npy("<f4", false, "3, 2", [0; 24]));
    sandbox.refuses("verify lookahead --input frames", "heading.npy: its shape is [3, 2]");
    for (shape, cause) in [("0, 3, 2", "it has 0 frames"), ("2000000, 0, 2", "it has 2000000 frames")] {
        sandbox.write("frames/position.npy", npy("<f4", false, shape, []));
        sandbox.write("frames/heading.npy", npy("<f4", false, shape, []));
        sandbox.refuses("verify lookahead --input frames", cause);
    }
}

fn integers(values: &[i64]) -> Vec<u8> {
    npy("<i8", false, &format!("{},", values.len()), values.iter().flat_map(|value| value.to_le_bytes()))
}

/// Writes the folder `seen`, with frames of two, one and three agents in no order, in Fortran's order of values.
pub(crate) fn write_sightings(sandbox: &Sandbox) {
    let columns =
        |x: [f64; 6]| npy("<f8", true, "6, 2", x.into_iter().chain([0.0; 6]).flat_map(f64::to_le_bytes));
    sandbox.write("seen/position.npy", columns([2.0, 2.0, 0.0, 0.0, 2.0, 70.0]));
    sandbox.write("seen/heading.npy", columns([1.0, -1.0, 1.0, 1.0, 1.0, 1.0]));
    sandbox.write("seen/frame.npy", integers(&[30, 10, 30, 10, 20, 30]));
    sandbox.write("seen/id.npy", integers(&[7, 5, 3, 3, 9, 5]));
}

#[test]
fn sightings_are_put_in_order_of_frame_then_id() {
    let sandbox = Sandbox::new();
    write_sightings(&sandbox);
    let column = |name: &str| sandbox.array::<i32>(&format!("d/{name}.npy")).1;
    for (workload, answer, expected) in
        [("lookahead", "blocker", [1, 0, -1, 2, -1, -1]), ("flock", "count", [1, 1, 0, 1, 0, 1])]
    {
        sandbox.stdout(&format!("dump {workload} --input seen --out d"), 0);
        assert_eq!(column("frame"), [10, 10, 20, 30, 30, 30]);
        assert_eq!(column("id"), [3, 5, 9, 3, 5, 7]);
        assert_eq!(column(answer), expected);
        let [given, dumped] = ["seen", "d"].map(|input| {
            let cases = sandbox.all_agree(&format!("{workload} --input {input}"));
            fields(&cases, &["checksum", "input/digest", "size", "items"])
        });
        assert!(given == dumped && given[0].ends_with(" 3 2"), "{given:?} {dumped:?}");
    }

    // Without ids, a frame's rows keep their order. Times that int32 cannot hold are dumped by their place.
    std::fs::remove_file(sandbox.path("seen/id.npy")).unwrap();
    sandbox.write("seen/frame.npy", integers(&[3, 1, 3, 1, 2, 3].map(|time| (1 << 60) + time)));
    sandbox.stdout("dump lookahead --input seen --out d", 0);
    assert_eq!(column("frame"), [0, 0, 1, 2, 2, 2]);
    assert_eq!(column("blocker"), [1, 0, -1, -1, 0, -1]);
    assert!(!sandbox.path("d/id.npy").exists());
}

#[test]
fn the_worst_frame_has_the_recordings_own_number() {
    let sandbox = Sandbox::new();
    write_sightings(&sandbox);
    let times = [0.12_f32, 0.04, 0.12, 0.04, 0.08, 0.12];
    sandbox.write("seen/frame.npy", npy("<f4", false, "6,", times.into_iter().flat_map(f32::to_le_bytes)));
    let table =
        sandbox.stdout("run flock --input seen --variant tuned --threads 1 --time 1ms --out run.json", 0);
    let frames = &sandbox.saved("run.json")[0]["frames"];
    assert_eq!(frames["numbers"].to_string(), "[0.04,0.08,0.12]");
    let worst = frames["numbers"][frames["worst"].as_u64().unwrap() as usize].to_string();
    assert!(table.split_whitespace().any(|word| word == worst), "{table}");
}

#[test]
fn agents_that_appear_vanish_and_jump_are_ordinary() {
    let sandbox = Sandbox::new();
    let mut table = "frame,id,x,y\n".to_owned();
    let random = &mut swarmbench_engine::Random::new(1, 0, 0);
    for frame in 0..30 {
        let share = random.unit();
        for id in 0..80 {
            let reach = if random.below(10) == 0 { 1e4 } else { 2.0 };
            let [x, y] = [id % 9, id / 9].map(|home| f64::from(home - 4) + (random.unit() * reach).round());
            if random.unit() < share {
                table += &format!("{frame},{id},{x},{y}\n");
            }
        }
    }
    sandbox.write("t.csv", table);
    for columns in ["frame,id,x,y", "frame,_,x,y"] {
        sandbox.all_agree(&format!("flock --input t.csv --columns {columns} --set k=0,2"));
    }
}

#[test]
fn bad_sightings_are_refused_and_none_are_no_frame() {
    let sandbox = Sandbox::new();
    let refuses = |name: &str, bytes: Vec<u8>, cause: &str| {
        write_sightings(&sandbox);
        sandbox.write(&format!("seen/{name}.npy"), bytes);
        for workload in ["flock", "lookahead"] {
            sandbox.refuses(&format!("verify {workload} --input seen"), &format!("{name}.npy: {cause}"));
        }
    };
    refuses("id", integers(&[7, 5, 3, 3, 9, 7]), "id 7 is twice in frame 30: in rows 0 and 5");
    refuses("id", integers(&[1, 2]), "its shape is [2], but [6] is expected");
    refuses("frame", npy("<f8", false, "6,", [f64::NAN.to_le_bytes(); 6].concat()), "row 0 holds NaN");
    for (name, shape) in [("position", "0, 2"), ("heading", "0, 2"), ("frame", "0,"), ("id", "0,")] {
        sandbox.write(&format!("seen/{name}.npy"), npy("<f4", false, shape, []));
    }
    sandbox.all_agree("flock lookahead --input seen");
}

#[test]
#[cfg(unix)]
fn a_contestant_gets_the_rows_in_order_and_a_wrong_one_is_named_by_its_frame() {
    let sandbox = Sandbox::new();
    write_sightings(&sandbox);
    sandbox.stdout("dump flock --input seen --out d", 0);
    let own =
        crate::contestants::script(&sandbox, "own", r#"cp d/count.npy d/offset.npy "$out"; echo ok"#, "");
    let line = format!("verify flock --input seen --variant tuned --threads 1 {own}");
    assert_eq!(fields(&sandbox.cases(&line), &["variant", "verified"]), ["tuned full", "own full"]);
    assert_eq!(sandbox.read("given"), "frame.npy\nid.npy\nparams.json\nposition.npy\n");
    sandbox.write("d/count.npy", integers(&[1, 1, 0, 1, 1, 1]));
    assert!(sandbox.stdout(&format!("{line} --json"), 1).contains("in frame 30, count[4] is 1, not 0"));
}
