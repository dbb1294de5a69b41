//! `dump`: one input and one variant's answer as arrays.

use std::path::PathBuf;

use swarmbench_reports::Status;

use super::{Outcome, select::Select};
use crate::{
    Bench, Dump, Error,
    harness::{Fault, Fit, Harness, Made, Pass},
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A name from `list`
    workload: String,
    /// The folder to write to; it is created
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    select: Select,
}

pub(super) fn run(bench: &Bench, args: &Args) -> Result<Outcome, Error> {
    let (plan, variant) = &args.select.one_case(bench, &args.workload, "dump writes one case")?;
    let request = &plan.requests[0];
    let harness = Harness::new(args.select.settings())?;
    match harness.fit(plan)? {
        Fit::Whole => {}
        Fit::WithoutSnapshot => {
            return Err(Error::new("the world and its snapshot do not both fit in memory"));
        }
        Fit::Not(reason) => return Err(Error::new(format!("{} does not fit: {reason}", args.workload))),
    }
    let (mut dump, params) = Dump::create(&args.out)?;

    let written = Made::new(&harness, plan, request)?.and_then(|Made { input, .. }| {
        harness.on(harness.most_threads(), || {
            let method = (variant.prepare)(&*input).map_err(Fault::skipped)?;
            let answer = Pass::run(&*method, &*input, false).answer;
            match input.dump(&answer, &mut dump).and_then(|()| params.save(&request.params_json())) {
                Ok(()) => input.validate(&answer).map(Ok).map_err(Fault::wrong),
                Err(error) => Ok(Err(error)),
            }
        })?
    });
    match written {
        Ok(saved) => saved.map(|()| Outcome::Fine),
        Err(Fault { status: Status::Skipped, reason }) => {
            Err(Error::new(format!("{} is skipped: {reason}", variant.name)))
        }
        Err(Fault { status, reason }) => {
            eprintln!("{} is marked {status}: {reason}", variant.name);
            Ok(Outcome::Faulty)
        }
    }
}
