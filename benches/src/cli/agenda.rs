//! The groups of one `run`, each weighed before any starts, and the loop that runs them.

use std::{path::Path, rc::Rc};

use swarmbench_reports::{Run, terminal};

use super::{options::Part, print, recorder::Recorder, sweep::MAX_INPUTS};
use crate::{
    Error, Footprint,
    harness::{Fit, Harness, Plan, Settings},
    machine,
};

pub(super) struct Agenda<'a> {
    pub(super) tasks: Vec<Task<'a>>,
    is_timed: bool,
    counters: bool,
}

/// One group.
pub(super) struct Task<'a> {
    /// Its place in the whole run, whichever shard has it.
    pub(super) number: usize,
    pub(super) plan: Plan<'a>,
    pub(super) settings: Rc<Settings>,
    pub(super) has_default_threads: bool,
    pub(super) footprints: Vec<Footprint>,
    pub(super) fit: Fit,
    pub(super) bytes: u64,
    /// What `--resume` will know it by, if the run is saved.
    pub(super) key: Option<String>,
}

impl<'a> Agenda<'a> {
    pub(super) fn timing(counters: bool) -> Self {
        Self { tasks: Vec::new(), is_timed: true, counters }
    }

    pub(super) fn verifying() -> Self {
        Self { is_timed: false, ..Self::timing(false) }
    }

    pub(super) fn add(
        &mut self,
        Part { plans, mut settings, has_default_threads }: Part<'a>,
    ) -> Result<(), Error> {
        if self.tasks.len() + plans.len() > MAX_INPUTS * 10 {
            return Err(Error::new(format!("the run has more than {} groups", MAX_INPUTS * 10)));
        }
        (settings.time, settings.counters) = (settings.time.filter(|_| self.is_timed), self.counters);
        let settings = Rc::new(settings);
        for plan in plans {
            let footprints = plan.footprints()?;
            let (fit, bytes) = settings.fit(&plan, &footprints);
            let (number, settings) = (self.tasks.len(), Rc::clone(&settings));
            self.tasks.push(Task {
                number,
                plan,
                settings,
                has_default_threads,
                footprints,
                fit,
                bytes,
                key: None,
            });
        }
        Ok(())
    }

    /// The users' files that it reads.
    pub(super) fn files(&self) -> Vec<&Path> {
        let requests = self.tasks.iter().flat_map(|task| &task.plan.requests);
        let mut files: Vec<&Path> =
            requests.flat_map(|request| &request.files).map(|file| file.1.as_path()).collect();
        files.sort_unstable();
        files.dedup();
        files
    }

    /// Refuses a run of which no group would start.
    pub(super) fn check_that_any_fits(&self) -> Result<(), Error> {
        match self.tasks.iter().find(|task| !matches!(task.fit, Fit::Not(_))).or(self.tasks.first()) {
            None => Err(Error::new("the options select no case")),
            Some(Task { fit: Fit::Not(reason), plan, .. }) => {
                Err(Error::new(format!("{} does not fit: {reason}", plan.workload.description.name)))
            }
            Some(_) => Ok(()),
        }
    }

    /// Runs the groups in turn, and hands each to `recorder` as it ends. Unless `is_quiet`, it shows them too.
    pub(super) fn run(&self, recorder: Recorder, is_quiet: bool) -> Result<Run, Error> {
        if self.is_timed {
            machine::warn_of_debug_build();
        }
        let table = if self.is_timed { terminal::timings } else { terminal::verdicts };
        let show = |text: &dyn Fn() -> String| if is_quiet { Ok(()) } else { print(&text()) };
        let mut done = 0;
        let ran = self.tasks.chunk_by(|a, b| Rc::ptr_eq(&a.settings, &b.settings)).try_for_each(|alike| {
            let harness = Harness::new(Settings::clone(&alike[0].settings))?;
            alike.iter().try_for_each(|task| {
                done += 1;
                let label = format!("{} {done}/{}", task.plan.workload.description.name, self.tasks.len());
                let mut cases = harness.run(&task.plan, &task.fit, label)?;
                cases.iter_mut().for_each(|case| (case.group, case.key) = (task.number, task.key.clone()));
                let shown = show(&|| table(&cases));
                recorder.add(cases).and(shown)
            })
        });
        let run = recorder.finish(ran.is_ok());
        let run = ran.and(run)?;
        show(&|| terminal::summaries(&run)).map(|()| run)
    }
}

impl Task<'_> {
    /// The size of the input of one request, which a file may decide.
    pub(super) fn size(&self, request: usize) -> usize {
        self.footprints[request].size.unwrap_or(self.plan.requests[request].size())
    }
}
