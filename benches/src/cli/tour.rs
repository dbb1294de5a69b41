//! The tour: each headline workload at a size that takes seconds.

use std::time::Duration;

use super::{Outcome, run, select::Select};
use crate::{Bench, Error, harness::Settings};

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
    let run = run::execute(&plans, settings, None, false, typed)?;
    eprintln!(
        "That was a short tour on generated input. `list` shows all workloads, and `run --help` the options."
    );
    Ok(Outcome::of(&run))
}
