//! Signals, while a contestant is at work.
#![cfg(target_os = "linux")]

use std::{
    fs,
    process::{Child, Command},
    thread::sleep,
    time::Duration,
};

use crate::{
    Sandbox,
    contestants::{RIGHT, TIED, TIMED, sandbox, script},
    fields, wait_until,
};

/// Starts a run, after the shell commands `before`, whose contestant does `time`. It returns once that has
/// written the file `busy`.
fn start(sandbox: &Sandbox, before: &str, time: &str) -> Child {
    script(sandbox, "own", RIGHT, time);
    fs::create_dir(sandbox.path("tmp")).unwrap();
    let run = format!("run {TIED} --time 5ms --timeout 4s --contestant 'own=sh own.sh' --out run.json");
    let child = sandbox.shell(&format!("{before} TMPDIR=tmp exec \"$0\" {run} > log 2>&1")).spawn().unwrap();
    wait_until(|| fs::read(sandbox.path("busy")).is_ok_and(|pid| pid.ends_with(b"\n")));
    child
}

fn send(signal: &str, processes: &str) {
    assert!(
        Command::new("sh").args(["-c", &format!("kill -{signal} {processes}")]).status().unwrap().success()
    );
}

#[test]
fn a_signal_to_end_stops_a_busy_contestant_and_removes_its_input() {
    for (signal, status) in [("INT", 130), ("TERM", 143), ("QUIT", 131), ("HUP", 129)] {
        let sandbox = sandbox();
        let mut run = start(&sandbox, "", "sleep 600 & echo $! > busy; wait");
        assert_eq!(fs::read_dir(sandbox.path("tmp")).unwrap().count(), 1);
        send(signal, &run.id().to_string());
        if signal == "HUP" && inherits_ignored_hangups() {
            send("TERM", &run.id().to_string());
            run.wait().unwrap();
            continue;
        }
        assert_eq!(run.wait().unwrap().code(), Some(status), "{signal}");

        // An orphan may stay a zombie, whose command line is empty.
        let sleeper = format!("/proc/{}/cmdline", sandbox.read("busy").trim());
        wait_until(|| fs::read(&sleeper).unwrap_or_default().is_empty());
        assert_eq!(fs::read_dir(sandbox.path("tmp")).unwrap().count(), 0, "{signal}");
        assert!(!sandbox.path("run.json").exists() && !sandbox.path(".run.json.swarmbench-lock").exists());
    }
}

/// Whether these tests run under `nohup`, which a shell cannot undo for its children.
fn inherits_ignored_hangups() -> bool {
    Command::new("sh").args(["-c", "kill -HUP $$"]).status().unwrap().success()
}

/// Waits for the file `go` in its first timed pass.
fn waits_for_go() -> String {
    format!("echo $$ > busy; until [ -e go ]; do sleep 0.05; done; {TIMED}")
}

#[test]
fn under_nohup_a_run_outlives_its_terminal() {
    let sandbox = sandbox();
    let mut run = start(&sandbox, "trap '' HUP;", &waits_for_go());
    send("HUP", &run.id().to_string());
    sleep(Duration::from_millis(200));
    sandbox.write("go", "");
    assert_eq!(run.wait().unwrap().code(), Some(0));
}

#[test]
fn a_pause_longer_than_the_timeout_fails_no_contestant_and_spoils_no_time() {
    let sandbox = sandbox();
    let mut run = start(&sandbox, "", &waits_for_go());
    let both = format!("{} {}", run.id(), sandbox.read("busy").trim());
    send("STOP", &both);
    sleep(Duration::from_secs(5));
    send("CONT", &both);
    sandbox.write("go", "");
    assert_eq!(run.wait().unwrap().code(), Some(0), "{}", sandbox.read("log"));
    assert_eq!(fields(&sandbox.saved("run.json"), &["variant", "status"]), ["tuned ok", "own ok"]);
    assert!(sandbox.read("log").contains("the run was paused, so this group starts again"));
}
