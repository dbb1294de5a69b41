//! Suites, folders of maps and `--dry-run`.

use serde_json::Value;

use crate::{Desk, MAP, SCEN, fields};

const SUITE: &str = r#"
time = "1ms"
threads = 1
variant = "tuned"

[[run]]
workload = "path"
map = "../a.map"
scen = "../a.scen"
threads = [1, 2]

[[run]]
workload = ["scan", "decay"]
size = ["1k", 70]
set = { radius = [1, 3] }
"#;

const KEYS: [&str; 5] = ["workload", "variant", "size", "threads", "params/radius"];

fn planned(desk: &Desk, line: &str) -> Vec<String> {
    fields(&desk.cases(&format!("run {line} --dry-run")), &KEYS)
}

#[test]
fn a_suite_runs_the_cases_that_its_dry_run_lists_with_paths_from_its_own_folder() {
    let desk = Desk::new();
    desk.write("suites/s.toml", SUITE);
    let expected = [
        "path tuned 3 1 null",
        "path tuned 3 2 null",
        "scan tuned 1000 1 1",
        "scan tuned 70 1 1",
        "scan tuned 1000 1 3",
        "scan tuned 70 1 3",
        "decay tuned 1000 1 null",
        "decay tuned 70 1 null",
    ];
    assert_eq!(planned(&desk, "suites/s.toml --out run.json"), expected);
    assert!(!desk.path("run.json").exists());
    let cases = desk.cases("run suites/s.toml");
    assert_eq!(fields(&cases, &KEYS), expected);
    assert!(cases.iter().all(|case| case["median_ns"].is_number()));
    assert_eq!(
        planned(&desk, "suites/s.toml scan --size 9 --set radius=5 --threads 3"),
        ["scan tuned 9 3 5"]
    );
    desk.refuses("run suites/s.toml --out suites/s.toml", "it is an input");
}

#[test]
fn a_suite_as_people_save_it_gives_the_same_cases() {
    let desk = Desk::new();
    desk.write("suites/s.toml", SUITE);
    let loose = SUITE.replace('\n', " \r\n\r\n").replace("workload", "\tWorkload").replace("scan", "Scan");
    desk.write("suites/w.TOML", format!("\u{feff}format = 1\r\n{loose}"));
    assert_eq!(planned(&desk, "suites/w.TOML"), planned(&desk, "suites/s.toml"));
}

#[test]
fn a_fault_in_a_suite_is_named_with_its_line_before_anything_runs() {
    let desk = Desk::new();
    for (old, new, message) in [
        ("size =", "sizes =", "s.toml:14: there is no key \"sizes\"; did you mean `size`?"),
        ("\"decay\"", "\"decoy\"", "s.toml:13: there is no workload"),
        ("radius", "radios", "s.toml:15: there is no parameter"),
        ("[1, 3]", "[1, -3]", "s.toml:15: radius must be"),
        ("\"1ms\"", "5", "s.toml:2: "),
        ("[1, 2]", "[]", "s.toml:10: threads is an empty list"),
        ("\"tuned\"", "\"tuned", "s.toml:4: "),
        ("time", "format = 2\ntime", "s.toml:2: this swarmbench reads suites of format 1"),
        ("../a.map", "none.map", "none.map: cannot be read"),
        ("workload = \"path\"", "", "s.toml:6: this run needs a workload"),
    ] {
        desk.write("suites/s.toml", SUITE.replace(old, new));
        desk.refuses("run suites/s.toml", message);
    }
    desk.refuses("run none.toml", "none.toml: cannot be read");
    desk.refuses("run quik", "did you mean `quick`?");
}

#[test]
fn each_built_in_suite_holds_every_workload_and_is_weighed_without_being_built() {
    let desk = Desk::new();
    let workloads = fields(desk.json("list --json").as_array().unwrap(), &["name"]);
    let seconds = ["quick", "ci", "huge"].map(|suite| {
        let plan = desk.json(&format!("run {suite} --dry-run --json"));
        let cases = plan["cases"].as_array().unwrap();
        assert!(workloads.iter().all(|name| fields(cases, &["workload"]).contains(name)), "{suite}");
        assert!(cases.iter().all(|case| case["memory_bytes"].as_u64() > Some(0)), "{suite}");
        plan["seconds"].as_f64().unwrap()
    });
    assert!(0.0 < seconds[0] && seconds[0] < seconds[1] && seconds[1] < seconds[2], "{seconds:?}");
    assert!(desk.stdout("run decay --size 1e15 --dry-run", 0).contains("does not fit"));
}

#[test]
fn a_folder_of_maps_is_one_run_with_a_geometric_mean() {
    let desk = Desk::new();
    for (name, text) in
        [("b.map", MAP), ("b.map.scen", SCEN), ("A.MAP", MAP), ("a.scen", SCEN), ("._b.map", "?")]
    {
        desk.write(&format!("maps/{name}"), text);
    }
    let table =
        desk.stdout("run path --map maps --variant reference,jps --threads 1 --time 2ms --out run.json", 0);
    assert!(table.contains("geometric mean over 2 maps"), "{table}");
    let mut run: Value = serde_json::from_str(&desk.read("run.json")).unwrap();
    let cases = run["cases"].as_array_mut().unwrap();
    assert_eq!(fields(cases, &["group", "size"]), ["0 3", "0 3", "1 3", "1 3"]);

    // Speed-ups of 2 and 50, whose arithmetic mean would be 26.
    for (case, ns) in cases.iter_mut().zip([100, 50, 500, 10]) {
        (case["samples_ns"], case["median_ns"]) = (vec![ns; 5].into(), ns.into());
    }
    desk.write("run.json", run.to_string());
    for format in ["md", "html"] {
        let report = desk.stdout(&format!("report run.json --format {format}"), 0);
        assert!(report.contains("geometric mean over 2 maps") && report.contains("10.0×"), "{report}");
    }
    desk.write("empty/readme.txt", "");
    desk.refuses("run path --map empty", "empty: it holds no .map file");
}
