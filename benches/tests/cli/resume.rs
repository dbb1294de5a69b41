//! Runs that die, and `--resume`.

use serde_json::Value;

use crate::{Desk, MAP, fields};

const RUN: &str = "run path --map a.map --variant tuned --threads 1 --out run.json --size 1,2,3,4,5,6,7,8";

/// Finishes the run in `run.json`, and demands that what it held stays as it was.
fn finish(desk: &Desk) {
    let before = desk.saved("run.json");
    assert!((1..8).contains(&before.len()), "{} cases", before.len());
    let tables = desk.stdout(&format!("{RUN} --time 1ms --resume"), 0);
    let after = desk.saved("run.json");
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
    let desk = Desk::new();
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_swarmbench"));
    command
        .args(RUN.split(' '))
        .args(["--time", "700ms"])
        .current_dir(&desk.0)
        .stdout(std::process::Stdio::null());
    let mut child = command.spawn().unwrap();
    crate::wait_until(|| desk.path("run.json").exists());
    child.kill().and_then(|()| child.wait()).unwrap();
    finish(&desk);
}

/// A limit on the size of files fails a write as a full disk does.
#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_last_whole_file() {
    let desk = Desk::new();
    let script = format!("trap '' XFSZ; ulimit -f 8; exec \"$0\" {RUN} --time 0s");
    let mut command = std::process::Command::new("sh");
    let output = command
        .args(["-c", &script, env!("CARGO_BIN_EXE_swarmbench")])
        .current_dir(&desk.0)
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("run.json: cannot be written"));
    assert_eq!(std::fs::read_dir(&desk.0).unwrap().count(), 3, "a draft is left");
    finish(&desk);
}

#[test]
fn a_finished_run_is_left_alone_and_a_changed_map_is_run_again() {
    let desk = Desk::new();
    let line = format!("{RUN} --time 0s --resume");
    desk.stdout(&line, 0);
    let first = desk.read("run.json");
    assert_eq!((desk.stdout(&line, 0).as_str(), &desk.read("run.json")), ("", &first));
    desk.write("a.map", MAP.replace('T', "."));
    assert_eq!(desk.stdout(&line, 0).matches("path: size").count(), 8);
}

#[test]
fn a_file_from_another_build_or_machine_is_refused_and_kept() {
    let desk = Desk::new();
    desk.stdout("run path --map a.map --variant tuned --threads 1 --out run.json --size 1 --time 0s", 0);
    let saved: Value = serde_json::from_str(&desk.read("run.json")).unwrap();
    for (field, kind) in [("build_id", "build"), ("cpu", "machine"), ("simd", "machine"), ("host", "machine")]
    {
        let mut other = saved.clone();
        other["machines"][0][field] = "other".into();
        desk.write("run.json", other.to_string());
        desk.refuses(
            &format!("{RUN} --resume"),
            &format!("run.json: cannot be resumed: it comes from another {kind}"),
        );
        assert_eq!(desk.read("run.json"), other.to_string());
    }
    desk.write("run.json", saved.to_string());
    finish(&desk);
    desk.write("run.json", "notes");
    desk.refuses(&format!("{RUN} --resume"), "run.json:1: ");
    desk.refuses("run path --resume", "--out");
}
