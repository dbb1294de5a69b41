//! The C++ header and the Python module for contestants, as `example` prints them.
#![cfg(unix)]

use std::{env, process::Command};

use serde_json::Value;

use crate::{Sandbox, fields};

const STRICT_CPP: &str = "-ffp-contract=off -pthread -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror";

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

/// A folder with the `files` that `example` prints.
fn sandbox_with(files: [&str; 2]) -> Sandbox {
    let sandbox = Sandbox::new();
    for file in files {
        sandbox.write(file, sandbox.stdout(&format!("example {file}"), 0));
    }
    sandbox
}

fn compile(sandbox: &Sandbox, compiler: &str, options: &str) {
    let mut command = Command::new(compiler);
    command.args(STRICT_CPP.split(' ')).args(options.split(' ')).current_dir(&sandbox.0);
    assert!(command.status().unwrap().success(), "{options}");
}

/// Runs `words` as a contestant on awkward sizes and every layout, and gives each check that it got.
fn checks_of(sandbox: &Sandbox, words: &[&str], check: &str) -> Vec<String> {
    let command = Value::from(shlex::try_join(words.iter().copied()).unwrap());
    let sweep =
        "size = [0, 1, 3000]\nset = { layout = ['uniform', 'clustered', 'lanes'], radius = [0, 1.5] }";
    sandbox.write(
        "s.toml",
        format!("[[run]]\nworkload = 'lookahead'\n{sweep}\ncontestant = {{ example = {command} }}"),
    );
    let cases =
        sandbox.cases(&format!("run s.toml --variant example --threads 1,3 --time 0s --check {check}"));
    assert!(
        cases.len() == 36 && cases.iter().all(|case| case["median_ns"].as_f64() > Some(0.0)),
        "{cases:?}"
    );

    crate::recordings::write_three_frames(sandbox);
    sandbox.write(
        "s.toml",
        format!("[[run]]\nworkload = 'lookahead'\ninput = 'frames'\ncontestant = {{ example = {command} }}"),
    );
    let recorded = sandbox.cases("run s.toml --variant example --threads 1 --time 0s");
    assert_eq!(recorded[0]["frames"]["ns"].as_array().map(Vec::len), Some(3), "{recorded:?}");
    fields(&cases, &["verified"])
}

/// Runs the kernels of `contestant_kernels`, which `program` starts, on every form of input and in every cache mode.
fn serves_every_form(sandbox: &Sandbox, program: &str) {
    let replan =
        "replan --set side=16 --set directions=4 --set frames=6 --set edits=0,3 --size 0,4 --check valid";
    sandbox.write("walk.csv", "t,id,x,y\n0.5,1,0,0\n0.5,2,1,0\n1,2,1,1\n2,7,0,0\n2,2,0,1\n2,1,9,9\n");
    for (select, frames) in [
        ("decay --size 0,600", None),
        ("decay --size 600 --cache cold", None),
        ("decay --size 600 --cache frame", None),
        ("flock --size 0,40 --set frames=4", Some(4)),
        ("flock --input walk.csv", Some(3)),
        (replan, Some(6)),
    ] {
        let kernel = select.split(' ').next().unwrap();
        let contestant = format!("--variant own --contestant own={program}\t{kernel}");
        for case in sandbox.cases(&format!("run {select} --threads 1 --time 0s {contestant}")) {
            assert!(case["median_ns"].as_f64() > Some(0.0), "{case}");
            assert_eq!(case["frames"]["ns"].as_array().map(Vec::len), frames, "{case}");
            assert_eq!(case["setup_ns"].is_number(), kernel == "replan", "{case}");
        }
    }
    let other =
        sandbox.cases(&format!("verify scan --size 9 --variant own --contestant own={program}\tdecay"));
    assert!(other[0]["reason"].as_str().unwrap().contains("it knows only decay"), "{other:?}");
}

#[test]
fn the_cpp_example_is_exact() {
    let Some(compiler) = tool("CXX", "c++", &["--version"]) else { return };
    let sandbox = sandbox_with(["swarmbench.hpp", "lookahead.cpp"]);
    compile(&sandbox, &compiler, "-std=c++17 -O2 lookahead.cpp -o lookahead");
    assert_eq!(checks_of(&sandbox, &["./lookahead"], "exact"), ["full"; 36]);
}

#[test]
fn the_cpp_header_serves_every_form_of_input() {
    let Some(compiler) = tool("CXX", "c++", &["--version"]) else { return };
    let sandbox = sandbox_with(["swarmbench.hpp", "lookahead.cpp"]);
    sandbox.write("kernels.cpp", include_str!("contestant_kernels/kernels.cpp"));
    compile(&sandbox, &compiler, "-std=c++20 -D_GLIBCXX_ASSERTIONS kernels.cpp -o kernels");
    serves_every_form(&sandbox, "./kernels");
}

#[test]
fn the_python_example_is_valid() {
    let Some(python) = tool("PYTHON", "python3", &["-c", "import scipy"]) else { return };
    let sandbox = sandbox_with(["swarmbench.py", "lookahead_scipy.py"]);
    let checks = checks_of(&sandbox, &[&python, "lookahead_scipy.py"], "valid");
    assert!(checks.iter().all(|check| check == "full" || check == "valid"), "{checks:?}");
}

#[test]
fn the_python_module_serves_every_form_of_input() {
    let Some(python) = tool("PYTHON", "python3", &["-c", "import numpy"]) else { return };
    let sandbox = sandbox_with(["swarmbench.py", "lookahead_scipy.py"]);
    sandbox.write("kernels.py", include_str!("contestant_kernels/kernels.py"));
    serves_every_form(&sandbox, &format!("{python}\tkernels.py"));
}
