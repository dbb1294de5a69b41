//! `dump`: one input and one variant's answer as arrays, or as a picture.

use std::path::PathBuf;

use super::{Context, Outcome};
use crate::{
    contract::{Error, Failure},
    host::output::{DumpOutput, Kind, Output, write_png},
    measure::{FirstPass, Harness},
    plan::{OneCase, Select},
};

/// The longer side of a picture, in pixels.
const PICTURE_SIDE: usize = 1024;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A name from `list`
    workload: String,
    /// The folder to write to; it is created, or an earlier dump in it is replaced
    #[arg(long, value_name = "DIR", required_unless_present = "png")]
    out: Option<PathBuf>,
    /// Draw the input with its answer
    #[arg(long, value_name = "FILE.png")]
    png: Option<PathBuf>,
    #[command(flatten)]
    select: Select,
}

pub(super) fn run(context: &Context, args: &Args) -> Result<Outcome, Error> {
    let case = OneCase::selected(&args.select, context.workloads, &args.workload, "dump writes one case")?;
    case.fit.require_whole(case.workload)?;
    let inputs = case.request.paths();
    let out = args.out.as_ref().map(|folder| DumpOutput::claim(folder, &inputs)).transpose()?;
    let png = args.png.as_ref().map(|file| Output::claim(file, Kind::Png, &inputs)).transpose()?;
    let harness = Harness::new(args.select.settings())?;
    let written =
        harness.progress.during(args.workload.clone(), || write(&harness, &case, out.as_ref(), png.as_ref()));
    written.map_or_else(|failure| Outcome::of_failure(case.variant.name, failure), |()| Ok(Outcome::Fine))
}

/// A wrong answer is written too, since that is what its author wants to look at.
fn write(
    harness: &Harness,
    case: &OneCase,
    out: Option<&DumpOutput>,
    png: Option<&Output>,
) -> Result<(), Failure> {
    let input = case.make_input(harness)?.input;
    harness.pools.on(harness.settings.most_threads(), || {
        let answer = FirstPass::run(&*case.variant.prepare(&input)?, &input).answer;
        if let Some(png) = png {
            let blank =
                || Error::new(format!("{} has nothing to draw: leave --png out", case.workload.name()));
            let picture = input.draw(Some(&answer), PICTURE_SIDE).ok_or_else(blank)?;
            png.save_with(|file| write_png(&picture, file))?;
        }
        out.map_or(Ok(()), |out| out.save(&case.request, &input, &answer))?;
        Ok(input.validate(&answer)?)
    })?
}
