//! No command loses a file: the one rule for outputs, tried on every command that writes.

use std::fs;

use serde_json::Value;

use crate::{MAP, Sandbox, npy};

const RUN: &str = "run scan --size 100 --variant tuned --threads 1 --time 0s";

/// A sandbox with the finished run `run.json`.
fn with_run() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.stdout(&format!("{RUN} --out run.json"), 0);
    sandbox
}

/// Gives the run file `name` this value of `finished`.
fn set_finished(sandbox: &Sandbox, name: &str, finished: Value) {
    let mut run: Value = serde_json::from_str(&sandbox.read(name)).unwrap();
    run["machines"][0]["finished"] = finished;
    sandbox.write(name, run.to_string());
}

fn names_in(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(sandbox.path(folder)).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn each_output_replaces_its_own_kind_and_an_empty_file_and_nothing_else() {
    let sandbox = with_run();
    let simulate = "simulate ants --size 5 --ticks 2 --pixels 16";
    let commands = [
        "merge run.json --out".to_owned(),
        "report run.json --format html --out".to_owned(),
        "report run.json --format md --out".to_owned(),
        "report run.json --format csv --out".to_owned(),
        "report run.json --format gbench --out".to_owned(),
        "compare run.json run.json --out".to_owned(),
        "compare run.json run.json --format md --out".to_owned(),
        "compare run.json run.json --format json --out".to_owned(),
        format!("{simulate} --png"),
        format!("{simulate} --gif"),
        format!("{simulate} --trace"),
    ];
    sandbox.write("notes", "**Notes**\n\nMy own.\n");
    for (own, command) in commands.iter().enumerate() {
        sandbox.write(&format!("out{own}"), "");
        sandbox.stdout(&format!("{command} out{own}"), 0);
        sandbox.stdout(&format!("{command} out{own}"), 0);
    }
    for (own, command) in commands.iter().enumerate() {
        let others = (0..commands.len()).filter(|&other| other != own).map(|other| format!("out{other}"));
        for other in others.chain(["notes".to_owned()]) {
            let before = fs::read(sandbox.path(&other)).unwrap();
            sandbox.refuses(
                &format!("{command} {other}"),
                &format!("{other}: cannot be written: it holds something other"),
            );
            assert_eq!(fs::read(sandbox.path(&other)).unwrap(), before);
        }
    }
}

#[test]
fn no_output_replaces_an_input() {
    let sandbox = with_run();
    sandbox.stdout("dump lookahead --size 9 --out d", 0);
    sandbox.stdout("dump path --map a.map --size 9 --out p", 0);
    sandbox.write("own.sh", "exit");
    for (line, kept) in [
        ("report run.json --out ./run.json", "run.json"),
        ("compare run.json run.json --out run.json", "run.json"),
        ("run lookahead --input d --out d/position.npy", "d/position.npy"),
        ("verify lookahead --size 9 --contestant own=sh\town.sh --out own.sh", "own.sh"),
        ("dump path --input p --size 3 --out p", "p/queries.npy"),
        ("dump path --input p --size 3 --out d/../p/", "p/queries.npy"),
    ] {
        let before = fs::read(sandbox.path(kept)).unwrap();
        sandbox.refuses(line, "cannot be written");
        assert_eq!(fs::read(sandbox.path(kept)).unwrap(), before, "{line}");
    }
    sandbox.stdout("merge run.json --out run.json", 0);
}

#[test]
fn a_dump_replaces_only_a_dump_and_leaves_none_of_its_arrays() {
    let sandbox = Sandbox::new();
    sandbox.stdout("dump lookahead --size 9 --out new/d", 0);
    sandbox.write("new/d/notes.txt", "mine");
    sandbox.stdout("dump nearest --size 20 --out new/d", 0);
    assert_eq!(
        names_in(&sandbox, "new/d"),
        ["notes.txt", "params.json", "seekers.npy", "taken.npy", "targets.npy"]
    );

    let own = npy("<f4", false, "1, 2", [0; 8]);
    sandbox.write("new/d/targets.npy", &own);
    sandbox.write("arrays/position.npy", &own);
    sandbox.write("settings/params.json", "{}");
    for (folder, file) in [("new/d", "targets.npy"), ("arrays", "position.npy"), ("settings", "params.json")]
    {
        let before = names_in(&sandbox, folder);
        sandbox.refuses(&format!("dump lookahead --size 9 --out {folder}"), file);
        assert_eq!(names_in(&sandbox, folder), before);
    }
    assert_eq!(fs::read(sandbox.path("new/d/targets.npy")).unwrap(), own);
}

#[test]
fn a_finished_run_is_kept_as_a_backup_and_so_is_one_that_does_not_say() {
    let sandbox = with_run();
    sandbox.stdout(&format!("{RUN} --seed 2 --out other.json"), 0);
    for command in [&format!("{RUN} --size 7,8"), "verify scan --size 5", "merge other.json"] {
        for finished in [Value::Null, true.into()] {
            set_finished(&sandbox, "run.json", finished);
            let before = sandbox.read("run.json");
            sandbox.stdout(&format!("{command} --out run.json"), 0);
            assert_eq!(sandbox.read("run.json.bak"), before, "{command}");
            sandbox.stdout(&format!("{RUN} --out run.json"), 0);
        }
    }
    sandbox.write("run.json.bak", MAP);
    sandbox.refuses(&format!("{RUN} --out run.json"), "run.json.bak: cannot be written");
    assert_eq!(names_in(&sandbox, "."), ["a.map", "a.scen", "other.json", "run.json", "run.json.bak"]);
}

#[test]
fn an_unfinished_run_is_only_resumed_or_merged_into() {
    let sandbox = with_run();
    sandbox.stdout(&format!("{RUN} --seed 2 --out other.json"), 0);
    set_finished(&sandbox, "run.json", false.into());
    let before = sandbox.read("run.json");
    for command in [RUN, "verify scan --size 5", "merge other.json"] {
        sandbox.refuses(&format!("{command} --out run.json"), "it holds an unfinished run");
    }
    assert_eq!(sandbox.read("run.json"), before);
    assert!(
        sandbox
            .stderr("merge run.json other.json --complete --out all.json", 1)
            .contains("run.json holds an unfinished run")
    );

    sandbox.stdout(&format!("{RUN} --out run.json --resume"), 0);
    sandbox.stdout("merge run.json other.json --complete --out all.json", 0);
    assert_eq!(sandbox.saved("all.json").len(), 2);
}

#[cfg(unix)]
#[test]
fn an_open_stream_is_added_to_and_a_dangling_link_is_written_through() {
    let sandbox = with_run();
    let csv = sandbox.stdout("report run.json --format csv", 0);
    for (out, redirection) in
        [("/dev/stdout", ">>"), ("-", ">>"), ("log", ">>"), ("/dev/stderr", "2>>"), ("/dev/fd/7", "7>>")]
    {
        sandbox.write("log", "earlier\n");
        let script = format!("\"$0\" report run.json --format csv --out {out} {redirection} log");
        assert!(sandbox.shell(&script).status().unwrap().success(), "{out}");
        assert_eq!(sandbox.read("log"), format!("earlier\n{csv}"), "{out}");
    }
    for options in ["--out -", "--out /dev/stdout --json"] {
        assert_eq!(sandbox.json(&format!("{RUN} {options}"))["machines"][0]["finished"], true);
    }

    std::os::unix::fs::symlink("not/yet/there.json", sandbox.path("link.json")).unwrap();
    sandbox.stdout(&format!("{RUN} --out link.json"), 0);
    assert!(sandbox.path("link.json").is_symlink() && sandbox.saved("not/yet/there.json").len() == 1);
}

#[cfg(unix)]
#[test]
fn a_second_run_onto_one_file_is_refused() {
    let sandbox = Sandbox::new();
    let sizes: Vec<_> = (1..=5000).map(|size| size.to_string()).collect();
    let script = format!(
        "exec \"$0\" run scan --variant tuned --time 50ms --out run.json --size {} > log",
        sizes.join(",")
    );
    let mut first = sandbox.shell(&script).spawn().unwrap();
    crate::wait_until(|| sandbox.path("run.json").exists());
    std::os::unix::fs::symlink("run.json", sandbox.path("link.json")).unwrap();
    for second in ["--out run.json", "--out link.json --resume"] {
        sandbox.refuses(&format!("{RUN} {second}"), "another command is writing it");
    }
    first.kill().and_then(|()| first.wait()).unwrap();
    sandbox.refuses(&format!("{RUN} --out run.json"), "it holds an unfinished run");
}
