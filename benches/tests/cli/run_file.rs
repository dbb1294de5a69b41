//! What scripts read: `list --json` and the run file.

use serde_json::{Value, json};

use crate::Sandbox;

#[test]
fn list_gives_names_kinds_variants_and_defaults() {
    let list = Sandbox::new().json("list --json");
    let path = list.as_array().unwrap().iter().find(|workload| workload["name"] == "path").unwrap();
    assert_eq!(
        (&path["kind"], &path["params"]),
        (
            &json!("kernel"),
            &json!({"layout": "rooms", "side": 256, "edits": 0, "slack": 0,
            "patches": 0, "directions": 8, "unit-size": 1, "goals": 0})
        )
    );
    assert_eq!(path["variants"][0], "reference");
}

#[test]
fn the_run_file_has_the_promised_fields() {
    let sandbox = Sandbox::new();
    let printed = sandbox.json(
        "run path --set side=20 --size 1e1 --variant tuned --threads 2 --time 5ms --json --out run.json",
    );
    assert_eq!(printed, serde_json::from_str::<Value>(&sandbox.read("run.json")).unwrap());
    let machine = &printed["machines"][0];
    let case = &printed["cases"][0];
    for field in
        ["cpu", "simd", "os", "rustc", "profile", "opt_level", "target_features", "commit", "build_id"]
    {
        assert!(!machine[field].as_str().unwrap().is_empty(), "{field}");
    }
    let known = json!({"workload": "path", "workload_version": 1, "variant": "tuned", "size": 10, "threads": 2,
        "seed": 1, "params": {"layout": "rooms", "side": 20, "edits": 0, "slack": 0,
        "patches": 0, "directions": 8, "unit-size": 1, "goals": 0}, "machine": 0, "group": 0, "status": "ok",
        "verified": "full", "items": 10});
    known.as_object().unwrap().iter().for_each(|(field, value)| assert_eq!(&case[field], value, "{field}"));
    let figures = [
        &machine["cores"],
        &machine["memory_bytes"],
        &case["median_ns"],
        &case["samples_ns"][4],
        &case["setup_ns"],
        &case["heap_bytes"],
    ];
    assert!(figures.iter().all(|figure| figure.as_f64().unwrap() > 0.0));
    assert!(
        printed["format"] == 1
            && case["input"]["name"] == "generated"
            && case["metrics"]["nodes_expanded"].is_u64()
    );
}

#[test]
fn checksums_are_pinned_within_a_workload_version() {
    let cases = Sandbox::new().cases("verify path --set layout=rooms,maze,random,screeps --set side=70 --size 40 --variant tuned --threads 1");
    let found: Vec<_> = cases
        .iter()
        .map(|case| format!("{} {}", case["input"]["digest"], case["checksum"]).replace('"', ""))
        .collect();
    assert_eq!(
        found,
        [
            "95a74025712ba7dc 33964cf60deb51b0",
            "abd04c0cab693939 24f9fd7c859802fd",
            "30e27d7e296084ba 7f174be240cf0502",
            "afc745d011c21e57 0be857d07e95e460"
        ]
    );
}

#[test]
fn a_debug_build_warns() {
    let stderr = Sandbox::new().output("run path --map a.map --size 1 --time 0s").stderr;
    assert_eq!(String::from_utf8_lossy(&stderr).contains("times mean nothing"), cfg!(debug_assertions));
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_the_finished_cases() {
    use std::process::{Command, Stdio};

    let sandbox = Sandbox::new();
    let sizes: Vec<_> = (1..=500).map(|size| size.to_string()).collect();
    let mut command = Command::new(env!("CARGO_BIN_EXE_swarmbench"));
    command.args(
        "run path --map a.map --variant tuned --threads 1 --time 200ms --json --out run.json --size"
            .split(' '),
    );
    let child = command.arg(sizes.join(",")).current_dir(&sandbox.0).stdout(Stdio::piped()).spawn().unwrap();
    crate::wait_until(|| sandbox.path("run.json").exists());
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stdout[..]), (Some(130), sandbox.read("run.json").as_bytes()));
    let run = swarmbench_reports::Run::from_json(&sandbox.read("run.json")).unwrap();
    assert!((1..500).contains(&run.cases.len()) && run.cases.iter().all(|case| case.samples_ns.len() >= 5));
}

#[test]
fn completions_know_the_commands_and_their_options() {
    for shell in ["bash", "zsh", "fish", "PowerShell"] {
        let script = Sandbox::new().stdout(&format!("completions {shell}"), 0);
        assert!(["swarmbench", "capacity", "dry-run"].iter().all(|word| script.contains(word)), "{shell}");
    }
}
