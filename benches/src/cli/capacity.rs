//! `capacity`: how many agents fit in a tick, for each variant and thread count.

use std::{path::PathBuf, time::Duration};

use serde_json::{Value, json};
use swarmbench_reports::{Run, Status};
use swarmbench_scenarios::scenario::json_number;

use super::{Context, Outcome, label::Label};
use crate::{
    contract::{Error, numbers},
    host::{
        build,
        output::{RunOutput, print},
    },
    measure::capacity::Budget,
    plan::{ContestantOptions, Options, Recorder, RunPlan, Select, capacity::Searched},
    protocol::Cache,
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A name from `list`
    workload: String,
    /// The time that a tick or pass may take, such as 16.6ms
    #[arg(long, value_name = "TIME", value_parser = numbers::budget)]
    budget: Duration,
    /// The percentage of ticks that must keep to it
    #[arg(long, value_name = "P", default_value = "99", value_parser = percentile)]
    percentile: f64,
    /// How each pass begins
    #[arg(long, value_enum, ignore_case = true, default_value = "frame")]
    cache: Cache,
    /// Save a run file for `report`; a finished one of that name is kept as RUN.json.bak
    #[arg(long, value_name = "RUN.json")]
    out: Option<PathBuf>,
    #[command(flatten)]
    label: Label,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    contestants: ContestantOptions,
    #[command(flatten)]
    select: Select,
}

fn percentile(text: &str) -> Result<f64, String> {
    let percent = text.trim().trim_start_matches('p').trim_end_matches('%').parse().ok();
    let percent = percent.filter(|&percent: &f64| (1.0..=99.99).contains(&percent) || percent == 100.0);
    percent.ok_or_else(|| "expected a number from 1 to 99.99, or 100 for the longest tick".to_owned())
}

pub(super) fn run(context: &Context, args: Args) -> Result<Outcome, Error> {
    if args.select.sizes().len() > 1 {
        return Err(Error::new("capacity finds the size itself: --size may give one to start from"));
    }
    let operands = [args.workload];
    // A suite would name sizes.
    args.select.workloads(context.workloads, &operands)?;
    let mut options = Options { contestants: args.contestants, select: args.select, ..Options::default() };
    options.timing.cache = Some(args.cache);
    let mut plan = RunPlan::timing(false);
    let inputs = plan.fill(context.workloads, &operands, &options)?;
    plan.check_that_sizes_vary()?;
    let out = args.out.as_ref().map(|out| RunOutput::claim(out, &inputs)).transpose()?;
    out.iter().try_for_each(|out| out.refuse_unfinished(None))?;
    let is_quiet = out.as_ref().is_some_and(|out| out.output().is_stdout());
    build::warn_if_debug();

    let recorder = Recorder::start(Run::new(args.label.on(context.machine())), 0, out, false);
    let mut rows = Vec::new();
    let searched = plan.find_capacities(Budget { time: args.budget, percent: args.percentile }, |searched| {
        let case = &searched.capacity.case;
        match &case.reason {
            None => rows.push(as_json(&searched)),
            Some(reason) if args.json || is_quiet => {
                eprintln!("{}: {} (threads {}): {reason}", case.status, case.variant, case.threads);
            }
            // The table has it.
            Some(_) => {}
        }
        recorder.add_capacity(searched.capacity)
    });
    let run = recorder.finish(searched.is_ok());
    let run = searched.and(run)?;
    if !is_quiet {
        print(&if args.json {
            format!("{:#}\n", Value::from(rows))
        } else {
            context.screen.capacities(&run)
        })?;
    }
    let is_faulty =
        run.capacities.iter().any(|found| matches!(found.case.status, Status::Wrong | Status::Failed));
    Ok(if is_faulty { Outcome::Faulty } else { Outcome::Fine })
}

fn as_json(Searched { capacity, tail }: &Searched) -> Value {
    json!({
        "variant": capacity.case.variant,
        "threads": capacity.case.threads,
        "cache": capacity.case.cache_mode(),
        "agents": capacity.agents,
        "agents_high": capacity.agents_high,
        "spare": capacity.spare,
        "limit": capacity.limit,
        "p50_ns": capacity.p50_ns,
        "p99_ns": tail.map(|tail| tail.p99.as_nanos() as u64),
        "max_ns": capacity.max_ns,
        "percentile": json_number(capacity.percentile),
        "percentile_ns": capacity.percentile_ns,
        "passes": capacity.passes,
        "params": capacity.case.params,
        "input": capacity.case.input.name,
    })
}
