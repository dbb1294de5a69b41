//! `report` and `merge`, which read run files and write one thing.

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use swarmbench_reports::{Run, Shard, export, html};

use super::{Outcome, deliver};
use crate::{
    Error,
    files::{self, Output},
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Run files; several are shown side by side
    #[arg(value_name = "RUN.json", required = true)]
    runs: Vec<PathBuf>,
    /// [default: md or csv if --out ends so, else html]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,
    /// Write to this file instead of standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

#[derive(clap::Args)]
pub(super) struct MergeArgs {
    /// Run files
    #[arg(value_name = "RUN.json", required = true)]
    runs: Vec<PathBuf>,
    /// The merged run file, which may be one of those given
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Exit 1 if a shard is missing, doubled or unfinished
    #[arg(long)]
    complete: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// One page that works offline
    Html,
    /// Markdown for a pull-request comment
    Md,
    /// One row a case
    Csv,
    /// Google Benchmark's JSON
    Gbench,
}

pub(super) fn run(args: &Args) -> Result<Outcome, Error> {
    let out = args
        .out
        .as_deref()
        .map(|out| Output::check(out, args.runs.iter().map(PathBuf::as_path)))
        .transpose()?;
    let (run, _) = read_all(&args.runs)?;
    let text = match args.format.or_else(|| format_of(args.out.as_deref())).unwrap_or(Format::Html) {
        Format::Html => html::report(&run),
        Format::Md => export::markdown(&run),
        Format::Csv => export::csv(&run),
        Format::Gbench => export::gbench(&run),
    };
    deliver(&text, out.as_ref()).map(|()| Outcome::Fine)
}

pub(super) fn merge(args: &MergeArgs) -> Result<Outcome, Error> {
    let out = Output::check(&args.out, [])?;
    let (run, is_complete) = read_all(&args.runs)?;
    out.save(&run.to_json())?;
    Ok(if args.complete && !is_complete { Outcome::Faulty } else { Outcome::Fine })
}

/// The format that a file's extension names.
pub(super) fn format_of<F: ValueEnum>(file: Option<&Path>) -> Option<F> {
    F::from_str(file?.extension()?.to_str()?, true).ok()
}

pub(super) fn read(file: &Path) -> Result<Run, Error> {
    Run::from_json(&files::read_text(file)?).map_err(|error| match error.line() {
        Some(line) => Error::at_line(file, line, error),
        None => Error::in_file(file, error),
    })
}

/// The runs as one, and whether they hold each of their shards once and whole.
fn read_all(files: &[PathBuf]) -> Result<(Run, bool), Error> {
    let runs = files.iter().map(|file| read(file)).collect::<Result<Vec<_>, _>>()?;
    let given: usize = runs.iter().map(|run| run.cases.len()).sum();
    let faults = Shard::faults(runs.iter().flat_map(|run| &run.machines));
    faults.iter().for_each(|fault| eprintln!("warning: {}", fault.escape_debug()));
    let merged = Run::merge(runs);
    if merged.cases.len() < given {
        eprintln!("{} cases were given twice, and are kept once", given - merged.cases.len());
    }
    Ok((merged, faults.is_empty()))
}
