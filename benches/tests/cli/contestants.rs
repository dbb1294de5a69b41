//! `--contestant`, with programs that are honest and programs that crash, hang, babble and lie.
#![cfg(unix)]

use serde_json::Value;

use crate::{Sandbox, fields, npy};

/// Vehicle 0 looks at a spot that is as near to 1 as to 2.
pub(crate) const TIED: &str = "lookahead --input tied --set ahead=1 --variant tuned --threads 1";

pub(crate) const RIGHT: &str = r#"cp right.npy "$out/blocker.npy"; echo ok"#;
pub(crate) const TIMED: &str = "echo set pass_ns 2000; echo ok";

pub(crate) fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    let points = |values: [f32; 6]| npy("<f4", false, "3, 2", values.into_iter().flat_map(f32::to_le_bytes));
    sandbox.write("tied/position.npy", points([0.0, 0.0, 1.0, 1.0, 1.0, -1.0]));
    sandbox.write("tied/heading.npy", points([1.0, 0.0, 1.0, 0.0, 1.0, 0.0]));
    for (name, first) in [("right", 1), ("other", 2), ("wrong", -1)] {
        sandbox.write(
            &format!("{name}.npy"),
            npy("<i8", false, "3,", [first, -1, -1].into_iter().flat_map(i64::to_le_bytes)),
        );
    }
    sandbox
}

/// The option that enters a shell script, which does `answer` and `time` when asked to.
pub(crate) fn script(sandbox: &Sandbox, name: &str, answer: &str, time: &str) -> String {
    let script = format!(
        "echo started >> {name}.log
        while read -r word name value; do case $word in
            set) case $name in out) out=$value;; cache) cache=$value;; file.input) ls \"$value\" > given;; esac;;
            hello) echo set protocol 1; echo ok;;
            load) echo ok;;
            answer) {answer};;
            time) {time};;
        esac; done"
    );
    sandbox.write(&format!("{name}.sh"), script);
    format!("--contestant {name}=sh\t{name}.sh")
}

fn named<'a>(cases: &'a [Value], name: &str) -> &'a Value {
    cases.iter().find(|case| case["variant"] == name).unwrap()
}

#[test]
fn an_honest_program_is_started_once_never_sees_the_answer_and_shares_our_rounds() {
    let sandbox = sandbox();
    let own = script(&sandbox, "own", RIGHT, TIMED);
    let cases = sandbox.cases(&format!("run {TIED} --threads 2 --set radius=1.1,1.2 --time 5ms {own}"));
    assert_eq!((cases.len(), sandbox.read("own.log").as_str()), (8, "started\n"));
    assert_eq!(sandbox.read("given"), "heading.npy\nparams.json\nposition.npy\n");
    let ours = named(&cases, "tuned");
    let theirs = named(&cases, "own");
    assert_eq!(
        fields(std::slice::from_ref(theirs), &["status", "verified", "median_ns"]),
        ["ok full 2000.0"]
    );
    let rounds = |case: &Value| case["samples_ns"].as_array().unwrap().len();
    assert_eq!(
        (&ours["checksum"], &ours["group"], rounds(ours)),
        (&theirs["checksum"], &theirs["group"], rounds(theirs))
    );
}

#[test]
fn each_misbehaviour_is_marked_with_the_error_output_and_spoils_no_other_case() {
    let sandbox = sandbox();
    let wrong = RIGHT.replace("right", "wrong");
    let late = RIGHT.replace("right.npy", "${file:-right}.npy");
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
        ("spoils", &late, "file=wrong; echo set pass_ns 2000; echo ok", "wrong", "after its timed passes"),
        ("miscounts", RIGHT, "echo set pass_ns 1e15; echo ok", "failed", "but its reply took only"),
        ("miscales", RIGHT, "echo set pass_ns 0.001; echo ok", "failed", "is its time in nanoseconds?"),
        ("declines", "echo declined not today", TIMED, "skipped", "not today"),
    ];
    let options = programs.map(|(name, answer, time, ..)| script(&sandbox, name, answer, time)).join(" ");
    let honest = script(&sandbox, "honest", RIGHT, TIMED);
    let absent = "--contestant absent=./no-such-program";
    sandbox
        .stdout(&format!("run {TIED} --time 5ms --timeout 3s --out run.json {options} {absent} {honest}"), 1);

    let cases = sandbox.saved("run.json");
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
        let sleeper = format!("/proc/{}/cmdline", sandbox.read("sleeper").trim());
        crate::wait_until(|| std::fs::read(&sleeper).unwrap_or_default().is_empty());
    }
}

#[test]
fn another_choice_among_ties_passes_only_as_valid_and_the_report_says_so() {
    let sandbox = sandbox();
    let other = script(&sandbox, "other", &RIGHT.replace("right", "other"), TIMED);
    assert!(sandbox.stdout(&format!("verify {TIED} {other}"), 1).contains("--check valid would accept it"));
    sandbox.stdout(&format!("run {TIED} --time 5ms --check valid {other} --out run.json"), 0);
    assert_eq!(fields(&sandbox.saved("run.json"), &["variant", "verified"]), ["tuned full", "other valid"]);
    for format in ["html", "md"] {
        assert!(
            sandbox.stdout(&format!("report run.json --format {format}"), 0).contains("rounding"),
            "{format}"
        );
    }
    let wrong = script(&sandbox, "wrong", &RIGHT.replace("right", "wrong"), TIMED);
    assert!(
        sandbox
            .stdout(&format!("verify {TIED} --check valid {wrong}"), 1)
            .contains("no rounding or tie explains it")
    );
}

#[test]
fn our_own_program_passes_as_a_contestant_in_every_kernel() {
    let sandbox = Sandbox::new();
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_swarmbench"), sandbox.path("ours")).unwrap();
    let list = sandbox.json("list --json");
    let kernels = list.as_array().unwrap().iter().filter(|workload| workload["kind"] == "kernel");
    let kernels: Vec<&str> = kernels.map(|workload| workload["name"].as_str().unwrap()).collect();
    // On the default map, `replan`'s reference is so slow that only a sample may be checked.
    let kernels = kernels.join(" ") + " --set side=20";
    let paths = "path --set side=60 --set layout=rooms,screeps --set edits=0,9 --set slack=0,0.2";
    for select in [&kernels, paths] {
        let line = format!(
            "verify {select} --size 0,70 --threads 2 --variant twin --contestant twin=./ours\tcontestant"
        );
        let verdicts = fields(&sandbox.cases(&line), &["variant", "status", "verified"]);
        assert!(
            verdicts.len() >= 12 && verdicts.iter().all(|verdict| verdict == "twin ok full"),
            "{verdicts:?}"
        );
    }
}

#[test]
fn resuming_runs_a_contestant_again_once_its_program_has_been_edited() {
    let sandbox = sandbox();
    let line = |option: String| format!("run {TIED} --time 1ms {option} --out run.json --resume");
    sandbox.stdout(&line(script(&sandbox, "own", "exit 1", TIMED)), 1);
    let mended = line(script(&sandbox, "own", RIGHT, TIMED));
    sandbox.stdout(&mended, 0);
    assert_eq!(fields(&sandbox.saved("run.json"), &["variant", "status"]), ["tuned ok", "own ok"]);
    assert_eq!(sandbox.stdout(&mended, 0), "");
}

#[test]
fn a_contestant_answers_and_times_every_frame_of_a_recording() {
    let sandbox = sandbox();
    crate::recordings::write_three_frames(&sandbox);
    let answer = |last: i32| {
        npy("<i4", false, "3, 3", [1, -1, -1, 2, -1, -1, last, -1, -1].into_iter().flat_map(i32::to_le_bytes))
    };
    sandbox.write("right.npy", answer(-1));
    sandbox.write("wrong.npy", answer(1));
    let timed = |last: u32| format!("printf 'set frame_ns.%s\\n' '0 1000' '1 4000' '2 {last}'; {TIMED}");
    let options = [
        script(&sandbox, "own", RIGHT, &timed(1000)),
        script(&sandbox, "terse", RIGHT, TIMED),
        script(&sandbox, "muddled", RIGHT, &timed(9000)),
        script(&sandbox, "lies", &RIGHT.replace("right", "wrong"), TIMED),
    ];
    let select = "lookahead --input frames --variant tuned --threads 1 --time 1ms";
    sandbox.stdout(&format!("run {select} {} --out run.json", options.join(" ")), 1);
    let cases = sandbox.saved("run.json");
    let keys = ["status", "median_ns", "frames/worst"];
    assert_eq!(
        fields(&cases[1..], &keys),
        ["ok 2000.0 1", "ok 2000.0 null", "failed null null", "wrong null null"]
    );
    assert!(
        cases[4]["reason"].as_str().unwrap().contains("in frame 2, blocker[0] is 1, not -1"),
        "{}",
        cases[4]
    );
}

#[test]
fn a_cache_mode_goes_only_to_a_program_that_obeys_it() {
    let sandbox = sandbox();
    let programs = [("silent", ""), ("modern", "warm, cold,frame"), ("lukewarm", "warm")];
    let options = programs.map(|(name, caches)| {
        let option = script(&sandbox, name, RIGHT, &format!("echo $cache >> {name}.modes; {TIMED}"));
        let listing = if caches.is_empty() { String::new() } else { format!("echo set caches {caches};") };
        let script = sandbox.read(&format!("{name}.sh")).replace("hello)", &format!("hello) {listing}"));
        sandbox.write(&format!("{name}.sh"), script.replace("out) out=", "cache) cache=$value;; out) out="));
        option
    });
    let run =
        |mode: &str| sandbox.cases(&format!("run {TIED} --time 0s --cache {mode} {}", options.join(" ")));
    assert_eq!(fields(&run("cold"), &["status"]), ["ok", "skipped", "ok", "skipped"]);
    let cases = run("frame");
    assert_eq!(fields(&cases, &["status"]), ["ok", "skipped", "ok", "skipped"]);
    let reason = cases[1]["reason"].as_str().unwrap();
    assert!(reason.ends_with("its reply to `hello`; --cache warm or --cache cold would run it"), "{reason}");
    assert!(
        !sandbox.read("silent.modes").contains("frame") && sandbox.read("modern.modes").contains("frame")
    );
}

#[test]
fn a_contestant_that_cannot_take_part_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.refuses("run scan --contestant tuned=true", "needs another name");
    sandbox.refuses("run scan --contestant true", "NAME=COMMAND");
    sandbox.refuses("run scan --contestant a='b", "quote");
    sandbox.refuses("run ants --contestant a=b", "needs a kernel");
}

#[test]
fn only_a_program_that_evicts_is_ranked_with_cold_caches() {
    let sandbox = sandbox();
    let ignores = script(&sandbox, "ignores", RIGHT, TIMED);
    let evicts = script(&sandbox, "evicts", RIGHT, &format!("[ $cache = warm ] || sleep 0.2; {TIMED}"));
    let cases = sandbox.cases(&format!("run {TIED} --time 1ms --cache cold {ignores} {evicts}"));
    assert_eq!(fields(&cases, &["variant", "status"]), ["tuned ok", "ignores skipped", "evicts ok"]);
    let reason = cases[1]["reason"].as_str().unwrap();
    assert!(
        reason.contains("`caches`") && reason.contains("--cache warm") && cases[1]["median_ns"].is_null()
    );
}
