//! Records the compiler, its settings and the commit for run files.

use std::{env, path::Path, process::Command};

fn output(program: &str, args: &[&str]) -> Option<String> {
    let output = Command::new(program).args(args).output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

fn commit() -> Option<String> {
    let log = output("git", &["rev-parse", "--git-path", "logs/HEAD"])?;
    let watched = [&log, "src", "../engine/src", "../kernels/src", "../scenarios/src", "../reports/src"];
    for path in watched.into_iter().filter(|path| Path::new(path).exists()) {
        println!("cargo::rerun-if-changed={path}");
    }
    // A packaged copy may lie inside someone else's repository, which does not track it.
    output("git", &["ls-files", "--error-unmatch", "build.rs"])?;
    output("git", &["describe", "--always", "--dirty", "--abbrev=12", "--exclude=*"])
}

/// The profile's level, unless `RUSTFLAGS` gives another, which the compiler prefers.
fn opt_level() -> Option<String> {
    let flags = env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
    let given = flags.rsplit('\x1f').find_map(|flag| Some(flag.split_once("opt-level=")?.1.to_owned()));
    given.or_else(|| env::var("OPT_LEVEL").ok())
}

fn main() {
    let rustc = env::var("RUSTC").ok().and_then(|rustc| output(&rustc, &["--version"]));
    let facts = [
        ("RUSTC", rustc),
        ("PROFILE", env::var("PROFILE").ok()),
        ("OPT_LEVEL", opt_level()),
        ("TARGET_FEATURES", env::var("CARGO_CFG_TARGET_FEATURE").ok()),
        ("COMMIT", commit()),
    ];
    for (name, value) in facts {
        println!("cargo::rustc-env=SWARMBENCH_{name}={}", value.as_deref().unwrap_or("unknown"));
    }
    println!("cargo::rerun-if-changed=build.rs");
}
