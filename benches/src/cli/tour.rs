//! The tour: each headline workload at a size that takes seconds, then the report.

use std::time::Duration;

use swarmbench_reports::html;

use super::{Outcome, print, run, select::Select};
use crate::{Bench, Error, files::Output, harness::Settings};

const TIME: Duration = Duration::from_millis(300);

pub(super) fn run(bench: &Bench, typed: Vec<String>) -> Result<Outcome, Error> {
    let descriptions = || bench.workloads.iter().map(|workload| &workload.description);
    let has_stops = descriptions().any(|description| description.tour_size.is_some());
    let mut plans = Vec::new();
    for description in descriptions().filter(|description| !has_stops || description.tour_size.is_some()) {
        let mut select = Select::default();
        select.size.extend(description.tour_size);
        plans.extend(select.plans(bench, &[description.name.to_owned()], None)?);
    }
    let settings = Settings { time: Some(TIME), ..Select::default().settings() };
    let folder = tempfile::Builder::new().prefix("swarmbench-tour-").tempdir();
    let folder = folder.map_err(|error| Error::new(format!("no folder for the report: {error}")))?.keep();
    let (run_file, page) = (folder.join("run.json"), folder.join("report.html"));
    let run = run::execute(&plans, settings, Some(Output::check(&run_file, [])?), false, typed)?;
    Output::check(&page, [])?.save(&html::report(&run))?;
    eprintln!(
        "That was a short tour on generated input. `list` shows all workloads, and `run --help` the options."
    );
    print(&format!("Report: {}\n", page.display()))?;
    Ok(Outcome::of(&run))
}
