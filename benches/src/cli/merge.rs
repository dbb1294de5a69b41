//! `merge`: several run files as one.

use std::path::PathBuf;

use swarmbench_reports::{Run, Shard};

use super::Outcome;
use crate::{
    contract::Error,
    host::output::{RunOutput, read_run},
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Run files
    #[arg(value_name = "RUN.json", required = true)]
    runs: Vec<PathBuf>,
    /// The merged run file, which may be one of those given; a finished one of that name is kept as FILE.bak
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Exit 1 if a run is unfinished, or a shard is missing, doubled or run under other conditions
    #[arg(long)]
    complete: bool,
}

/// Several runs as one.
pub(super) struct Merged {
    pub(super) run: Run,
    /// Whether all are finished, and hold each of their shards once.
    is_complete: bool,
}

pub(super) fn run(args: &Args) -> Result<Outcome, Error> {
    // It is claimed before the inputs are read, since it may be one of them.
    let mut out = RunOutput::claim(&args.out, &[])?;
    let merged = read_all(&args.runs)?;
    out.refuse_unfinished(Some(&merged.run))?;
    out.save(&merged.run)?;
    Ok(if args.complete && !merged.is_complete { Outcome::Faulty } else { Outcome::Fine })
}

/// Reads and merges `files`, and says what keeps them from being complete.
pub(super) fn read_all(files: &[PathBuf]) -> Result<Merged, Error> {
    let runs = files.iter().map(|file| read_run(file)).collect::<Result<Vec<_>, _>>()?;
    let given: usize = runs.iter().map(|run| run.cases.len()).sum();
    let machines = || runs.iter().flat_map(|run| &run.machines);
    let mut faults = Shard::faults(machines());
    let unlike = Shard::unlike_machines(machines());
    let unfinished = files.iter().zip(&runs).filter(|(_, run)| !run.is_finished());
    let unfinished: Vec<_> =
        unfinished.map(|(file, _)| format!("{} holds an unfinished run.", file.display())).collect();

    let run = Run::merge(runs);
    // Another file may hold the same run to its end.
    faults.extend(unfinished.into_iter().filter(|_| !run.is_finished()));
    faults.iter().for_each(|fault| eprintln!("warning: {}", fault.escape_debug()));
    unlike.iter().for_each(|kind| eprintln!("{}", kind.escape_debug()));
    if run.cases.len() < given {
        eprintln!("{} cases were given twice, and are kept once", given - run.cases.len());
    }
    Ok(Merged { run, is_complete: faults.is_empty() })
}
