//! Records the compiler, the profile and the commit for run files.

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

fn main() {
    let rustc = env::var("RUSTC").ok().and_then(|rustc| output(&rustc, &["--version"]));
    let profile = env::var("PROFILE").ok();
    for (name, value) in [("RUSTC", rustc), ("PROFILE", profile), ("COMMIT", commit())] {
        println!("cargo::rustc-env=SWARMBENCH_{name}={}", value.as_deref().unwrap_or("unknown"));
    }
    println!("cargo::rerun-if-changed=build.rs");
}
