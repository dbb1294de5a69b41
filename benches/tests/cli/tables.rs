//! `flock` on a text table. The forms of text are tested beside the reader.

use crate::{Sandbox, fields, real_maps};

/// The sightings of `recordings::write_sightings`.
const TABLE: &str = "id,frame,x,y\n7,30,2,0\n5,10,2,0\n3,30,0,0\n3,10,0,0\n9,20,2,0\n5,30,70,0\n";

#[test]
fn a_table_is_the_same_input_as_its_arrays_in_any_encoding() {
    let sandbox = Sandbox::new();
    crate::recordings::write_sightings(&sandbox);
    let identity = |input: &str| {
        let cases = sandbox.cases(&format!("verify flock --input {input} --variant tuned --threads 1"));
        fields(&cases, &["input/digest", "checksum", "size", "items"])
    };
    sandbox.write("plain.csv", TABLE);
    sandbox.write("marked.CSV", format!("\u{feff}{TABLE}"));
    sandbox
        .write("wide", Vec::from_iter(format!("\u{feff}{TABLE}").encode_utf16().flat_map(u16::to_le_bytes)));
    sandbox.write("bare.txt", TABLE.split_once('\n').unwrap().1);
    for input in ["plain.csv", "marked.CSV", "wide", "bare.txt --columns id,t,x,y"] {
        assert_eq!(identity(input), identity("seen"), "{input}");
    }
}

#[test]
fn columns_reach_suites_and_other_builds_and_are_refused_where_they_mean_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("data/bare.txt", TABLE.split_once('\n').unwrap().1);
    for columns in ["'id,frame,x,y'", "['id', 'frame', 'x', 'y']"] {
        let run = format!("[[run]]\nworkload = 'flock'\ninput = 'bare.txt'\ncolumns = {columns}\n");
        sandbox.write("data/suite.toml", run);
        let cases = sandbox.cases("run data/suite.toml --variant tuned --threads 1 --time 1ms");
        assert_eq!(fields(&cases, &["input/name", "size"]), ["bare.txt --columns id,frame,x,y 3"]);
    }
    let exe = env!("CARGO_BIN_EXE_swarmbench");
    let input = "flock --input data/bare.txt --columns id,frame,x,y --variant tuned --threads 1";
    let compared = sandbox.json(&format!("compare --exe {exe} {input} --time 1ms --format json"));
    assert!(compared["cases"][0]["old_ns"].is_number(), "{compared}");

    sandbox.refuses("run flock --input data/bare.txt", "bare.txt:1: there is no header");
    sandbox.refuses("run flock --input data/bare.txt --columns x", "there is no column y");
    sandbox.write("idle.toml", "columns = 'x,y'\n[[run]]\nworkload = 'flock'\n");
    sandbox.refuses("run idle.toml", "idle.toml:1: columns needs a table to read");
    sandbox.refuses("run flock --columns x,y", "--columns is for a table");
    sandbox.refuses("run decay --columns x,y", "no workload selected takes --columns");
}

#[test]
fn a_fault_has_its_file_line_and_cause() {
    let sandbox = Sandbox::new();
    for (right, wrong, cause) in [
        ("70,0", "NaN,0", "t.csv:7: x is \"NaN\""),
        (",y", ",v", "t.csv:1: there is no column y"),
        ("9,20,2,0", "9,20,2", "t.csv:6: this row has 3 values, but the header has 4"),
        ("5,30", "7,30", "t.csv:7: id 7 is twice in frame 30: it is on line 2 too"),
        ("70,0", "1e8,0.3\n6,30,0.3,0", "t.csv: rounding to float32 would move a position"),
    ] {
        sandbox.write("t.csv", TABLE.replace(right, &wrong.replace("1e8", "100000001.3")));
        sandbox.refuses("run flock --input t.csv --set radius=1", cause);
    }
    sandbox.refuses("run flock --input none.csv", "none.csv: cannot be read");
}

#[test]
fn map_coordinates_are_moved_to_the_origin() {
    let sandbox = Sandbox::new();
    sandbox.write("utm.csv", "x;y\n500000;5000000\n500000;5000002,2\n");
    sandbox.stdout("dump flock --input utm.csv --out d", 0);
    assert_eq!(sandbox.array::<f32>("d/position.npy"), (vec![2, 2], vec![0.0, -1.0, 0.0, 1.2]));
    assert_eq!(sandbox.array::<i32>("d/count.npy").1, [0, 0]);
}

#[test]
#[cfg(unix)]
fn a_table_may_come_through_a_pipe() {
    let sandbox = Sandbox::new();
    sandbox.write("t.csv", TABLE);
    assert!(
        sandbox
            .shell(r#"cat t.csv | "$0" dump flock --input /dev/stdin --out d"#)
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(sandbox.array::<i32>("d/count.npy").1, [1, 1, 0, 1, 0, 1]);
}

#[test]
fn a_large_table_is_sized_from_its_start() {
    let sandbox = Sandbox::new();
    let padding = "-".repeat(4000);
    for is_by_frame in [true, false] {
        let row = |row: usize| {
            let (frame, id) = if is_by_frame { (row / 100, row % 100) } else { (row % 40, row / 40) };
            format!("{frame},{id},{id},0,{padding}\n")
        };
        sandbox.write("t.csv", "frame,id,x,y,note\n".to_owned() + &(0..4000).map(row).collect::<String>());
        let size = sandbox.cases("run flock --input t.csv --dry-run")[0]["size"].as_u64().unwrap();
        assert!((98..=102).contains(&size), "{size}");
    }
}

#[test]
fn a_real_recording_of_pedestrians_is_read_whole() {
    let Some(file) = real_maps::data("pedestrians/traj_UNI_CORR_500_01.txt") else { return };
    let sandbox = Sandbox::new();
    sandbox.write("walk.txt", std::fs::read(file).unwrap());
    sandbox.stdout("dump flock --input walk.txt --out d", 0);
    assert_eq!(sandbox.array::<f32>("d/position.npy").0, [25_536, 3]);
    let frames = sandbox.array::<i32>("d/frame.npy").1;
    assert_eq!((frames[0], frames.chunk_by(|a, b| a == b).count()), (98, 1889));
    assert_eq!(sandbox.array::<i32>("d/id.npy").1.into_iter().max(), Some(148));
    sandbox.all_agree("flock --input walk.txt --set dimensions=2 --set k=3");
}
