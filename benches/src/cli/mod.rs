//! The command line: this file parses and dispatches, and each command has its own.

mod calibrate;
mod capacity;
mod compare;
mod completions;
mod contestant;
mod context;
mod dump;
mod example;
mod label;
mod list;
mod merge;
mod outcome;
mod profile;
mod report;
mod run;
mod simulate;
mod tour;

use std::{ffi::OsString, process::ExitCode};

use clap::{CommandFactory, Parser};
use swarmbench_engine::Simd;
use swarmbench_reports::terminal::Screen;

use self::{context::Context, outcome::Outcome};
use crate::{
    contract::{Error, erased::AnyWorkload},
    host::{build::Origin, screen, signals},
};

/// Verifies and times variants of game-agent kernels side by side.
///
/// With no command, it gives a tour of about a minute on generated input.
#[derive(Parser)]
#[command(name = "swarmbench", version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// Show all columns, however narrow the terminal is
    #[arg(long, global = true)]
    wide: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    /// List the workloads with their variants and parameters
    List(list::Args),
    /// Verify variants, time them side by side and rank them
    Run(run::Args),
    /// Check answers without timing
    Verify(run::VerifyArgs),
    /// Write an input and one variant's answer as .npy files, or draw them
    Dump(dump::Args),
    /// Turn run files into an HTML report, Markdown, CSV or Google Benchmark's JSON
    Report(report::Args),
    /// Judge whether cases became faster or slower
    Compare(compare::Args),
    /// Put several run files into one
    Merge(merge::Args),
    /// Answer the contestant protocol on standard input, as `compare --exe` asks of both builds
    Contestant,
    /// Print the C++ header, the Python module or an example with which to write a contestant
    Example(example::Args),
    /// Run a scenario from tick 0, and show its metrics, a picture or a trace
    Simulate(simulate::Args),
    /// Find the most agents whose tick fits a budget
    Capacity(capacity::Args),
    /// Measure this machine's memory bandwidth and timing noise
    Calibrate(calibrate::Args),
    /// Draw a flame graph of one case's passes
    Profile(profile::Args),
    /// Print a script with which a shell completes commands and options
    Completions(completions::Args),
}

pub(crate) fn main(workloads: &[AnyWorkload], origin: Origin, args: Vec<OsString>) -> ExitCode {
    let typed = args.iter().map(|arg| arg.to_string_lossy().into_owned()).collect();
    let cli = match Cli::try_parse_from(args) {
        Ok(cli) => cli,
        Err(usage) => {
            // A closed stream leaves nowhere to say so.
            _ = usage.print();
            return ExitCode::from(usage.exit_code() as u8);
        }
    };
    if let Err(unknown) = Simd::check_setting() {
        return ExitCode::from(Outcome::of_errors(&[Error::new(unknown)]) as u8);
    }
    signals::listen();
    let screen = if cli.wide { Screen::WIDE } else { screen::of_stdout() };
    let context = &Context { workloads, origin, typed, screen };
    let outcome = match cli.command {
        None => tour::run(context),
        Some(Command::List(args)) => list::run(context, &args),
        Some(Command::Run(args)) => run::run(context, args),
        Some(Command::Verify(args)) => run::verify(context, args),
        Some(Command::Dump(args)) => dump::run(context, &args),
        Some(Command::Report(args)) => report::run(context, &args),
        Some(Command::Compare(args)) => compare::run(context, &args),
        Some(Command::Merge(args)) => merge::run(&args),
        Some(Command::Contestant) => contestant::run(context),
        Some(Command::Example(args)) => example::run(&args),
        Some(Command::Simulate(args)) => simulate::run(context, &args),
        Some(Command::Capacity(args)) => capacity::run(context, args),
        Some(Command::Calibrate(args)) => calibrate::run(context, &args),
        Some(Command::Profile(args)) => profile::run(context, args),
        Some(Command::Completions(args)) => completions::run(context, &args, Cli::command()),
    };
    ExitCode::from(outcome.unwrap_or_else(|error| Outcome::of_errors(&[error])) as u8)
}
