//! `report`, `merge`, `compare` and the contestant protocol.

use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::{Value, json};

use crate::Sandbox;

const SMALL: &str = "path --set side=20 --size 10 --variant tuned --threads 1 --time 20ms";

/// A sandbox with `old.json`, and with `new.json` in which everything took ten times as long.
fn desk_with_runs() -> Sandbox {
    let sandbox = Sandbox::new();
    let mut run = sandbox.json(&format!("run {SMALL} --json"));
    for (name, ns) in [("old.json", 1e3), ("new.json", 1e4)] {
        run["cases"][0]["median_ns"] = json!(ns);
        run["cases"][0]["samples_ns"] = json!(vec![ns; 5]);
        run["cases"][0]["yardstick"] = Value::Null;
        sandbox.write(name, run.to_string());
    }
    sandbox
}

#[test]
fn run_files_are_reported_merged_and_gated() {
    let sandbox = desk_with_runs();
    sandbox.stdout("merge old.json new.json old.json --out all.json", 0);
    sandbox.stdout("report all.json --out table.CSV", 0);
    assert_eq!(sandbox.read("table.CSV").lines().count(), 3);
    assert!(sandbox.stdout("report old.json new.json", 0).starts_with("<!DOCTYPE html>"));
    assert_eq!(sandbox.json("report new.json --format gbench")["benchmarks"][0]["real_time"], 1e4);
    assert_eq!(sandbox.json("report new.json --format gbench-rounds")["benchmarks"][4]["real_time"], 1e4);

    assert!(sandbox.stdout("compare old.json new.json", 0).contains("+900.0%"));
    assert!(
        sandbox
            .stdout("compare old.json new.json --fail-above 5% --format md", 1)
            .starts_with("**1 slower. The gate fails")
    );
    assert_eq!(
        sandbox.json("compare new.json old.json --fail-above 5% --format json")["cases"][0]["verdict"],
        "faster"
    );
}

#[test]
fn the_exit_status_tells_a_failed_gate_from_one_that_cannot_judge() {
    let sandbox = desk_with_runs();
    for (field, value, status, words) in [
        ("/cases/0/checksum", json!("0"), 1, "1 with a changed answer. 1 of 1 cases got a verdict."),
        ("/cases/0/status", json!("skipped"), 1, "1 now skipped. 0 of 1 cases got a verdict."),
        ("/machines/0/simd", json!("other"), 2, "vector code. 0 of 1 cases got a verdict."),
        ("/cases/0/samples_ns", json!([1e3]), 0, "1 inconclusive. 0 of 1 cases got a verdict."),
    ] {
        let mut run: Value = serde_json::from_str(&sandbox.read("old.json")).unwrap();
        *run.pointer_mut(field).unwrap() = value;
        sandbox.write("edited.json", run.to_string());
        for options in ["", " --fail-above 5% --fail-on changed"] {
            let table = sandbox.stdout(&format!("compare old.json edited.json{options}"), status);
            assert!(table.trim_end().ends_with(words), "{table}");
        }
    }
}

#[test]
fn bad_run_files_and_options_are_refused() {
    let sandbox = desk_with_runs();
    let whole = sandbox.read("old.json");
    sandbox.write("cut.json", &whole[..whole.len() / 2]);
    sandbox.write("later.json", whole.replace("\"format\":1", "\"format\":7"));
    sandbox.write("other.json", whole.replace("\"seed\":1", "\"seed\":2"));
    for (line, message) in [
        ("report cut.json", "cut.json:1: the file is cut off"),
        ("merge old.json later.json --out all.json", "later.json: the file has format 7"),
        ("compare old.json a.map", "a.map:1: not a swarmbench run file"),
        ("compare old.json other.json", "there is nothing to compare"),
        ("compare old.json", "OLD.json NEW.json"),
        ("compare old.json new.json --fail-above 5", "such as 5%"),
        ("compare old.json new.json --size 5", "need --exe"),
        ("report old.json --out old.json", "it is an input"),
        ("compare --exe none path", "none: not a swarmbench build"),
    ] {
        sandbox.refuses(line, message);
    }
    assert!(!sandbox.path("all.json").exists());
}

/// Pinned for good: released drivers send these very lines.
#[test]
fn version_1_of_the_protocol_is_answered() {
    let sandbox = Sandbox::new();
    let requests = "set protocol 9\r\nset later x\r\nhello\r\n\nset variant tuned\nset threads 1\ntime\nteleport\n\
        set workload path\nset param.later 1\nload\n\
        set workload path\nset default.later 1\nset file.map a.map\nset file.scen a.scen\nload\n\
        set variant tuned\nset threads 2\nset out my arrays\nanswer\n\
        set variant jps\nset threads 1\nset budget_ns 1000\nset stride 2\nset first 1\ntime\n";
    let output = cargo_bin_cmd!("swarmbench")
        .arg("contestant")
        .current_dir(&sandbox.0)
        .write_stdin(requests)
        .output()
        .unwrap();
    let replies = String::from_utf8(output.stdout).unwrap();
    let closings: Vec<_> =
        replies.lines().filter_map(|line| line.split(' ').next()).filter(|&word| word != "set").collect();
    assert_eq!(closings, ["ok", "failed", "declined", "declined", "ok", "ok", "ok"], "{replies}");

    let case = &sandbox.cases("verify path --map a.map --scen a.scen")[0];
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let facts = [
        ("protocol", "1".to_owned()),
        ("digest", text(&case["input"]["digest"])),
        ("checksum", text(&case["checksum"])),
    ];
    assert!(
        facts.iter().all(|(name, value)| replies.contains(&format!("set {name} {value}\n"))),
        "{replies}"
    );
    assert!(replies.contains("set pass_ns ") && sandbox.path("my arrays/cost.npy").exists());
}

/// Older builds, played by shell scripts around this one.
#[cfg(unix)]
mod older_builds {
    use super::*;

    fn sandbox_with_old(script: &str) -> Sandbox {
        let sandbox = Sandbox::new();
        sandbox.write("script", format!("#!/bin/sh\nnew='{}'\n{script}\n", env!("CARGO_BIN_EXE_swarmbench")));
        // Copied by another process: a file that this one has had open for writing may be "busy".
        std::process::Command::new("install")
            .args(["script", "old"])
            .current_dir(&sandbox.0)
            .status()
            .unwrap();
        sandbox
    }

    /// This build, with each line of its replies rewritten by the branches of a `case`.
    fn rewritten(branches: &str) -> Sandbox {
        sandbox_with_old(&format!(
            r#""$new" "$@" | while read -r line; do case "$line" in {branches} *) echo "$line";; esac; done"#
        ))
    }

    fn compare(sandbox: &Sandbox, status: i32) -> Value {
        serde_json::from_str(
            &sandbox.stdout(&format!("compare --exe old {SMALL} --fail-above 500% --format json"), status),
        )
        .unwrap()
    }

    #[test]
    fn the_same_build_passes() {
        let found = compare(&sandbox_with_old(r#"exec "$new" "$@""#), 0);
        assert_eq!(
            (&found["cases"][0]["answer_changed"], &found["notes"][1]),
            (&json!(false), &Value::Null),
            "{found:#}"
        );
    }

    #[test]
    fn both_builds_get_a_scenarios_preset() {
        let sandbox = sandbox_with_old(r#"exec "$new" "$@""#);
        sandbox.write("p.toml", "explore = \"random\"\n");
        let line = "compare --exe old ants --preset p.toml --size 20 --variant tuned --threads 1 --time 1ms --format json";
        let case = &sandbox.json(line)["cases"][0];
        assert_eq!([&case["params"]["explore"], &case["answer_changed"]], [&json!("random"), &json!(false)]);
    }

    #[test]
    fn a_frame_goes_only_to_a_build_that_lists_it() {
        let line = format!("compare --exe old {SMALL} --cache frame");
        assert!(sandbox_with_old(r#"exec "$new" "$@""#).stdout(&line, 0).contains("cache frame"));
        rewritten("*caches*) ;;").refuses(&line, "--cache warm or --cache cold would run it");
    }

    #[test]
    fn a_suite_gives_both_builds_the_cases_of_run() {
        let sandbox = sandbox_with_old(r#"exec "$new" "$@""#);
        sandbox.write(
            "s.toml",
            "time = '1ms'\nthreads = 1\nvariant = 'tuned'\n\
             [[run]]\nworkload = 'path'\nmap = 'a.map'\nsize = 2\nthreads = [1, 2]\n\
             [[run]]\nworkload = 'scan'\nsize = 64\nset = { radius = [1, 2] }\nacross = 'radius'\n\
             contestant = { stranger = 'false' }",
        );
        let compared = |more: &str| {
            let found = sandbox.json(&format!("compare --exe old s.toml{more} --format json"));
            crate::fields(
                found["cases"].as_array().unwrap(),
                &["workload", "size", "threads", "params/radius"],
            )
        };
        assert_eq!(compared(""), ["path 2 1 null", "path 2 2 null", "scan 64 1 1", "scan 64 1 2"]);
        assert_eq!(compared(" path --threads 3"), ["path 2 3 null"]);
        sandbox.refuses("compare --exe old s.toml --out s.toml", "it is an input");
    }

    #[test]
    fn a_faster_one_with_another_answer_fails_the_gate() {
        let found =
            compare(&rewritten("*pass_ns*) echo set pass_ns 0.001;; *checksum*) echo set checksum 0;;"), 1);
        assert_eq!(
            [&found["cases"][0]["verdict"], &found["cases"][0]["answer_changed"]],
            [&json!("slower"), &json!(true)]
        );
    }

    #[test]
    fn a_variant_that_only_it_serves_fails_the_gate() {
        let select =
            "path --set layout=screeps --set side=50 --size 2 --variant jps,tuned --threads 1 --time 1ms";
        let line = format!("compare --exe old {select}");
        sandbox_with_old(r#"exec "$new" "$@""#).stdout(&line, 0);
        let table = rewritten("declined*) echo set pass_ns 5; echo ok;;").stdout(&line, 1);
        assert!(table.contains("1 now skipped"), "{table}");
    }

    #[test]
    fn variants_that_only_it_has_are_listed() {
        let sandbox = rewritten(r#"*variants.path*) echo "$line,retired";;"#);
        let table = sandbox.stdout(
            "compare --exe old path --map a.map --size 2 --threads 1 --time 1ms --fail-on missing",
            1,
        );
        assert!(table.contains("Only in old: path retired"), "{table}");
    }

    #[test]
    fn one_that_misbehaves_is_stopped_and_named() {
        let line = format!("compare --exe old {SMALL}");
        rewritten("*digest*) echo set digest 0;;").refuses(&line, "the other side had a different input");
        rewritten("*pass_ns*) echo set pass_ns NaN;;").refuses(&line, "it gave no pass_ns above zero");
        rewritten("*pass_ns*) echo debug output;;")
            .refuses(&line, "it answered `time` with \"debug output\"");
        rewritten("*protocol*) echo set protocol 2;;").refuses(&line, "it chose version 2");
        sandbox_with_old("echo out of cheese >&2")
            .refuses(&line, "ended without answering `hello`; its error output ends: \"out of cheese\"");
    }

    #[test]
    fn one_that_hangs_is_given_up_on() {
        sandbox_with_old("exec sleep 600")
            .refuses(&format!("compare --exe old {SMALL}"), "did not answer `hello` within 10 s");
    }
}
