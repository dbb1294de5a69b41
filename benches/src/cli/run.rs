//! `run`, and `verify`, which is a run without times.

use std::path::PathBuf;

use swarmbench_reports::Run;

use super::{
    Outcome,
    agenda::Agenda,
    dry_run,
    options::{GuestList, Guests, Options},
    recorder::Recorder,
    resume,
    select::Select,
    shard::Place,
    suite::Suite,
};
use crate::{Bench, Error, files::Output, machine};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    shared: Shared,
    /// Also count cycles, instructions, cache misses and branch misses, where Linux allows it
    #[arg(long)]
    counters: bool,
    #[command(flatten)]
    options: Options,
}

#[derive(clap::Args)]
pub(super) struct VerifyArgs {
    #[command(flatten)]
    shared: Shared,
    #[command(flatten)]
    guests: Guests,
    #[command(flatten)]
    select: Select,
}

#[derive(clap::Args)]
struct Shared {
    /// Names from `list`, or a suite: a .toml file, quick, ci or huge [default: all workloads]
    #[arg(value_name = "WORKLOAD|SUITE")]
    operands: Vec<String>,
    /// Save the run file, after each group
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
    shard: Option<Place>,
    /// Keep what --out holds, and run only the groups that it lacks
    #[arg(long, requires = "out")]
    resume: bool,
}

pub(super) fn run(bench: &Bench, args: Args, typed: Vec<String>) -> Result<Outcome, Error> {
    args.shared.execute(bench, &args.options, Agenda::timing(args.counters), typed)
}

pub(super) fn verify(bench: &Bench, args: VerifyArgs, typed: Vec<String>) -> Result<Outcome, Error> {
    let VerifyArgs { shared, guests, select } = args;
    shared.execute(bench, &Options { guests, select, ..Options::default() }, Agenda::verifying(), typed)
}

impl Shared {
    fn execute<'a>(
        &self,
        bench: &'a Bench,
        options: &Options,
        mut agenda: Agenda<'a>,
        typed: Vec<String>,
    ) -> Result<Outcome, Error> {
        let suite = self.fill(&mut agenda, bench, options)?;
        let inputs = agenda.files().into_iter().chain(suite.as_deref());
        let out = self.out.as_deref().map(|out| Output::check(out, inputs)).transpose()?;
        if !self.dry_run {
            agenda.check_that_any_fits()?;
        }

        let mut machine = machine::describe(typed);
        machine.shard = self.shard.map(|place| place.keep(&mut agenda));
        if out.is_some() || self.json {
            resume::set_keys(&mut agenda);
        }
        let (run, machine) = match self.out.as_deref().filter(|_| self.resume) {
            Some(file) if out.as_ref().is_some_and(Output::is_stream) => {
                return Err(Error::in_file(file, "cannot be resumed: it is a device or a pipe"));
            }
            Some(file) => resume::take_up(file, machine, &mut agenda)?,
            None => (Run::new(machine), 0),
        };
        if self.dry_run {
            return dry_run::show(&agenda, self.json).map(|()| Outcome::Fine);
        }
        Ok(Outcome::of(&agenda.run(Recorder::start(run, machine, out, self.json), self.json)?))
    }

    /// Adds the groups that the operands name, and gives the suite's file if one is among them.
    fn fill<'a>(
        &self,
        agenda: &mut Agenda<'a>,
        bench: &'a Bench,
        options: &Options,
    ) -> Result<Option<PathBuf>, Error> {
        let (mut suites, mut names) = (Vec::new(), Vec::new());
        for operand in &self.operands {
            match Suite::open(bench, operand)? {
                Some(suite) => suites.push(suite),
                None => names.push(operand.clone()),
            }
        }
        match &suites[..] {
            [] => agenda
                .add(options.part(&options.select.workloads(bench, &names)?, &mut GuestList::default())?)?,
            [suite] => suite.fill(agenda, bench, &names, options)?,
            _ => return Err(Error::new("give one suite at a time")),
        }
        Ok(suites.pop().map(|suite| suite.file))
    }
}

impl Outcome {
    pub(super) fn of(run: &Run) -> Self {
        if run.has_faults() { Self::Faulty } else { Self::Fine }
    }
}
