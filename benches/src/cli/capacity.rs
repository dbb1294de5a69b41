//! `capacity`: how many agents fit in a tick, for each variant and thread count.

use std::time::Duration;

use serde_json::{Value, json};
use swarmbench_reports::{Status, terminal, units};

use super::{Outcome, numbers, print, select::Select};
use crate::{
    Bench, Error, Request, Source,
    contract::json_number,
    harness::{Budget, Capacity, Harness, Limit, Plan, Settings, Tail},
    machine,
};

/// A trial is at least 300 passes, so at this budget each takes five hours.
const MAX_BUDGET: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
pub(super) struct Args {
    /// A name from `list`
    workload: String,
    /// The time that a tick or pass may take, such as 16.6ms
    #[arg(long, value_name = "TIME", value_parser = budget)]
    budget: Duration,
    /// The percentage of ticks that must keep to it
    #[arg(long, value_name = "P", default_value = "99", value_parser = percentile)]
    percentile: f64,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    select: Select,
}

fn budget(text: &str) -> Result<Duration, String> {
    let time = Some(numbers::duration(text)?).filter(|time| !time.is_zero() && *time <= MAX_BUDGET);
    time.ok_or_else(|| "expected a time above 0 and up to a minute".to_owned())
}

fn percentile(text: &str) -> Result<f64, String> {
    let percent = text.trim().trim_start_matches('p').trim_end_matches('%').parse().ok();
    let percent = percent.filter(|&percent: &f64| (1.0..=99.99).contains(&percent) || percent == 100.0);
    percent.ok_or_else(|| "expected a number from 1 to 99.99, or 100 for the longest tick".to_owned())
}

struct Row {
    variant: &'static str,
    threads: usize,
    capacity: Capacity,
}

pub(super) fn run(bench: &Bench, args: &Args) -> Result<Outcome, Error> {
    if args.select.size.len() > 1 {
        return Err(Error::new("capacity finds the size itself: --size may give one to start from"));
    }
    let plans = args.select.plans(bench, std::slice::from_ref(&args.workload), None)?;
    let is_given = |source: &Source| plans.iter().any(|plan| plan.requests[0].file(*source).is_some());
    if let Some(source) = [Source::Scen, Source::Input].into_iter().find(is_given) {
        return Err(Error::new(format!("capacity varies the size, which {} fixes", source.option())));
    }
    if machine::is_debug_build() {
        eprintln!("warning: this is a debug build, so its times mean nothing; build with --release");
    }

    let budget = Budget { time: args.budget, percent: args.percentile };
    let (mut outcome, mut all) = (Outcome::Fine, Vec::new());
    for plan in &plans {
        let rows = search(plan, &args.select.settings(), budget, &mut outcome)?;
        all.extend(rows.iter().map(|row| as_json(row, &plan.requests[0], budget)));
        if !args.json {
            print(&as_table(&rows, plan, budget))?;
        }
    }
    if args.json {
        print(&format!("{:#}\n", Value::from(all)))?;
    }
    Ok(outcome)
}

/// A row for each case of `plan` that is right. The others are reported as they are found.
fn search(
    plan: &Plan,
    settings: &Settings,
    budget: Budget,
    outcome: &mut Outcome,
) -> Result<Vec<Row>, Error> {
    let mut rows = Vec::new();
    for &threads in &settings.threads {
        let harness = Harness::new(Settings { threads: vec![threads], ..settings.clone() })?;
        for &variant in &plan.variants {
            let requests = vec![Request { threads, ..plan.requests[0].clone() }];
            let case = Plan { variants: vec![variant], named: true, requests, ..plan.clone() };
            match harness.capacity(&case, budget)? {
                Ok(capacity) => rows.push(Row { variant: variant.name, threads, capacity }),
                Err(fault) => {
                    eprintln!("{}: {} (threads {threads}): {}", fault.status, variant.name, fault.reason);
                    if fault.status != Status::Skipped {
                        *outcome = Outcome::Faulty;
                    }
                }
            }
        }
    }
    Ok(rows)
}

impl Row {
    fn agents(&self) -> usize {
        self.capacity.best.map_or(0, |best| best.0)
    }

    fn ns(&self, time: impl Fn(Tail) -> Duration) -> Option<u64> {
        self.capacity.best.map(|best| time(best.1).as_nanos() as u64)
    }

    fn limit(&self) -> &'static str {
        match self.capacity.limit {
            Limit::Time => "time",
            Limit::Memory => "memory",
            Limit::Size => "size",
        }
    }
}

fn as_json(row: &Row, request: &Request, budget: Budget) -> Value {
    json!({
        "variant": row.variant,
        "threads": row.threads,
        "agents": row.agents(),
        "limit": row.limit(),
        "p50_ns": row.ns(|tail| tail.p50),
        "p99_ns": row.ns(|tail| tail.p99),
        "max_ns": row.ns(|tail| tail.max),
        "percentile": json_number(budget.percent),
        "percentile_ns": row.ns(|tail| tail.asked),
        "passes": row.capacity.best.map_or(0, |best| best.1.passes),
        "params": request.params,
    })
}

fn as_table(rows: &[Row], plan: &Plan, budget: Budget) -> String {
    let (description, request) = (&plan.workload.description, &plan.requests[0]);
    let (asked, count) = (format!("p{}", budget.percent), format!("{} count", description.item));
    let cells = rows.iter().map(|row| {
        let times = [row.ns(|tail| tail.p50), row.ns(|tail| tail.asked), row.ns(|tail| tail.max)];
        let [p50, asked, max] =
            times.map(|ns| ns.map_or_else(|| "-".to_owned(), |ns| units::time(ns as f64)));
        let count = units::count(row.agents() as u64);
        [row.threads.to_string(), row.variant.to_owned(), count, p50, asked, max, row.limit().to_owned()]
    });
    let is_changed = |&(name, value): &(&String, &Value)| {
        description.params.iter().any(|param| param.name == name && param.default != *value)
    };
    let changed = request.params.iter().filter(is_changed);
    let changed: String = changed.map(|(name, value)| format!(", {name}={}", units::value(value))).collect();
    format!(
        "{} ({}{changed}): the most whose {asked} {} fits in {}\n{}{}\n\n",
        description.name,
        request.input_name(),
        if description.is_scenario { "tick" } else { "pass" },
        units::time(budget.time.as_nanos() as f64),
        terminal::list(&["threads", "variant", &count, "p50", &asked, "max", "limited by"], cells),
        " Each size was verified, and fitted in two fresh runs. One at most 5% larger did not fit.",
    )
}
