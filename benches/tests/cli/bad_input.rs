//! Exit status 2, with the file, the line and the cause.

use crate::{MAP, SCEN, Sandbox, npy};

#[test]
fn a_bad_map_or_scen_is_named_with_its_line() {
    let sandbox = Sandbox::new();
    let maps = [
        (MAP.replace("...@@\n", ""), "b.map:6: "),
        (MAP.replace(".T.@@", ".T.@"), "b.map:6: "),
        (MAP.replace('T', "?"), "b.map:6: "),
        (MAP.replace("height 3", "height 4000000000"), "b.map:"),
        (r#"{"rooms": [{"room": "E1S1", "terrain": "000"}]}"#.to_owned(), "b.map:1: "),
    ];
    for (text, place) in maps {
        sandbox.write("b.map", text);
        sandbox.refuses("run path --map b.map", place);
    }
    let scens = [
        (SCEN.replace("5\t3", "6\t3"), "b.scen:2: made for another map"),
        (SCEN.replace("\t4\t0\t0", "\t5\t0\t0"), "b.scen:4: the goal (5, 0) is off the map"),
    ];
    for (text, message) in scens {
        sandbox.write("b.scen", text);
        sandbox.refuses("run path --map a.map --scen b.scen", message);
    }
    sandbox.refuses("run path --map none.map", "none.map: cannot be read");
    sandbox.refuses("run path --map a.map --scen none.scen", "none.scen: cannot be read");
}

#[test]
fn a_bad_array_is_named_with_what_it_holds() {
    let sandbox = Sandbox::new();
    let row = |values: [i64; 4]| npy("<i8", false, "1, 4", values.into_iter().flat_map(i64::to_le_bytes));
    let arrays = [
        (row([0, 0, 0, 3]), "row 0: the goal (0, 3) is off the map, which is 5x3"),
        (row([0, 0, 0, 1 << 32]), "row 0 holds 4294967296 as '<i8', but int32 is expected"),
        (npy("<f4", false, "1, 4", [0.5_f32; 4].into_iter().flat_map(f32::to_le_bytes)), "row 0 holds 0.5"),
        (npy("<i4", false, "4,", [0; 16]), "its shape is [4], but [n, 4] is expected"),
        (npy("<i4", false, "1000000000000, 4", [0; 16]), "it is cut off"),
        (npy("<U1", false, "1, 4", [0; 16]), "it holds '<U1', but int32 is expected"),
        (b"0,0,1,1\n".to_vec(), "cannot be read as a .npy array"),
        (npy("<i4", false, &"[".repeat(50), []), "cannot be read as a .npy array"),
        ([&b"\x93NUMPY\x01\x00\x00\x10"[..], &[b'['; 0x1000]].concat(), "cannot be read as a .npy array"),
    ];
    for (bytes, cause) in arrays {
        sandbox.write("in/queries.npy", bytes);
        sandbox.refuses("run path --map a.map --input in", &format!("queries.npy: {cause}"));
    }
}

#[test]
fn an_unwritable_out_is_found_before_the_run() {
    let sandbox = Sandbox::new();
    sandbox.refuses("run path --time 1h --out a.map/run.json", "a.map/run.json: cannot be written");
    sandbox.refuses("run path --time 1h --out .", "it is a folder");
    sandbox.refuses("run path --time 1h --map a.map --out ./a.map", "it is an input");
    sandbox.refuses("dump path --out a.map/arrays", "cannot be created");
    assert_eq!(sandbox.read("a.map"), MAP);
}

#[test]
fn a_refused_run_leaves_an_older_run_file_alone() {
    let sandbox = Sandbox::new();
    sandbox.stdout("verify path --map a.map --out run.json", 0);
    let older = sandbox.read("run.json");
    sandbox.refuses("run path --map a.map --scen a.map --out run.json", "a.map:1: ");
    assert_eq!(sandbox.read("run.json"), older);
}

#[test]
fn bad_usage_gets_the_cause_or_the_nearest_name() {
    let sandbox = Sandbox::new();
    for (line, message) in [
        ("run zebras", "there is no workload \"zebras\". The choices are "),
        ("run pth", "did you mean `path`?"),
        ("run path --variant tunde", "did you mean `tuned`?"),
        ("run path --baseline Refrence", "did you mean `reference`?"),
        ("run path --set sdie=3", "did you mean `side`?"),
        ("run path --set layout=mace", "did you mean `maze`?"),
        ("run path --set side=0", "side must be a whole number from 1 to 8192"),
        ("run path --set side", "NAME=VALUE"),
        ("run path --across side", "add --set side="),
        ("run path --map a.map --set side=9", "no effect with --map"),
        ("run path --scen a.scen", "needs the --map"),
        ("run path --map a.map --scen a.scen --size 4", "has size 3"),
        ("run path --threads 0", "from 1 to 1024"),
        ("run path --size 1.5", "a whole number"),
        ("run path --size 10,000", "write 10000"),
        ("run path --size 250.000", "write 250000"),
        ("run scan --set threshold=15,000", "write 15000"),
        ("run scan --set radius=1.000", "write 1000"),
        ("run path --time 1M", "write 1min or 1ms"),
        ("run path --time 5", "such as 1s"),
        ("run path --size 1e15", "path does not fit: it needs about"),
        ("dump path --size 1,2 --out d", "dump writes one case"),
        ("dump path --set layout=screeps --variant jps --out d", "jps is skipped"),
    ] {
        sandbox.refuses(line, message);
    }
}
