//! `run`, and `verify`, which is a run without times.

use std::{path::PathBuf, time::Duration};

use swarmbench_reports::{Run, terminal};

use super::{Outcome, numbers, print, recorder::Recorder, select::Select};
use crate::{
    Bench, Error,
    files::Output,
    harness::{Fit, Harness, Plan, Settings},
    machine,
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The target time for each case; at least 5 rounds run
    #[arg(long, default_value = "1s", value_parser = numbers::duration)]
    time: Duration,
    /// The variant that speed-ups are against [default: reference, else the slowest]
    #[arg(long, value_name = "VARIANT")]
    baseline: Option<String>,
    /// Rank the values of this parameter together
    #[arg(long, value_name = "K")]
    across: Option<String>,
    /// Whether to evict caches and branch history before each pass
    #[arg(long, value_enum, default_value = "warm", ignore_case = true)]
    cache: Cache,
    #[command(flatten)]
    shared: VerifyArgs,
}

#[derive(clap::Args)]
pub(super) struct VerifyArgs {
    /// Names from `list` [default: all]
    #[arg(value_name = "WORKLOAD")]
    workloads: Vec<String>,
    /// Save the run file, after each group
    #[arg(long, value_name = "RUN.json")]
    out: Option<PathBuf>,
    /// Print the run file instead of tables
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    select: Select,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Cache {
    Warm,
    Cold,
}

pub(super) fn run(bench: &Bench, args: Args, typed: Vec<String>) -> Result<Outcome, Error> {
    let Args { time, baseline, across, cache, shared } = args;
    let plans = shared.select.plans(bench, &shared.workloads, across.as_deref())?;
    let selected = plans.iter().flat_map(|plan| &plan.variants).map(|variant| variant.name);
    if let Some(name) = baseline.as_deref().filter(|&name| !selected.clone().any(|known| known == name)) {
        return Err(Error::unknown("selected variant", name, selected));
    }
    let settings =
        Settings { time: Some(time), cold: cache == Cache::Cold, baseline, ..shared.select.settings() };
    shared.execute(&plans, settings, typed)
}

pub(super) fn verify(bench: &Bench, args: VerifyArgs, typed: Vec<String>) -> Result<Outcome, Error> {
    args.execute(&args.select.plans(bench, &args.workloads, None)?, args.select.settings(), typed)
}

impl VerifyArgs {
    fn execute(&self, plans: &[Plan], settings: Settings, typed: Vec<String>) -> Result<Outcome, Error> {
        let out = self.out.as_deref().map(|out| Output::check(out, self.select.input_files())).transpose()?;
        Ok(Outcome::of(&execute(plans, settings, out, self.json, typed)?))
    }
}

impl Outcome {
    pub(super) fn of(run: &Run) -> Self {
        if run.has_faults() { Self::Faulty } else { Self::Fine }
    }
}

/// Runs the groups in turn, showing and saving each as it ends.
pub(super) fn execute(
    plans: &[Plan],
    settings: Settings,
    out: Option<Output>,
    json: bool,
    typed: Vec<String>,
) -> Result<Run, Error> {
    let table = if settings.time.is_some() { terminal::timings } else { terminal::verdicts };
    let harness = Harness::new(settings)?;
    let fits = plans.iter().map(|plan| harness.fit(plan)).collect::<Result<Vec<_>, _>>()?;
    if let Some(Fit::Not(reason)) = fits.first().filter(|_| fits.iter().all(|fit| matches!(fit, Fit::Not(_))))
    {
        return Err(Error::new(format!("{} does not fit: {reason}", plans[0].workload.description.name)));
    }
    if harness.settings.time.is_some() {
        machine::warn_of_debug_build();
    }

    let recorder = Recorder::start(Run::new(machine::describe(typed)), out, json);
    let ran = plans.iter().zip(&fits).enumerate().try_for_each(|(group, (plan, fit))| {
        let label = format!("{} {}/{}", plan.workload.description.name, group + 1, plans.len());
        let mut cases = harness.run(plan, fit, label)?;
        cases.iter_mut().for_each(|case| case.group = group);
        let shown = if json { Ok(()) } else { print(&table(&cases)) };
        recorder.add(cases).and(shown)
    });
    let run = recorder.finish();
    ran.and(run)
}
