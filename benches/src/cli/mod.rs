//! The command line: this file parses and dispatches, and each command has its own.

mod agenda;
mod calibrate;
mod capacity;
mod compare;
mod dry_run;
mod dump;
mod list;
mod map_folder;
pub(crate) mod numbers;
mod options;
pub(crate) mod preset;
mod profile;
mod recorder;
mod report;
mod resume;
mod run;
mod select;
mod shard;
mod simulate;
mod suite;
mod sweep;
mod tour;

use std::{
    ffi::OsString,
    io::{self, Write},
    path::Path,
    process::ExitCode,
};

use clap::{CommandFactory, Parser};

use crate::{Bench, Error, files::Output, protocol};

/// Verifies and times variants of game-agent kernels side by side.
///
/// With no command, it gives a tour of about a minute on generated input.
#[derive(Parser)]
#[command(name = "swarmbench", version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// List the workloads with their variants and parameters
    List(list::Args),
    /// Verify variants, time them side by side and rank them
    Run(run::Args),
    /// Check answers without timing
    Verify(run::VerifyArgs),
    /// Write an input and one variant's answer as .npy files
    Dump(dump::Args),
    /// Turn run files into an HTML report, Markdown, CSV or Google Benchmark's JSON
    Report(report::Args),
    /// Judge whether cases became faster or slower
    Compare(compare::Args),
    /// Put several run files into one
    Merge(report::MergeArgs),
    /// Answer the contestant protocol on standard input, as `compare --exe` asks of both builds
    Contestant,
    /// Run a scenario from tick 0, and show its metrics, a picture or a trace
    Simulate(simulate::Args),
    /// Find the most agents whose tick fits a budget
    Capacity(capacity::Args),
    /// Measure this machine's memory bandwidth and timing noise
    Calibrate(calibrate::Args),
    /// Draw a flame graph of one case's passes
    Profile(profile::Args),
    /// Print a script with which a shell completes commands and options
    Completions {
        #[arg(value_enum, ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

/// How a command that was used rightly ends.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Fine = 0,
    /// A wrong answer, a failed case or a failed gate.
    Faulty = 1,
}

const BAD_USAGE: u8 = 2;

pub(crate) fn main(bench: &Bench, args: Vec<OsString>) -> ExitCode {
    let typed: Vec<String> = args.iter().map(|arg| arg.to_string_lossy().into_owned()).collect();
    let cli = match Cli::try_parse_from(args) {
        Ok(cli) => cli,
        Err(usage) => {
            // A closed stream leaves nowhere to say so.
            let _ = usage.print();
            return ExitCode::from(usage.exit_code() as u8);
        }
    };
    let outcome = match cli.command {
        None => tour::run(bench, typed),
        Some(Command::List(args)) => list::run(bench, &args),
        Some(Command::Run(args)) => run::run(bench, args, typed),
        Some(Command::Verify(args)) => run::verify(bench, args, typed),
        Some(Command::Dump(args)) => dump::run(bench, &args),
        Some(Command::Report(args)) => report::run(&args),
        Some(Command::Compare(args)) => compare::run(bench, &args),
        Some(Command::Merge(args)) => report::merge(&args),
        Some(Command::Contestant) => protocol::serve(bench).map(|()| Outcome::Fine),
        Some(Command::Simulate(args)) => simulate::run(bench, &args),
        Some(Command::Capacity(args)) => capacity::run(bench, &args),
        Some(Command::Calibrate(args)) => calibrate::run(&args, typed),
        Some(Command::Profile(args)) => profile::run(bench, args),
        Some(Command::Completions { shell }) => {
            let (program, mut script) = (typed.first().map(Path::new).and_then(Path::file_stem), Vec::new());
            let program = program.unwrap_or_default().to_string_lossy();
            clap_complete::generate(shell, &mut Cli::command(), program, &mut script);
            print(&String::from_utf8_lossy(&script)).map(|()| Outcome::Fine)
        }
    };
    ExitCode::from(outcome.map_or_else(
        |error| {
            eprintln!("error: {error}");
            BAD_USAGE
        },
        |outcome| outcome as u8,
    ))
}

/// Writes results to standard output. A reader that has left, such as `head`, is no error.
fn print(text: &str) -> Result<(), Error> {
    match io::stdout().lock().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(format!("standard output cannot be written: {error}")))
        }
        _ => Ok(()),
    }
}

/// Writes results to `out`, or else to standard output.
fn deliver(text: &str, out: Option<&Output>) -> Result<(), Error> {
    out.map_or_else(|| print(text), |out| out.save(text))
}
