//! `--contestant`, with programs that are honest and programs that crash, hang, babble and lie.
#![cfg(unix)]

use std::{env, path::Path, process::Command};

use serde_json::Value;

use crate::{Desk, fields, npy};

/// Vehicle 0 looks at a spot that is as near to 1 as to 2.
const TIED: &str = "lookahead --input tied --set ahead=1 --variant tuned --threads 1";

const RIGHT: &str = r#"cp right.npy "$out/blocker.npy"; echo ok"#;
const TIMED: &str = "echo set pass_ns 100; echo ok";

fn desk() -> Desk {
    let desk = Desk::new();
    let points = |values: [f32; 6]| npy("<f4", false, "3, 2", values.into_iter().flat_map(f32::to_le_bytes));
    desk.write("tied/position.npy", points([0.0, 0.0, 1.0, 1.0, 1.0, -1.0]));
    desk.write("tied/heading.npy", points([1.0, 0.0, 1.0, 0.0, 1.0, 0.0]));
    for (name, first) in [("right", 1), ("other", 2), ("wrong", -1)] {
        desk.write(
            &format!("{name}.npy"),
            npy("<i8", false, "3,", [first, -1, -1].into_iter().flat_map(i64::to_le_bytes)),
        );
    }
    desk
}

/// The option that enters a shell script, which does `answer` and `time` when asked to.
fn script(desk: &Desk, name: &str, answer: &str, time: &str) -> String {
    let script = format!(
        "echo started >> {name}.log
        while read -r word name value; do case $word in
            set) case $name in out) out=$value;; file.input) ls \"$value\" > given;; esac;;
            hello) echo set protocol 1; echo ok;;
            load) echo ok;;
            answer) {answer};;
            time) {time};;
        esac; done"
    );
    desk.write(&format!("{name}.sh"), script);
    format!("--contestant {name}=sh\t{name}.sh")
}

fn named<'a>(cases: &'a [Value], name: &str) -> &'a Value {
    cases.iter().find(|case| case["variant"] == name).unwrap()
}

#[test]
fn an_honest_program_is_started_once_never_sees_the_answer_and_shares_our_rounds() {
    let desk = desk();
    let own = script(&desk, "own", RIGHT, TIMED);
    let cases = desk.cases(&format!("run {TIED} --threads 2 --set radius=1.1,1.2 --time 5ms {own}"));
    assert_eq!((cases.len(), desk.read("own.log").as_str()), (8, "started\n"));
    assert_eq!(desk.read("given"), "heading.npy\nparams.json\nposition.npy\n");
    let (ours, theirs) = (named(&cases, "tuned"), named(&cases, "own"));
    assert_eq!(fields(std::slice::from_ref(theirs), &["status", "verified", "median_ns"]), ["ok full 100.0"]);
    let rounds = |case: &Value| case["samples_ns"].as_array().unwrap().len();
    assert_eq!(
        (&ours["checksum"], &ours["group"], rounds(ours)),
        (&theirs["checksum"], &theirs["group"], rounds(theirs))
    );
}

#[test]
fn each_misbehaviour_is_marked_with_the_error_output_and_spoils_no_other_case() {
    let desk = desk();
    let (wrong, late) = (RIGHT.replace("right", "wrong"), RIGHT.replace("right.npy", "${file:-right}.npy"));
    let programs = [
        (
            "crashes",
            "echo oops >&2; exit 3",
            TIMED,
            "failed",
            r#"(exit status: 3); its error output ends: "oops""#,
        ),
        ("babbles", "echo Loading...", TIMED, "failed", r#"it answered `answer` with "Loading...""#),
        ("floods", "yes set a b", TIMED, "failed", "did not answer `answer` within"),
        ("hangs", RIGHT, "echo stuck >&2; sleep 600 & echo $! > sleeper; wait", "failed", r#"ends: "stuck""#),
        ("lies", &wrong, TIMED, "wrong", "blocker[0] is -1, not 1"),
        ("omits", "echo ok", TIMED, "wrong", "its answer cannot be read: blocker.npy"),
        ("spoils", &late, "file=wrong; echo set pass_ns 100; echo ok", "wrong", "after its timed passes"),
        ("miscounts", RIGHT, "echo set pass_ns 1e15; echo ok", "failed", "but its reply took only"),
        ("declines", "echo declined not today", TIMED, "skipped", "not today"),
    ];
    let options = programs.map(|(name, answer, time, ..)| script(&desk, name, answer, time)).join(" ");
    let honest = script(&desk, "honest", RIGHT, TIMED);
    let absent = "--contestant absent=./no-such-program";
    desk.stdout(&format!("run {TIED} --time 5ms --timeout 3s --out run.json {options} {absent} {honest}"), 1);

    let cases = desk.saved("run.json");
    for (name, _, _, status, cause) in
        programs.into_iter().chain([("absent", "", "", "failed", "cannot be started")])
    {
        let case = named(&cases, name);
        assert!(case["status"] == status && case["reason"].as_str().unwrap().contains(cause), "{case}");
        assert!(case["median_ns"].is_null(), "{case}");
    }
    assert!(["tuned", "honest"].iter().all(|name| named(&cases, name)["median_ns"].is_number()));
    if cfg!(target_os = "linux") {
        // An orphan may stay a zombie, whose command line is empty.
        let sleeper = format!("/proc/{}/cmdline", desk.read("sleeper").trim());
        crate::wait_until(|| std::fs::read(&sleeper).unwrap_or_default().is_empty());
    }
}

#[test]
fn another_choice_among_ties_passes_only_as_valid_and_the_report_says_so() {
    let desk = desk();
    let other = script(&desk, "other", &RIGHT.replace("right", "other"), TIMED);
    assert!(desk.stdout(&format!("verify {TIED} {other}"), 1).contains("--check valid would accept it"));
    desk.stdout(&format!("run {TIED} --time 5ms --check valid {other} --out run.json"), 0);
    assert_eq!(fields(&desk.saved("run.json"), &["variant", "verified"]), ["tuned full", "other valid"]);
    for format in ["html", "md"] {
        assert!(
            desk.stdout(&format!("report run.json --format {format}"), 0).contains("rounding"),
            "{format}"
        );
    }
    let wrong = script(&desk, "wrong", &RIGHT.replace("right", "wrong"), TIMED);
    assert!(
        desk.stdout(&format!("verify {TIED} --check valid {wrong}"), 1)
            .contains("no rounding or tie explains it")
    );
}

#[test]
fn our_own_program_passes_as_a_contestant_in_every_kernel() {
    let desk = Desk::new();
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_swarmbench"), desk.path("ours")).unwrap();
    let list = desk.json("list --json");
    let kernels = list.as_array().unwrap().iter().filter(|workload| workload["kind"] == "kernel");
    let kernels: Vec<&str> = kernels.map(|workload| workload["name"].as_str().unwrap()).collect();
    let paths = "path --set side=60 --set layout=rooms,screeps --set edits=0,9 --set slack=0,0.2";
    for select in [&kernels.join(" "), paths] {
        let line = format!(
            "verify {select} --size 0,70 --threads 2 --variant twin --contestant twin=./ours\tcontestant"
        );
        let verdicts = fields(&desk.cases(&line), &["variant", "status", "verified"]);
        assert!(
            verdicts.len() >= 12 && verdicts.iter().all(|verdict| verdict == "twin ok full"),
            "{verdicts:?}"
        );
    }
}

#[test]
fn a_contestant_that_cannot_take_part_is_refused() {
    let desk = Desk::new();
    desk.refuses("run scan --contestant tuned=true", "needs another name");
    desk.refuses("run scan --contestant true", "NAME=COMMAND");
    desk.refuses("run scan --contestant a='b", "quote");
    desk.refuses("run ants --contestant a=b", "needs a kernel");
}

/// The program that `variable` names, or else `usual` if it passes `trial`.
fn tool(variable: &str, usual: &str, trial: &[&str]) -> Option<String> {
    let works = || Command::new(usual).args(trial).output().is_ok_and(|output| output.status.success());
    let found = env::var(variable).ok().or_else(|| works().then(|| usual.to_owned()));
    if found.is_none() {
        // Past the test harness, which hides what a passing test prints.
        let line = format!("SKIPPED: `{usual} {}` fails; set {variable}\n", trial.join(" "));
        std::io::Write::write_all(&mut std::io::stderr(), line.as_bytes()).unwrap();
    }
    found
}

fn example(name: &str) -> String {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/contestants").join(name).display().to_string()
}

/// Runs `words` as a contestant on awkward sizes and every layout, and gives each check that it got.
fn checks_of(desk: &Desk, words: &[&str], check: &str) -> Vec<String> {
    let command = Value::from(shlex::try_join(words.iter().copied()).unwrap());
    let sweep =
        "size = [0, 1, 3000]\nset = { layout = ['uniform', 'clustered', 'lanes'], radius = [0, 1.5] }";
    desk.write(
        "s.toml",
        format!("[[run]]\nworkload = 'lookahead'\n{sweep}\ncontestant = {{ example = {command} }}"),
    );
    let cases = desk.cases(&format!("run s.toml --variant example --threads 1,3 --time 0s --check {check}"));
    assert!(
        cases.len() == 36 && cases.iter().all(|case| case["median_ns"].as_f64() > Some(0.0)),
        "{cases:?}"
    );
    fields(&cases, &["verified"])
}

#[test]
fn the_cpp_example_is_exact() {
    let (desk, Some(compiler)) = (Desk::new(), tool("CXX", "c++", &["--version"])) else { return };
    let flags = "-std=c++17 -O2 -ffp-contract=off -pthread -Wall -Wextra -Werror -o lookahead".split(' ');
    assert!(
        Command::new(compiler)
            .arg(example("lookahead.cpp"))
            .args(flags)
            .current_dir(&desk.0)
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(checks_of(&desk, &["./lookahead"], "exact"), ["full"; 36]);
}

#[test]
fn the_python_example_is_valid() {
    let Some(python) = tool("PYTHON", "python3", &["-c", "import scipy"]) else { return };
    let checks = checks_of(&Desk::new(), &[&python, &example("lookahead_scipy.py")], "valid");
    assert!(checks.iter().all(|check| check == "full" || check == "valid"), "{checks:?}");
}
