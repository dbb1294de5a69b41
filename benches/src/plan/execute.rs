//! Runs the groups of a plan in turn, and records each as it ends.

use std::rc::Rc;

use swarmbench_reports::{Case, Run, terminal::Screen};

use super::{
    Fit, Recorder, RunPlan,
    run_group::{self, GroupResult},
    run_plan::{PlannedGroup, is_one_of_a_folder},
};
use crate::{
    contract::{Error, Failure, Fault},
    host::{build, output::print},
    measure::{Harness, Settings},
};

/// A run that has reached its end.
pub(crate) struct Finished {
    pub(crate) run: Run,
    /// The faults in the user's files that did not stop it, but must decide its exit status.
    pub(crate) input_errors: Vec<Error>,
}

impl RunPlan<'_> {
    /// Runs the groups in turn, and hands each to `recorder` as it ends. Given a `screen`, it shows them too.
    pub(crate) fn run(&self, recorder: Recorder, screen: Option<Screen>) -> Result<Finished, Error> {
        if self.is_timed {
            build::warn_if_debug();
        }
        let mut input_errors = Vec::new();
        let ran = self.run_groups(&recorder, screen, &mut input_errors);
        let run = recorder.finish(ran.is_ok());
        let run = ran.and(run)?;
        if let Some(screen) = screen.filter(|_| !self.groups.is_empty()) {
            print(&if self.is_timed { screen.ending(&run) } else { screen.checks_ending(&run) })?;
        }
        Ok(Finished { run, input_errors })
    }

    fn run_groups(
        &self,
        recorder: &Recorder,
        screen: Option<Screen>,
        input_errors: &mut Vec<Error>,
    ) -> Result<(), Error> {
        let table = if self.is_timed { Screen::timings } else { Screen::checks };
        let mut done = 0;
        for alike in self.groups.chunk_by(|a, b| Rc::ptr_eq(&a.settings, &b.settings)) {
            let harness = Harness::new(Settings::clone(&alike[0].settings))?;
            for planned in alike {
                done += 1;
                let label = format!("{} {done}/{}", planned.group.workload.name(), self.groups.len());
                let cases = harness.progress.during(label, || planned.run(&harness, input_errors))?;
                let shown = screen.map_or(Ok(()), |screen| print(&table(screen, &cases)));
                recorder.add(cases).and(shown)?;
            }
        }
        Ok(())
    }
}

impl PlannedGroup<'_> {
    /// Its cases. A fault in the user's files that need not end the run is added to `input_errors`.
    fn run(&self, harness: &Harness, input_errors: &mut Vec<Error>) -> Result<Vec<Case>, Error> {
        let group = &self.group;
        let result = match (&self.bad_map, &self.fit) {
            (Some(error), _) => Err(error.clone().into()),
            (_, Fit::Not(reason)) => Err(Fault::too_large(reason).into()),
            (_, Fit::Whole) => harness.unpaused(|| run_group::paired(harness, group, &self.footprints)),
            (_, Fit::WithoutSnapshot) => {
                harness.unpaused(|| run_group::unpaired(harness, group, &self.footprints))
            }
        };
        let known_errors = input_errors.len();
        let mut cases = match result {
            Ok(GroupResult { cases, input_faults }) => {
                // A run has them in its notes, and its times stand.
                input_errors.extend(input_faults.into_iter().filter(|_| self.settings.time.is_none()));
                cases
            }
            Err(Failure::Case(fault)) => harness.rejected_cases(group, &fault),
            Err(Failure::Input(error)) if is_one_of_a_folder(group) => {
                harness.rejected_cases(group, &Fault::skipped(input_errors.push_mut(error)))
            }
            Err(Failure::Input(error)) => return Err(error),
        };
        for case in &mut cases {
            case.group = self.number;
            self.keys.mark(case);
            // Without a key it is run again on `--resume`, which must end with the same status.
            case.key.take_if(|_| input_errors.len() > known_errors);
        }
        Ok(cases)
    }
}
