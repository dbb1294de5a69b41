//! `report`: run files as a page, Markdown, CSV or Google Benchmark's JSON.

use std::{
    io::{self, IsTerminal},
    path::{Path, PathBuf},
    time::Duration,
};

use clap::ValueEnum;
use swarmbench_reports::{Document, export, html, terminal::Screen};

use super::{Context, Outcome, merge};
use crate::{
    contract::{Error, numbers},
    host::output::{Kind, Output},
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Run files; several machines are shown side by side, and several builds as a history
    #[arg(value_name = "RUN.json", required = true)]
    runs: Vec<PathBuf>,
    /// [default: md or csv if --out ends so, table on a terminal, else html]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,
    /// Write to this file instead of standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Say whether each p99 pass fits in this time, such as 2ms [default: the one that the run was given]
    #[arg(long, value_name = "TIME", value_parser = numbers::budget)]
    budget: Option<Duration>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// One page that works offline
    Html,
    /// The tables and the verdict that `run` prints
    Table,
    /// Markdown for a pull-request comment
    Md,
    /// One row a case
    Csv,
    /// Google Benchmark's JSON, with each case's median
    Gbench,
    /// The same with every round as a repetition, for compare.py's test of significance
    GbenchRounds,
}

pub(super) fn run(context: &Context, args: &Args) -> Result<Outcome, Error> {
    let usual = if args.out.is_none() && io::stdout().is_terminal() { Format::Table } else { Format::Html };
    let format = args.format.or_else(|| format_of(args.out.as_deref())).unwrap_or(usual);
    let screen = if args.out.is_none() { context.screen } else { Screen::WIDE };
    let (document, render): (_, &dyn Fn(&_) -> String) = match format {
        Format::Table => (Document::Tables, &|run| screen.report(run)),
        Format::Html => (Document::Html, &html::report),
        Format::Md => (Document::Markdown, &export::markdown),
        Format::Csv => (Document::Csv, &export::csv),
        Format::Gbench => (Document::Gbench, &export::gbench),
        Format::GbenchRounds => (Document::Gbench, &export::gbench_rounds),
    };
    let out = Output::claim_or_stdout(args.out.as_deref(), Kind::Document(document), &args.runs)?;
    let mut run = merge::read_all(&args.runs)?.run;
    if let Some(budget) = args.budget {
        run.set_budget(budget.as_nanos() as u64);
    }
    out.save(&render(&run))?;
    // The reader of a page or of Markdown in a file gets its answer at once.
    if args.out.is_some() && matches!(format, Format::Html | Format::Md) {
        run.verdict().iter().for_each(|line| eprint!("{}", context.screen.paragraph(line)));
    }
    Ok(Outcome::Fine)
}

/// The format that a file's extension names.
pub(super) fn format_of<F: ValueEnum>(file: Option<&Path>) -> Option<F> {
    F::from_str(file?.extension()?.to_str()?, true).ok()
}
