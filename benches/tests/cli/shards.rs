//! `--shard`, and merging shards.

use serde_json::Value;

use crate::{MAP, Sandbox, fields};

#[test]
fn shards_split_a_suite_by_whole_groups_of_about_equal_cost() {
    let sandbox = Sandbox::new();
    let keys = ["group", "variant", "threads"];
    let mut whole = fields(&sandbox.cases("run ci --dry-run"), &keys);
    let shards = [1, 2, 3].map(|index| sandbox.json(&format!("run ci --dry-run --json --shard {index}/3")));
    let cases = shards.each_ref().map(|shard| shard["cases"].as_array().unwrap());
    let mut together: Vec<_> = cases.iter().flat_map(|cases| fields(cases, &keys)).collect();
    whole.sort();
    together.sort();
    assert_eq!(together, whole);

    let groups = cases.map(|cases| fields(cases, &["group"]));
    assert!((0..3).all(|one| groups[one].iter().all(|group| !groups[(one + 1) % 3].contains(group))));
    let seconds = shards.each_ref().map(|shard| shard["seconds"].as_f64().unwrap());
    assert!(seconds.iter().all(|one| seconds.iter().all(|other| *one < 1.25 * other)), "{seconds:?}");
    for place in ["0/3", "4/3", "1", "1/0"] {
        sandbox.refuses(&format!("run ci --shard {place}"), "counted from 1");
    }
}

#[test]
fn the_split_depends_on_neither_cores_nor_memory() {
    let sandbox = Sandbox::new();
    let groups = |mut cases: Vec<Value>| {
        cases.dedup_by_key(|case| case["group"].clone());
        fields(&cases, &["group"])
    };
    let line = "run huge --dry-run --json --shard 2/3";
    let usual = groups(sandbox.json(line)["cases"].as_array().unwrap().clone());
    assert_eq!(groups(sandbox.cases("run huge --dry-run --shard 2/3 --max-memory 1GB")), usual);
    let mut on_one_core = std::process::Command::new("taskset");
    on_one_core.args(["-c", "0", env!("CARGO_BIN_EXE_swarmbench")]).args(line.split(' '));
    if let Some(output) = on_one_core.output().ok().filter(|output| output.status.success()) {
        let plan: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(groups(plan["cases"].as_array().unwrap().clone()), usual);
    }
}

#[test]
fn merge_keeps_each_machine_and_names_missing_and_doubled_shards() {
    let sandbox = Sandbox::new();
    // The third shard has no group.
    for index in 1..=3 {
        sandbox.stdout(&format!("run scan --size 10,20 --variant tuned --threads 1 --time 1ms --shard {index}/3 --out {index}.json"), 0);
    }
    let mut second: Value = serde_json::from_str(&sandbox.read("2.json")).unwrap();
    second["machines"][0]["cpu"] = "Z80".into();
    sandbox.write("2.json", second.to_string());

    let remarks = sandbox.stderr("merge 1.json 2.json 3.json --complete --out all.json", 0);
    assert!(remarks.contains("unlike machines: 2/3 ran on Z80") && !remarks.contains("warning"), "{remarks}");
    let all: Value = serde_json::from_str(&sandbox.read("all.json")).unwrap();
    let is_z80 = |case: &Value| all["machines"][case["machine"].as_u64().unwrap() as usize]["cpu"] == "Z80";
    assert_eq!(sandbox.saved("all.json").iter().map(is_z80).collect::<Vec<_>>(), [false, true]);

    let warnings = sandbox.stderr("merge 1.json 3.json 1.json --out some.json", 0);
    assert!(
        warnings.contains("Shard 2/3 is missing") && warnings.contains("Shard 1/3 is doubled"),
        "{warnings}"
    );
    sandbox.stderr("merge some.json --complete --out some.json", 1);
    sandbox.stderr("merge some.json 2.json --complete --out some.json", 0);
}

#[test]
fn shards_that_were_run_under_other_conditions_are_not_complete() {
    let sandbox = Sandbox::new();
    let run = "run path --map a.map --size 1,2 --variant tuned --time 0s";
    sandbox.stdout(&format!("{run} --threads 1 --shard 1/2 --out 1.json"), 0);
    let merged_with = |options: &str, status: i32| {
        sandbox.stdout(&format!("{run} {options} --shard 2/2 --out 2.json"), 0);
        sandbox.stderr("merge 1.json 2.json --complete --out all.json", status)
    };
    assert_eq!(merged_with("--threads 1", 0), "");
    assert!(
        merged_with("--threads 1 --cache cold", 1)
            .contains("Shard 2/2 is unlike shard 1/2 in its cache mode")
    );
    assert!(merged_with("--threads 2", 1).contains("in --threads"));
    sandbox.write("a.map", MAP.replace('T', "."));
    assert!(merged_with("--threads 1", 1).contains("in the contents of its files"));
}
