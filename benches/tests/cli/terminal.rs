//! What the commands show in a real terminal, which `script` of util-linux provides.
#![cfg(target_os = "linux")]

use crate::Sandbox;

const PATH: &str = "path --size 20 --set side=40 --threads 1,2";

/// All that a command line writes to a terminal of so many `columns`.
fn shown(sandbox: &Sandbox, line: &str, columns: u16) -> String {
    let script = format!(r#"script -qec "stty rows 50 cols {columns}; '$0' {line}" /dev/null"#);
    let output = sandbox.shell(&script).env("TERM", "xterm").env("SHELL", "/bin/sh").output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap().replace("\r\n", "\n");
    assert!(output.status.success(), "{line}\n{text}");
    text
}

fn width(text: &str) -> usize {
    text.lines().map(|line| line.chars().count()).max().unwrap()
}

#[test]
fn every_command_fits_the_width() {
    let sandbox = Sandbox::new();
    for line in [
        &format!("run {PATH} --time 1ms --out path.json"),
        &format!("verify {PATH}"),
        "run creeps --size 20 --threads 1 --time 1ms --variant tuned",
        "run ci --dry-run",
        "compare path.json path.json",
        "report path.json",
        "list",
        "capacity path --map a.map --budget 1ns --variant tuned --threads 1",
        "simulate hunters --size 20 --ticks 100",
    ] {
        let text = shown(&sandbox, &format!("{line} 2>/dev/null"), 70);
        assert!((30..=70).contains(&width(&text)), "{line}\n{text}");
    }
}

#[test]
fn the_least_needed_columns_go_and_wide_or_a_pipe_gives_them_all() {
    let sandbox = Sandbox::new();
    sandbox.stdout(&format!("run {PATH} --time 1ms --out run.json"), 0);
    let narrow = shown(&sandbox, "report run.json", 80);
    let heads = narrow.lines().nth(1).unwrap();
    assert!(["variant", "per query", "speed-up"].iter().all(|head| heads.contains(head)), "{narrow}");
    assert!(!heads.contains("allocations") && narrow.contains("--wide shows"), "{narrow}");

    let wide = shown(&sandbox, "report run.json --wide", 80);
    assert!(wide.contains("allocations") && !wide.contains("--wide"), "{wide}");
    assert_eq!(wide, sandbox.stdout("report run.json --format table", 0));
    assert!(wide.starts_with("path: size 20, generated, side=40\n"), "{wide}");
    assert!(wide.lines().last().unwrap().starts_with("path: "), "{wide}");
}

#[test]
fn messages_are_redrawn_in_place_unless_all_are_asked_for() {
    let sandbox = Sandbox::new();
    let line = "simulate hunters --size 50 --ticks 3000 --json";
    let redrawn = shown(&sandbox, line, 80);
    assert!(redrawn.contains(" killers: ") && !redrawn.contains(", killers: "), "{redrawn}");
    assert!(shown(&sandbox, &format!("{line} --messages"), 80).contains(", killers: "));
}
