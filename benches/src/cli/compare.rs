//! `compare`: two run files, or this build against an older one.

use std::{path::PathBuf, time::Duration};

use swarmbench_reports::{Comparison, Document, Gate, GateResult, Run};

use super::{Context, Outcome, report};
use crate::{
    contract::{Error, numbers},
    host::{
        machine,
        output::{Kind, Output, print, read_run},
        screen,
    },
    plan::{Options, RunPlan, Select, build_comparison::BuildComparison},
    protocol::Cache,
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// OLD.json NEW.json; or, with --exe, workloads and a suite as for `run` [default: all workloads]
    #[arg(value_name = "FILE|WORKLOAD|SUITE")]
    operands: Vec<PathBuf>,
    /// Time this build against an older one, interleaved; the way to gate CI
    #[arg(long, value_name = "OLD_BINARY")]
    exe: Option<PathBuf>,
    /// With --exe, the target time for each case and build [default: 1s]
    #[arg(long, value_parser = numbers::duration, requires = "exe")]
    time: Option<Duration>,
    /// With --exe, how each pass begins [default: warm]
    #[arg(long, value_enum, ignore_case = true, requires = "exe")]
    cache: Option<Cache>,
    /// Exit 1 if a case is surely slower by more than this, such as 5%
    #[arg(long, value_name = "PERCENT", value_parser = numbers::percent)]
    fail_above: Option<f64>,
    /// Also exit 1 for these
    #[arg(long, value_enum, value_name = "A,B", value_delimiter = ',', ignore_case = true)]
    fail_on: Vec<FailOn>,
    /// [default: md or json if --out ends so, else a table]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,
    /// Write to this file, and print the table
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    select: Select,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum FailOn {
    /// A case that noise or drift leaves undecided
    Inconclusive,
    /// A case whose answer changed, which fails without this too
    Changed,
    /// A case that only one side has
    Missing,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Md,
    Json,
}

pub(super) fn run(context: &Context, args: &Args) -> Result<Outcome, Error> {
    let format = args.format.or_else(|| report::format_of(args.out.as_deref()));
    let document = match format {
        None => Document::ComparisonTable,
        Some(Format::Md) => Document::ComparisonMarkdown,
        Some(Format::Json) => Document::ComparisonJson,
    };
    let (out, [old, new]) = args.runs(context, Kind::Document(document))?;
    let compare = if args.exe.is_some() { Comparison::interleaved } else { Comparison::of_files };
    let comparison = compare(&old, &new, args.gate());
    let result = comparison.result();
    if matches!(result, GateResult::CannotJudge(_)) && !comparison.has_times() {
        return Err(Error::new(format!(
            "there is nothing to compare\n{}",
            comparison.to_screen(screen::of_stderr()).trim_end()
        )));
    }
    out.save(&match format {
        None if out.is_stdout() => comparison.to_screen(context.screen),
        None => comparison.to_terminal(),
        Some(Format::Md) => comparison.to_markdown(),
        Some(Format::Json) => comparison.to_json(),
    })?;
    if !out.is_stream() {
        print(&comparison.to_screen(context.screen))?;
    }
    match result {
        GateResult::Pass => Ok(Outcome::Fine),
        GateResult::Fail(_) => Ok(Outcome::Faulty),
        GateResult::CannotJudge(cause) => Err(Error::new(format!("no case can be judged: {cause}"))),
    }
}

impl Args {
    fn gate(&self) -> Gate {
        let mut gate = Gate::default();
        gate.above = self.fail_above;
        gate.on_inconclusive = self.fail_on.contains(&FailOn::Inconclusive);
        gate.on_missing = self.fail_on.contains(&FailOn::Missing);
        gate
    }

    /// The output of some `kind`, which is claimed first, and the old and the new run.
    fn runs(&self, context: &Context, kind: Kind) -> Result<(Output, [Run; 2]), Error> {
        let claim = |inputs: &[PathBuf]| Output::claim_or_stdout(self.out.as_deref(), kind, inputs);
        let Some(old_executable) = &self.exe else {
            return match &self.operands[..] {
                _ if self.select != Select::default() => {
                    Err(Error::new("options that select cases need --exe; run files are compared whole"))
                }
                [old, new] => Ok((claim(&self.operands)?, [read_run(old)?, read_run(new)?])),
                _ => Err(Error::new("compare takes OLD.json NEW.json, or --exe OLD_BINARY")),
            };
        };
        let operands: Vec<String> =
            self.operands.iter().map(|name| name.to_string_lossy().into_owned()).collect();
        let mut options = Options { select: self.select.clone(), ..Options::default() };
        options.timing.time = self.time;
        options.timing.cache = self.cache;
        let mut plan = RunPlan::timing(false);
        let mut inputs = plan.fill(context.workloads, &operands, &options)?;
        inputs.push(old_executable.clone());
        let out = claim(&inputs)?;
        let builds = BuildComparison {
            all: context.workloads,
            selects_all: operands.is_empty() && self.select.takes_every_workload(),
            old_executable,
            above: self.fail_above,
        };
        Ok((out, builds.run(&plan, machine::computer_and_build(context.origin))?))
    }
}
