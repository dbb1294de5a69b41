//! `compare`: two run files, or this build against an older one.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use swarmbench_reports::{Case, Comparison, Gate, Run, Status};

use super::{Outcome, deliver, numbers, options::Cache, print, report, select::Select};
use crate::{
    Bench, Error,
    files::Output,
    harness::{Duel, Fit, Harness, Settings, duel},
    machine,
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// OLD.json NEW.json; or, with --exe, workloads [default: all]
    #[arg(value_name = "FILE|WORKLOAD")]
    operands: Vec<PathBuf>,
    /// Time this build against an older one, interleaved; the way to gate CI
    #[arg(long, value_name = "OLD_BINARY")]
    exe: Option<PathBuf>,
    /// With --exe, the target time for each case and build [default: 1s]
    #[arg(long, value_parser = numbers::duration, requires = "exe")]
    time: Option<Duration>,
    /// With --exe, whether to evict caches before each pass [default: warm]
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
    /// A case whose answer changed
    Changed,
    /// A case that only one side has
    Missing,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Md,
    Json,
}

pub(super) fn run(bench: &Bench, args: &Args) -> Result<Outcome, Error> {
    let inputs = args.operands.iter().chain(&args.exe).map(PathBuf::as_path).chain(args.select.input_files());
    let out = args.out.as_deref().map(|out| Output::check(out, inputs)).transpose()?;
    let mut gate = Gate::default();
    gate.above = args.fail_above;
    [gate.on_inconclusive, gate.on_changed, gate.on_missing] =
        [FailOn::Inconclusive, FailOn::Changed, FailOn::Missing].map(|cause| args.fail_on.contains(&cause));

    let [old, new] = match (&args.exe, &args.operands[..]) {
        (Some(old), _) => interleave(bench, args, old)?,
        (None, _) if args.select != Select::default() => {
            return Err(Error::new("options that select cases need --exe; run files are compared whole"));
        }
        (None, [old, new]) => [report::read(old)?, report::read(new)?],
        (None, _) => return Err(Error::new("compare takes OLD.json NEW.json, or --exe OLD_BINARY")),
    };
    let comparison =
        if args.exe.is_some() { Comparison::interleaved } else { Comparison::of_files }(&old, &new, gate);
    if comparison.is_empty() {
        let shared =
            "no timed case has the same workload, variant, size, threads, seed, parameters and input";
        return Err(Error::new(format!(
            "there is nothing to compare: {shared}\n{}",
            comparison.to_terminal().trim_end()
        )));
    }
    let text = match args.format.or_else(|| report::format_of(args.out.as_deref())) {
        None => comparison.to_terminal(),
        Some(Format::Md) => comparison.to_markdown(),
        Some(Format::Json) => comparison.to_json(),
    };
    deliver(&text, out.as_ref())?;
    if out.is_some_and(|out| !out.is_stream()) {
        print(&comparison.to_terminal())?;
    }
    Ok(if comparison.failures().is_empty() { Outcome::Fine } else { Outcome::Faulty })
}

/// The old build's run and this one's, sampled in turns.
fn interleave(bench: &Bench, args: &Args, old_program: &Path) -> Result<[Run; 2], Error> {
    let names: Vec<String> = args.operands.iter().map(|name| name.to_string_lossy().into_owned()).collect();
    let plans = args.select.plans(bench, &names, None)?;
    // A bare name means the file here, if there is one, and not only a command on the path.
    let program =
        if old_program.is_file() { Path::new(".").join(old_program) } else { old_program.to_owned() };
    let refuse =
        |cause| Error::in_file(old_program, format!("not a swarmbench build that can be compared: {cause}"));
    let hello = duel::start(&program).map_err(|fault| refuse(fault.reason))?.hello.clone();
    let own = std::env::current_exe()
        .map_err(|error| Error::new(format!("this program cannot find itself: {error}")))?;

    let time = args.time.unwrap_or(Duration::from_secs(1));
    let mut settings =
        Settings { time: Some(time), cold: args.cache == Some(Cache::Cold), ..args.select.settings() };
    // Each process holds the input and its own tables.
    settings.memory_bytes /= 2;
    let harness = Harness::new(settings)?;
    for plan in &plans {
        if !matches!(harness.fit(plan)?, Fit::Whole) {
            return Err(Error::new(format!(
                "{} does not fit in memory twice at size {}",
                plan.workload.description.name,
                plan.requests[0].size()
            )));
        }
    }

    let mut runs = [(); 2].map(|()| Run::new(machine::computer_and_build()));
    let old = &mut runs[0].machines[0];
    for (name, field) in [
        ("simd", &mut old.simd),
        ("rustc", &mut old.rustc),
        ("profile", &mut old.profile),
        ("commit", &mut old.commit),
    ] {
        *field = hello.text(name).unwrap_or("unknown").to_owned();
    }
    let cases = plans.iter().map(|plan| plan.variants.len() * harness.settings.threads.len()).sum();
    let duel = Duel { harness: &harness, programs: [&program, &own], time, above: args.fail_above, cases };
    for (group, plan) in plans.iter().enumerate() {
        let sides =
            duel.run(plan, format!("{} {}/{}", plan.workload.description.name, group + 1, plans.len()))?;
        runs.iter_mut().zip(sides).for_each(|(run, cases)| run.cases.extend(cases));
    }

    // What only the old build has, where the selection would have taken it in.
    for (workload, variants) in hello.under("variants.").filter(|_| args.select.variant.is_empty()) {
        let own = bench.workloads.iter().find(|own| own.description.name == workload);
        let is_selected = names.iter().any(|name| name == workload)
            || (names.is_empty() && args.select.input_files().next().is_none());
        let gone = variants
            .split(',')
            .filter(|variant| is_selected && own.is_none_or(|own| own.variant(variant).is_none()));
        runs[0].cases.extend(gone.map(|variant| {
            let mut case = Case::default();
            (case.workload, case.variant, case.status) =
                (workload.to_owned(), variant.to_owned(), Status::Ok);
            case
        }));
    }
    Ok(runs)
}
