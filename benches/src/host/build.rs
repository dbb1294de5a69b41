//! Facts about this executable: how it was compiled, and from which commit.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use swarmbench_engine::Simd;
use swarmbench_reports::Machine;

use crate::contract::files;

pub(super) const UNKNOWN: &str = "unknown";

/// Where the program that embeds us comes from.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Origin<'a> {
    /// It has said which commit it was built from.
    Commit(&'a str),
    /// It was started from this source file, named as the compiler was given it.
    Source(&'a str),
}

/// The facts in which two builds on one computer can differ.
pub(crate) fn describe(origin: Origin) -> Machine {
    let mut machine = Machine::default();
    machine.simd = Simd::active().name().to_owned();
    machine.rustc = env!("SWARMBENCH_RUSTC").to_owned();
    machine.profile = if is_debug() { "debug" } else { "release" }.to_owned();
    machine.opt_level = env!("SWARMBENCH_OPT_LEVEL").to_owned();
    machine.target_features = env!("SWARMBENCH_TARGET_FEATURES").to_owned();
    machine.swarmbench_commit = env!("SWARMBENCH_COMMIT").to_owned();
    machine.commit = match origin {
        Origin::Commit(commit) => commit.to_owned(),
        Origin::Source(file) => commit_of_checkout(Path::new(file)).unwrap_or_else(|| UNKNOWN.to_owned()),
    };
    machine
}

/// A digest of the executable.
pub(crate) fn id() -> String {
    let digest = env::current_exe().and_then(|executable| files::digest(&executable));
    digest.map_or_else(|_| UNKNOWN.to_owned(), |digest| digest.to_string())
}

pub(crate) fn warn_if_debug() {
    if is_debug() {
        eprintln!("warning: this is a debug build, so its times mean nothing; build with --release");
    }
}

fn is_debug() -> bool {
    cfg!(debug_assertions) || env!("SWARMBENCH_PROFILE") == "debug"
}

/// The commit of the checkout that this executable was built from, which holds the file `source`.
///
/// A dependency is not compiled again when its user commits, so this cannot be known at build time. It is
/// `None` if a source file has changed since the build, because the checkout then describes other code.
fn commit_of_checkout(source: &Path) -> Option<String> {
    let executable = env::current_exe().ok()?;
    let built = fs::metadata(&executable).ok()?.modified().ok()?;
    let starts =
        [env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from), Some(executable), env::current_dir().ok()];
    let has_source = |folder: &&Path| folder.join("Cargo.toml").is_file() && folder.join(source).is_file();
    let folder = starts.iter().flatten().flat_map(|start| start.ancestors()).find(has_source)?;
    // Another project may have a source file of that name too.
    git(folder, &["grep", "--quiet", env!("CARGO_PKG_NAME"), "--", "*Cargo.toml"])?;

    let tracked = git(folder, &["ls-files", "-z", "--", "*.rs", "*Cargo.toml"])?;
    let tracked: Vec<&Path> = tracked.split_terminator('\0').map(Path::new).collect();
    let is_newer = |file: &&Path| {
        fs::metadata(folder.join(file))
            .and_then(|found| found.modified())
            .is_ok_and(|changed| changed > built)
    };
    if !tracked.contains(&source) || tracked.iter().any(is_newer) {
        return None;
    }
    let commit = git(folder, &["describe", "--always", "--dirty", "--abbrev=12", "--exclude=*"])?;
    Some(commit.trim().to_owned())
}

fn git(folder: &Path, args: &[&str]) -> Option<String> {
    let output = Command::new("git").args(args).current_dir(folder).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned())
}
