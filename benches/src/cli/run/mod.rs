//! `run`, and `verify`, which is a run without times.

mod dry_run;

use std::path::PathBuf;

use swarmbench_reports::{Machine, Run};

use super::{Context, Outcome, label::Label};
use crate::{
    contract::Error,
    host::output::{RunOutput, read_run},
    plan::{ContestantOptions, Digests, Options, Recorder, RunPlan, Select, ShardChoice, resume},
};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    shared: Shared,
    /// Also count cycles, instructions, cache misses and branch misses, where Linux allows it
    #[arg(long)]
    counters: bool,
    #[command(flatten)]
    label: Label,
    #[command(flatten)]
    options: Options,
}

#[derive(clap::Args)]
pub(super) struct VerifyArgs {
    #[command(flatten)]
    shared: Shared,
    #[command(flatten)]
    contestants: ContestantOptions,
    #[command(flatten)]
    select: Select,
}

#[derive(clap::Args)]
struct Shared {
    /// Names from `list`, or a suite: a .toml file, quick, ci or huge [default: all workloads]
    #[arg(value_name = "WORKLOAD|SUITE")]
    operands: Vec<String>,
    /// Save the run file, after each group; a finished one of that name is kept as RUN.json.bak
    #[arg(long, value_name = "RUN.json")]
    out: Option<PathBuf>,
    /// Print JSON instead of tables
    #[arg(long)]
    json: bool,
    /// Print the cases with their estimated time and memory, and run none
    #[arg(long)]
    dry_run: bool,
    /// Run only the Ith of N parts of about equal cost, counted from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<ShardChoice>,
    /// Keep what --out holds, and run only the groups that it lacks
    #[arg(long, requires = "out")]
    resume: bool,
}

pub(super) fn run(context: &Context, args: Args) -> Result<Outcome, Error> {
    args.shared.execute(
        context,
        args.label.on(context.machine()),
        &args.options,
        RunPlan::timing(args.counters),
    )
}

pub(super) fn verify(context: &Context, args: VerifyArgs) -> Result<Outcome, Error> {
    let VerifyArgs { shared, contestants, select } = args;
    let options = Options { contestants, select, ..Options::default() };
    shared.execute(context, context.machine(), &options, RunPlan::verifying())
}

impl Shared {
    fn execute<'a>(
        &self,
        context: &Context<'a>,
        mut machine: Machine,
        options: &Options,
        mut plan: RunPlan<'a>,
    ) -> Result<Outcome, Error> {
        let inputs = plan.fill(context.workloads, &self.operands, options)?;
        if !self.dry_run {
            plan.check_that_any_starts()?;
        }
        let out = self
            .out
            .as_ref()
            .filter(|_| !self.dry_run)
            .map(|out| RunOutput::claim(out, &inputs))
            .transpose()?;

        let digests = Digests::default();
        machine.shard = self.shard.map(|shard| shard.keep(&mut plan, &digests));
        if self.out.is_some() || self.json {
            plan.set_keys(&digests);
        }
        let (run, machine) = self.begin(out.as_ref(), machine, &mut plan)?;
        if self.dry_run {
            return dry_run::show(&plan, self.json, context.screen);
        }
        let is_quiet = self.json || out.as_ref().is_some_and(|out| out.output().is_stdout());
        let screen = (!is_quiet).then_some(context.screen);
        Ok(Outcome::of_run(&plan.run(Recorder::start(run, machine, out, self.json), screen)?))
    }

    /// The run to add to, and the index of `machine` in it. A dry run has claimed no `out`, and only reads it.
    fn begin(
        &self,
        out: Option<&RunOutput>,
        machine: Machine,
        plan: &mut RunPlan,
    ) -> Result<(Run, usize), Error> {
        let Some(file) = self.out.as_ref().filter(|_| self.resume) else {
            out.map_or(Ok(()), |out| out.refuse_unfinished(None))?;
            return Ok((Run::new(machine), 0));
        };
        let saved = match out {
            Some(out) if out.output().is_stream() => {
                return Err(Error::in_file(
                    file,
                    "cannot be resumed: it is a device, a pipe or an open stream",
                ));
            }
            Some(out) => out.previous().cloned(),
            None => file.metadata().is_ok_and(|found| found.len() > 0).then(|| read_run(file)).transpose()?,
        };
        match saved {
            Some(saved) => resume::take_up(file, saved, machine, plan),
            None => Ok((Run::new(machine), 0)),
        }
    }
}
