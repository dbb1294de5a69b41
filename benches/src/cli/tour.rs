//! The tour: each headline workload at a size that takes seconds, as one table and a report.

use std::time::Duration;

use swarmbench_reports::{Document, Run, html};

use super::{Context, Outcome};
use crate::{
    contract::{Error, REFERENCE},
    host::output::{Kind, Output, RunOutput, print},
    plan::{Contestants, Options, Recorder, RunPlan},
};

/// With some 130 cases, their inputs and their checks, it makes about a minute.
const TIME: Duration = Duration::from_millis(150);

pub(super) fn run(context: &Context) -> Result<Outcome, Error> {
    let has_stops = context.workloads.iter().any(|workload| workload.description.tour_size.is_some());
    let mut plan = RunPlan::timing(false);
    for workload in context.workloads {
        let size = workload.description.tour_size;
        let mut options = Options::default();
        options.timing.time = Some(TIME);
        options.select.size.push(size.into_iter().collect());
        if !has_stops || size.is_some() {
            plan.add(options.part(&[workload], &mut Contestants::default())?)?;
        }
    }
    // Where another variant is the baseline, the reference only checks the answers.
    for group in plan.groups.iter_mut().map(|planned| &mut planned.group) {
        if group.workload.typical().is_some_and(|typical| typical != REFERENCE) {
            group.variants.retain(|variant| variant.name != REFERENCE);
        }
    }
    plan.check_that_any_starts()?;

    let folder = tempfile::Builder::new().prefix("swarmbench-tour-").tempdir();
    let folder = folder.map_err(|error| Error::new(format!("no folder for the report: {error}")))?.keep();
    let out = RunOutput::claim(&folder.join("run.json"), &[])?;
    let finished = plan.run(Recorder::start(Run::new(context.machine()), 0, Some(out), false), None)?;
    let page = folder.join("report.html");
    Output::claim(&page, Kind::Document(Document::Html), &[])?.save(&html::report(&finished.run))?;
    let next = "`list` shows all workloads and variants, and `run --help` the options.";
    let screen = context.screen;
    print(&format!("{}{}Report: {}\n", screen.tour(&finished.run), screen.paragraph(next), page.display()))?;
    Ok(Outcome::of_run(&finished))
}
