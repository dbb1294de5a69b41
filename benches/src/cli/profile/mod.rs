//! `profile`: a flame graph of one case's passes.

#[cfg(all(feature = "profile", unix))]
mod flame;

use std::{path::PathBuf, time::Duration};

use super::{Context, Outcome};
use crate::{
    contract::{Error, numbers},
    plan::Select,
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A name from `list`; the variant is tuned and the threads 1, unless named
    workload: String,
    /// The flame graph
    #[arg(long, value_name = "FILE.svg", default_value = "flamegraph.svg")]
    out: PathBuf,
    /// How long to run passes for
    #[arg(long, default_value = "5s", value_parser = numbers::duration)]
    time: Duration,
    #[command(flatten)]
    select: Select,
}

#[cfg(not(all(feature = "profile", unix)))]
pub(super) fn run(_: &Context, _: Args) -> Result<Outcome, Error> {
    Err(Error::new("profile needs Linux or macOS, and a build with the feature `profile`"))
}

#[cfg(all(feature = "profile", unix))]
pub(super) fn run(context: &Context, mut args: Args) -> Result<Outcome, Error> {
    use crate::{
        host::{
            build,
            output::{Kind, Output, print},
        },
        measure::{Harness, profile},
        plan::OneCase,
    };

    if !profile::has_symbols() {
        return Err(Error::new(
            "this program is stripped of its functions' names: build it with CARGO_PROFILE_RELEASE_STRIP=false",
        ));
    }
    if args.select.threads.is_empty() {
        args.select.threads.push(vec![1]);
    }
    let case = OneCase::selected(&args.select, context.workloads, &args.workload, "profile runs one case")?;
    case.fit.require_whole(case.workload)?;
    let out = Output::claim(&args.out, Kind::FlameGraph, &case.request.paths())?;
    let harness = Harness::new(args.select.settings())?;
    build::warn_if_debug();
    let sample = || Ok(profile::stacks(&harness, &case.verified(&harness)?, args.time)?);
    let stacks = match harness.progress.during(args.workload.clone(), sample) {
        Ok(stacks) if stacks.is_empty() => {
            return Err(Error::new("no sample fell within a pass: give a longer --time"));
        }
        Ok(stacks) => stacks,
        Err(failure) => return Outcome::of_failure(case.variant.name, failure),
    };
    let title =
        format!("{} {}, threads: {}", args.workload, case.variant.name, harness.settings.most_threads());
    out.save_with(|file| flame::draw(&stacks, title, file))?;
    if !out.is_stdout() {
        print(&format!(
            "{}\nFlame graph: {}\n",
            flame::hottest(&stacks, context.screen),
            args.out.display()
        ))?;
    }
    Ok(Outcome::Fine)
}
