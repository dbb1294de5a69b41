//! Suites, folders of maps and `--dry-run`.

use serde_json::Value;

use crate::{MAP, SCEN, Sandbox, fields};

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

fn planned(sandbox: &Sandbox, line: &str) -> Vec<String> {
    fields(&sandbox.cases(&format!("run {line} --dry-run")), &KEYS)
}

#[test]
fn a_suite_runs_the_cases_that_its_dry_run_lists_with_paths_from_its_own_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("suites/s.toml", SUITE);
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
    assert_eq!(planned(&sandbox, "suites/s.toml --out run.json"), expected);
    assert!(!sandbox.path("run.json").exists());
    let cases = sandbox.cases("run suites/s.toml");
    assert_eq!(fields(&cases, &KEYS), expected);
    assert!(cases.iter().all(|case| case["median_ns"].is_number()));
    assert_eq!(
        planned(&sandbox, "suites/s.toml scan --size 9 --set radius=5 --threads 3"),
        ["scan tuned 9 3 5"]
    );
    sandbox.refuses("run suites/s.toml --out suites/s.toml", "it is an input");
}

#[test]
fn a_suite_as_people_save_it_gives_the_same_cases() {
    let sandbox = Sandbox::new();
    sandbox.write("suites/s.toml", SUITE);
    let loose = SUITE.replace('\n', " \r\n\r\n").replace("workload", "\tWorkload").replace("scan", "Scan");
    sandbox.write("suites/w.TOML", format!("\u{feff}format = 1\r\n{loose}"));
    assert_eq!(planned(&sandbox, "suites/w.TOML"), planned(&sandbox, "suites/s.toml"));
}

#[test]
fn a_fault_in_a_suite_is_named_with_its_line_before_anything_runs() {
    let sandbox = Sandbox::new();
    for (old, new, message) in [
        ("size =", "sizes =", "s.toml:14: there is no key \"sizes\"; did you mean `size`?"),
        ("\"decay\"", "\"decoy\"", "s.toml:13: there is no workload"),
        ("radius", "radios", "s.toml:15: there is no parameter"),
        ("[1, 3]", "[1, -3]", "s.toml:15: radius must be"),
        ("\"1ms\"", "5", "s.toml:2: "),
        ("\"1k\"", "\"1,000\"", "write 1000"),
        ("70]", "250.000]", "write 250000"),
        ("[1, 2]", "[]", "s.toml:10: threads is an empty list"),
        ("\"tuned\"", "\"tuned", "s.toml:4: "),
        ("time", "format = 2\ntime", "s.toml:2: this swarmbench reads suites of format 1"),
        ("threads = 1", "budget = '0s'", "s.toml:3: budget cannot be"),
        ("map = \"../a.map\"\nscen = \"../a.scen\"", "walls = 1", "s.toml:8: walls needs a level to read"),
        ("map = \"../a.map\"\nscen = \"../a.scen\"", "layer = 'x'", "s.toml:8: layer needs a level to read"),
        ("../a.map", "none.map", "none.map: cannot be read"),
        ("workload = \"path\"", "", "s.toml:6: this run needs a workload"),
    ] {
        sandbox.write("suites/s.toml", SUITE.replace(old, new));
        sandbox.refuses("run suites/s.toml", message);
    }
    sandbox.refuses("run none.toml", "none.toml: cannot be read");
    sandbox.refuses("run quik", "did you mean `quick`?");
}

#[test]
fn walls_for_all_runs_need_one_that_reads_a_level() {
    let sandbox = Sandbox::new();
    let generated = "[[run]]\nworkload = 'path'\nvariant = 'tuned'\nthreads = 1\n";
    sandbox.write("s.toml", generated);
    sandbox.refuses("run s.toml --walls S", "walls needs a level to read");
    sandbox.write("s.toml", format!("walls = 'S'\n{generated}"));
    sandbox.refuses("run s.toml", "s.toml:1: walls needs a level to read");
    sandbox.write("s.toml", format!("walls = 'S'\n{generated}{generated}map = 'a.map'"));
    assert_eq!(fields(&sandbox.cases("run s.toml --dry-run"), &["input"]), ["generated", "a.map --walls S"]);
}

#[test]
fn a_budget_and_a_label_reach_the_run_file_and_resuming_applies_a_new_budget() {
    let sandbox = Sandbox::new();
    sandbox
        .write("s.toml", "budget = '1min'\n[[run]]\nworkload = 'scan'\nsize = 64\nthreads = 1\ntime = '1ms'");
    let table = sandbox.stdout("run s.toml --out run.json --label <b>Tuesday", 0);
    let verdict = table.lines().last().unwrap();
    assert!(verdict.starts_with("scan: ") && verdict.contains(" fits"), "{table}");
    let before: Value = serde_json::from_str(&sandbox.read("run.json")).unwrap();
    assert_eq!(before["machines"][0]["label"], "<b>Tuesday");

    sandbox.stdout("run s.toml --out run.json --resume --budget 1ns", 0);
    assert!(sandbox.stdout("report run.json --format table", 0).contains("does not fit"));
    let after = &sandbox.saved("run.json")[0];
    assert_eq!((&after["budget_ns"], &after["samples_ns"]), (&1.into(), &before["cases"][0]["samples_ns"]));

    let machine = &sandbox.json("run s.toml --json")["machines"][0];
    assert!(machine["label"] == machine["commit"] || machine["commit"] == "unknown", "{machine}");
}

#[test]
fn each_built_in_suite_holds_every_workload_and_is_weighed_without_being_built() {
    let sandbox = Sandbox::new();
    let workloads = fields(sandbox.json("list --json").as_array().unwrap(), &["name"]);
    let seconds = ["quick", "ci", "huge"].map(|suite| {
        let plan = sandbox.json(&format!("run {suite} --dry-run --json"));
        let cases = plan["cases"].as_array().unwrap();
        assert!(workloads.iter().all(|name| fields(cases, &["workload"]).contains(name)), "{suite}");
        assert!(cases.iter().all(|case| case["memory_bytes"].as_u64() > Some(0)), "{suite}");
        plan["seconds"].as_f64().unwrap()
    });
    assert!(0.0 < seconds[0] && seconds[0] < seconds[1] && seconds[1] < seconds[2], "{seconds:?}");
    assert!(sandbox.stdout("run decay --size 1e15 --dry-run", 0).contains("does not fit"));
}

#[test]
fn a_folder_of_maps_is_one_run_with_a_geometric_mean() {
    let sandbox = Sandbox::new();
    for (name, text) in
        [("b.map", MAP), ("b.map.scen", SCEN), ("A.MAP", MAP), ("a.scen", SCEN), ("._b.map", "?")]
    {
        sandbox.write(&format!("maps/{name}"), text);
    }
    let table = sandbox
        .stdout("run path --map maps --variant reference,jps --threads 1 --time 2ms --out run.json", 0);
    assert!(table.contains("geometric mean over 2 maps"), "{table}");
    let mut run: Value = serde_json::from_str(&sandbox.read("run.json")).unwrap();
    let cases = run["cases"].as_array_mut().unwrap();
    assert_eq!(fields(cases, &["group", "size"]), ["0 3", "0 3", "1 3", "1 3"]);

    // Speed-ups of 2 and 50, whose arithmetic mean would be 26.
    for (case, ns) in cases.iter_mut().zip([100, 50, 500, 10]) {
        (case["samples_ns"], case["median_ns"]) = (vec![ns; 5].into(), ns.into());
    }
    sandbox.write("run.json", run.to_string());
    for format in ["md", "html"] {
        let report = sandbox.stdout(&format!("report run.json --format {format}"), 0);
        assert!(report.contains("geometric mean over 2 maps") && report.contains("10.0×"), "{report}");
    }
    sandbox.write("empty/readme.txt", "");
    sandbox.refuses("run path --map empty", "empty: it holds no .map file");
}

#[test]
fn inputs_of_one_name_are_told_apart_by_their_folders_in_any_order() {
    let sandbox = Sandbox::new();
    for day in ["day1", "day2"] {
        sandbox.write(&format!("{day}/level/a.map"), MAP);
    }
    let run = |map: &str| format!("[[run]]\nworkload = 'path'\nmap = '{map}'\n");
    for [first, second] in [["day1", "day2"], ["day2", "day1"]] {
        sandbox.write("s.toml", run(&format!("{first}/level")) + &run(&format!("{second}/level")));
        let cases = sandbox.cases("verify s.toml --variant tuned --threads 1");
        let expected = [first, second].map(|day| format!("{day}/level {day}/level/a.map"));
        assert_eq!(fields(&cases, &["folder", "input/name"]), expected);
    }
}
