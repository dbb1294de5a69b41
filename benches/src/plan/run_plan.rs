//! The groups of one `run`, each weighed before any starts.

use std::{path::PathBuf, rc::Rc};

use super::{
    Contestants, Digests, Fit, Options,
    cost_model::{self, Estimate},
    keys::Keys,
    names,
    options::Part,
    suite::Suite,
    sweep::MAX_INPUTS,
};
use crate::{
    contract::{Error, Footprint, erased::AnyWorkload},
    measure::Settings,
    subject::Group,
};

const MAX_GROUPS: usize = 10 * MAX_INPUTS;

pub(crate) struct RunPlan<'a> {
    pub(crate) groups: Vec<PlannedGroup<'a>>,
    pub(super) is_timed: bool,
    counters: bool,
}

pub(crate) struct PlannedGroup<'a> {
    /// Its place in the whole run, whichever shard has it.
    pub(crate) number: usize,
    pub(crate) group: Group<'a>,
    pub(super) settings: Rc<Settings>,
    pub(super) has_default_threads: bool,
    /// One for each request.
    pub(super) footprints: Vec<Footprint>,
    /// Why a map of a folder cannot be used. The group then has no real footprints.
    pub(crate) bad_map: Option<Error>,
    pub(crate) fit: Fit,
    pub(crate) bytes: u64,
    /// Empty unless the run is saved.
    pub(super) keys: Keys,
}

impl<'a> RunPlan<'a> {
    pub(crate) fn timing(counters: bool) -> Self {
        Self { groups: Vec::new(), is_timed: true, counters }
    }

    pub(crate) fn verifying() -> Self {
        Self { is_timed: false, ..Self::timing(false) }
    }

    /// Adds the groups that `operands` name, which are workloads and at most one suite. It gives all files that
    /// they read or run.
    pub(crate) fn fill(
        &mut self,
        all: &'a [AnyWorkload],
        operands: &[String],
        options: &Options,
    ) -> Result<Vec<PathBuf>, Error> {
        let mut suites = Vec::new();
        let mut names = Vec::new();
        for operand in operands {
            match Suite::open(all, operand)? {
                Some(suite) => suites.push(suite),
                None => names.push(operand.clone()),
            }
        }
        match &suites[..] {
            [] => {
                let workloads = options.select.workloads(all, &names)?;
                self.add(options.part(&workloads, &mut Contestants::default())?)?;
            }
            [suite] => suite.fill(self, all, &names, options)?,
            _ => return Err(Error::new("give one suite at a time")),
        }
        self.name_inputs();
        let mut files = Group::files_of(self.groups.iter().map(|planned| &planned.group));
        files.extend(suites.pop().map(|suite| suite.file));
        Ok(files)
    }

    pub(crate) fn add(&mut self, part: Part<'a>) -> Result<(), Error> {
        if self.groups.len() + part.groups.len() > MAX_GROUPS {
            return Err(Error::new(format!("the run has more than {MAX_GROUPS} groups")));
        }
        let time = part.settings.time.filter(|_| self.is_timed);
        let budget = part.settings.budget.filter(|_| self.is_timed);
        let settings = Rc::new(Settings { time, budget, counters: self.counters, ..part.settings });
        for group in part.groups {
            let (footprints, bad_map) = match group.footprints() {
                Ok(footprints) => (footprints, None),
                Err(error) if is_one_of_a_folder(&group) => {
                    (vec![Footprint::new(0.0, 0.0).of_size(0); group.requests.len()], Some(error))
                }
                Err(error) => return Err(error),
            };
            let (fit, bytes) = Fit::of(group.workload, &footprints, settings.memory_bytes);
            self.groups.push(PlannedGroup {
                number: self.groups.len(),
                group,
                settings: Rc::clone(&settings),
                has_default_threads: part.has_default_threads,
                footprints,
                bad_map,
                fit,
                bytes,
                keys: Keys::default(),
            });
        }
        Ok(())
    }

    /// Tells apart the inputs that have one name. It needs all groups, of all shards.
    fn name_inputs(&mut self) {
        let requests = self.groups.iter_mut().flat_map(|planned| &mut planned.group.requests);
        names::make_distinct(
            requests.flat_map(|request| request.files.iter_mut().chain(&mut request.folder)).collect(),
        );
    }

    /// Gives each group what `--resume` will know it by.
    pub(crate) fn set_keys(&mut self, digests: &Digests) {
        for planned in &mut self.groups {
            planned.keys = Keys::of(&planned.group, &planned.settings, digests);
        }
    }

    /// Refuses a run of which no group would start.
    pub(crate) fn check_that_any_starts(&self) -> Result<(), Error> {
        let refusal = |planned: &PlannedGroup| match &planned.bad_map {
            Some(error) => Some(error.clone()),
            None => planned.fit.require_some(planned.group.workload).err(),
        };
        match self.groups.iter().map(refusal).collect::<Option<Vec<Error>>>() {
            Some(refusals) => {
                Err(refusals.into_iter().next().unwrap_or(Error::new("the options select no case")))
            }
            None => Ok(()),
        }
    }
}

impl PlannedGroup<'_> {
    /// The size of the input of one request, which a file may decide.
    pub(crate) fn size(&self, request: usize) -> usize {
        let asked = &self.group.requests[request];
        self.footprints[request].size.filter(|_| !asked.files.is_empty()).unwrap_or(asked.size())
    }

    /// The time of each case on a machine of so many `cores`.
    pub(crate) fn estimates(&self, cores: usize) -> Vec<Estimate<'_>> {
        cost_model::estimates(&self.group, &self.footprints, &self.settings, cores)
    }
}

/// Whether its map is one of many, so that a fault in it must not end the run.
pub(super) fn is_one_of_a_folder(group: &Group) -> bool {
    group.requests[0].folder.is_some()
}
