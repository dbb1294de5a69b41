//! `profile`: a flame graph of one case's passes.

#[cfg(all(feature = "profile", unix))]
mod flame;

use std::{path::PathBuf, time::Duration};

use super::{Outcome, numbers, select::Select};
use crate::{Bench, Error};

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
pub(super) fn run(_: &Bench, _: Args) -> Result<Outcome, Error> {
    Err(Error::new("profile needs Linux or macOS, and a build with the feature `profile`"))
}

#[cfg(all(feature = "profile", unix))]
pub(super) fn run(bench: &Bench, mut args: Args) -> Result<Outcome, Error> {
    use swarmbench_reports::Status;

    use crate::{
        files::Output,
        harness::{Fault, Field, Fit, Harness, Plan},
        machine,
    };

    if args.select.threads.is_empty() {
        args.select.threads.push(1);
    }
    let (plan, variant) = args.select.one_case(bench, &args.workload, "profile runs one case")?;
    let plan = Plan { variants: vec![variant], named: true, ..plan };
    let out = Output::check(&args.out, args.select.input_files())?;
    let harness = Harness::new(args.select.settings())?;
    match harness.fit(&plan)? {
        Fit::Whole => machine::warn_of_debug_build(),
        Fit::WithoutSnapshot => {
            return Err(Error::new("the world and its snapshot do not both fit in memory"));
        }
        Fit::Not(reason) => return Err(Error::new(format!("{} does not fit: {reason}", args.workload))),
    }
    let stacks = Field::checked(&harness, &plan, &plan.requests[0])?
        .and_then(|field| field.profile(&harness, args.time));
    harness.end();
    match stacks {
        Ok(stacks) if stacks.is_empty() => {
            Err(Error::new("no sample fell within a pass: give a longer --time"))
        }
        Ok(stacks) => {
            let title = format!("{} {}, threads: {}", args.workload, variant.name, harness.most_threads());
            out.save_with(|file| flame::draw(&stacks, title, file))?;
            super::print(&format!("{}\nFlame graph: {}\n", flame::hottest(&stacks), args.out.display()))
                .map(|()| Outcome::Fine)
        }
        Err(Fault { status: Status::Skipped, reason }) => {
            Err(Error::new(format!("{} is skipped: {reason}", variant.name)))
        }
        Err(Fault { status, reason }) => {
            eprintln!("{} is marked {status}: {reason}", variant.name);
            Ok(Outcome::Faulty)
        }
    }
}
