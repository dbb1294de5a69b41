//! Runs that die, and `--resume`.

use serde_json::Value;

use crate::{MAP, Sandbox, fields};

const RUN: &str = "run path --map a.map --variant tuned --threads 1 --out run.json --size 1,2,3,4,5,6,7,8";

/// Finishes the run in `run.json`, and demands that what it held stays as it was.
fn finish(sandbox: &Sandbox) {
    let before = sandbox.saved("run.json");
    assert!((1..8).contains(&before.len()), "{} cases", before.len());
    let tables = sandbox.stdout(&format!("{RUN} --time 1ms --resume"), 0);
    let after = sandbox.saved("run.json");
    assert_eq!(
        (&after[..before.len()], tables.matches("path: size").count()),
        (&before[..], 8 - before.len())
    );
    assert_eq!(
        fields(&after, &["size", "group"]),
        (1..=8).map(|size| format!("{size} {}", size - 1)).collect::<Vec<_>>()
    );
}

#[cfg(unix)]
#[test]
fn after_a_kill_only_what_is_missing_runs() {
    let sandbox = Sandbox::new();
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_swarmbench"));
    command
        .args(RUN.split(' '))
        .args(["--time", "700ms"])
        .current_dir(&sandbox.0)
        .stdout(std::process::Stdio::null());
    let mut child = command.spawn().unwrap();
    crate::wait_until(|| sandbox.path("run.json").exists());
    child.kill().and_then(|()| child.wait()).unwrap();
    finish(&sandbox);
}

/// A limit on the size of files fails a write as a full disk does.
#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_last_whole_file() {
    let sandbox = Sandbox::new();
    let script = format!("trap '' XFSZ; ulimit -f 8; exec \"$0\" {RUN} --time 1ms");
    let output = sandbox.shell(&script).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("run.json: cannot be written"));
    assert_eq!(std::fs::read_dir(&sandbox.0).unwrap().count(), 3, "a draft is left");
    finish(&sandbox);
}

#[test]
fn a_finished_run_is_left_alone_and_a_changed_map_is_run_again() {
    let sandbox = Sandbox::new();
    let line = format!("{RUN} --time 0s --resume");
    sandbox.stdout(&line, 0);
    let first = sandbox.read("run.json");
    assert_eq!((sandbox.stdout(&line, 0).as_str(), &sandbox.read("run.json")), ("", &first));
    sandbox.write("a.map", MAP.replace('T', "."));
    assert_eq!(sandbox.stdout(&line, 0).matches("path: size").count(), 8);
    let digests = |name| fields(&sandbox.saved(name), &["input/digest"]);
    let old = digests("run.json.bak");
    assert!(digests("run.json").len() == 8 && digests("run.json").iter().all(|digest| !old.contains(digest)));
}

#[test]
fn an_edited_preset_replaces_its_groups_and_another_folder_of_one_name_does_not() {
    let sandbox = Sandbox::new();
    for explore in ["random", "low-chemical"] {
        sandbox.write("p.toml", format!("explore = '{explore}'"));
        sandbox.stdout(
            "verify ants --preset p.toml --size 5 --variant tuned --threads 1 --out ants.json --resume",
            0,
        );
        assert_eq!(fields(&sandbox.saved("ants.json"), &["params/explore"]), [explore]);
    }
    for (day, map) in [("day1", MAP.to_owned()), ("day2", MAP.replace('T', "."))] {
        sandbox.write(&format!("{day}/a.map"), map);
        sandbox.stdout(
            &format!("verify path --map {day}/a.map --variant tuned --threads 1 --out maps.json --resume"),
            0,
        );
    }
    assert_eq!(sandbox.saved("maps.json").len(), 2);
}

#[test]
fn more_memory_more_time_and_a_new_baseline_take_effect() {
    let sandbox = Sandbox::new();
    let resume = |options: &str| {
        let select = "scan --size 10,100k --variant reference,tuned --threads 1";
        let said = sandbox.stderr(&format!("run {select} {options} --out run.json --resume"), 0);
        (said, sandbox.saved("run.json"))
    };
    let (_, cases) = resume("--time 1ms --max-memory 100kB");
    assert_eq!(fields(&cases, &["status"]), ["ok", "ok", "skipped", "skipped"]);
    let (_, more_memory) = resume("--time 1ms");
    assert_eq!(more_memory[..2], cases[..2]);
    assert_eq!(fields(&more_memory, &["status"]), ["ok"; 4]);

    let (_, more_time) = resume("--time 2ms");
    assert_eq!(fields(&more_time, &["target_ns"]), ["2000000"; 4]);
    let (said, rebased) = resume("--time 1ms --baseline tuned");
    assert!(said.contains("4 saved cases had a longer --time"), "{said}");
    assert_eq!(fields(&rebased, &["samples_ns"]), fields(&more_time, &["samples_ns"]));
    assert_eq!(fields(&rebased, &["baseline"]), ["tuned"; 4]);
}

#[test]
fn a_file_from_another_build_or_machine_is_refused_and_kept() {
    let sandbox = Sandbox::new();
    sandbox.stdout("run path --map a.map --variant tuned --threads 1 --out run.json --size 1 --time 1ms", 0);
    let saved: Value = serde_json::from_str(&sandbox.read("run.json")).unwrap();
    for (field, kind) in [("build_id", "build"), ("cpu", "machine"), ("simd", "machine"), ("host", "machine")]
    {
        let mut other = saved.clone();
        other["machines"][0][field] = "other".into();
        sandbox.write("run.json", other.to_string());
        sandbox.refuses(
            &format!("{RUN} --resume"),
            &format!("run.json: cannot be resumed: it comes from another {kind}"),
        );
        assert_eq!(sandbox.read("run.json"), other.to_string());
    }
    sandbox.write("run.json", saved.to_string());
    finish(&sandbox);
    sandbox.write("run.json", "notes");
    sandbox.refuses(&format!("{RUN} --resume"), "run.json:1: not a swarmbench run file");
    sandbox.refuses("run path --resume", "--out");
}
