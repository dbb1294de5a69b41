//! The tour: each headline workload at a size that takes seconds, then the report.

use std::time::Duration;

use swarmbench_reports::{Run, html};

use super::{
    Outcome,
    agenda::Agenda,
    options::{GuestList, Options},
    print,
    recorder::Recorder,
};
use crate::{Bench, Error, files::Output, machine};

const TIME: Duration = Duration::from_millis(300);

pub(super) fn run(bench: &Bench, typed: Vec<String>) -> Result<Outcome, Error> {
    let has_stops = bench.workloads.iter().any(|workload| workload.description.tour_size.is_some());
    let mut agenda = Agenda::timing(false);
    for workload in &bench.workloads {
        let (mut options, size) = (Options::default(), workload.description.tour_size);
        options.timing.time = Some(TIME);
        options.select.size.extend(size);
        if !has_stops || size.is_some() {
            agenda.add(options.part(&[workload], &mut GuestList::default())?)?;
        }
    }
    agenda.check_that_any_fits()?;
    let folder = tempfile::Builder::new().prefix("swarmbench-tour-").tempdir();
    let folder = folder.map_err(|error| Error::new(format!("no folder for the report: {error}")))?.keep();
    let (run_file, page) = (folder.join("run.json"), folder.join("report.html"));
    let out = Output::check(&run_file, [])?;
    let run = agenda.run(Recorder::start(Run::new(machine::describe(typed)), 0, Some(out), false), false)?;
    Output::check(&page, [])?.save(&html::report(&run))?;
    eprintln!(
        "That was a short tour on generated input. `list` shows all workloads, and `run --help` the options."
    );
    print(&format!("Report: {}\n", page.display()))?;
    Ok(Outcome::of(&run))
}
