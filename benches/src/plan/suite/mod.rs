//! A suite: runs that a TOML file lists, each with options of its own.

mod file;

use std::path::{Path, PathBuf};

use swarmbench_scenarios::SUITES;

use self::file::Section;
use super::{Contestants, Options, RunPlan, Select, select::check_among};
use crate::contract::{Error, erased::AnyWorkload, files};

/// Options that say how a kind of file is read, and are refused where no run has such a file.
struct FileOptions {
    has_file: fn(&Select, &[&AnyWorkload]) -> bool,
    refuse: fn(&Select) -> Result<(), Error>,
}

const FILE_OPTIONS: [FileOptions; 2] = [
    FileOptions { has_file: Select::has_level_for, refuse: Select::refuse_level_options },
    FileOptions { has_file: Select::has_table_for, refuse: Select::refuse_columns },
];

pub(super) struct Suite {
    /// The file, or the built-in name.
    pub(super) file: PathBuf,
    top: Section,
    runs: Vec<Section>,
}

impl Suite {
    /// The suite that an operand of `run` names, unless it is meant as a workload.
    pub(super) fn open(known: &[AnyWorkload], operand: &str) -> Result<Option<Self>, Error> {
        let file = Path::new(operand);
        let workloads = known.iter().map(AnyWorkload::name);
        let text = match SUITES.iter().find(|(name, _)| *name == operand) {
            _ if workloads.clone().any(|name| name == operand) => return Ok(None),
            Some((_, text)) => (*text).to_owned(),
            None if files::has_extension(file, "toml") => files::read_text(file)?,
            None => {
                return Err(Error::unknown(
                    "workload",
                    operand,
                    workloads.chain(SUITES.iter().map(|&(name, _)| name)),
                ));
            }
        };
        let (top, runs) = file::parse(file, &text)?;
        Ok(Some(Self { file: file.into(), top, runs }))
    }

    /// Adds its groups to `plan`: those of the workloads `only`, if any are named. The options that
    /// were `typed` stand above the file's.
    pub(super) fn fill<'a>(
        &self,
        plan: &mut RunPlan<'a>,
        known: &'a [AnyWorkload],
        only: &[String],
        typed: &Options,
    ) -> Result<(), Error> {
        let runs = self.runs.iter().map(|run| self.workloads(known, run)).collect::<Result<Vec<_>, _>>()?;
        let all: Vec<&AnyWorkload> = runs.iter().flatten().copied().collect();
        for name in only {
            let names = all.iter().map(|workload| workload.name());
            check_among("run of the workload", name, names)
                .map_err(|error| Error::in_file(&self.file, error))?;
        }
        let everything =
            self.runs.iter().fold(typed.clone().over(self.top.merged()), |all, run| run.merged().over(all));
        let contestants = everything.contestant_names();
        let mut started = Contestants::default();
        typed.check(&all, &contestants)?;
        self.check_each(&self.top, |option| option.check(&all, &contestants))?;

        let options_of = |run: &Section| typed.clone().over(run.merged().over(self.top.merged()));
        for kind in FILE_OPTIONS {
            let is_used =
                |(run, workloads): (&Section, &Vec<_>)| (kind.has_file)(&options_of(run).select, workloads);
            if !self.runs.iter().zip(&runs).any(is_used) {
                (kind.refuse)(&typed.select)?;
                self.check_each(&self.top, |option| (kind.refuse)(&option.select))?;
            }
        }

        for (run, mut workloads) in self.runs.iter().zip(runs) {
            self.check_each(run, |option| option.check(&workloads, &contestants))?;
            for kind in
                FILE_OPTIONS.iter().filter(|kind| !(kind.has_file)(&options_of(run).select, &workloads))
            {
                self.check_each(run, |option| (kind.refuse)(&option.select))?;
            }
            workloads.retain(|workload| only.is_empty() || only.iter().any(|name| name == workload.name()));
            let options = options_of(run);
            if let Some(options) = options.narrowed(&workloads).filter(|_| !workloads.is_empty()) {
                let added = options.part(&workloads, &mut started).and_then(|part| plan.add(part));
                added.map_err(|error| Error::at_line(&self.file, run.line, error))?;
            }
        }
        Ok(())
    }

    fn workloads<'a>(&self, known: &'a [AnyWorkload], run: &Section) -> Result<Vec<&'a AnyWorkload>, Error> {
        let unnamed =
            || Error::at_line(&self.file, run.line, "this run needs a workload, as in workload = \"path\"");
        let (line, names) = run.workloads.as_ref().or(self.top.workloads.as_ref()).ok_or_else(unnamed)?;
        Select::default().workloads(known, names).map_err(|error| Error::at_line(&self.file, *line, error))
    }

    /// Has `check` judge each key of `section`, and names the line of one that it refuses.
    fn check_each(
        &self,
        section: &Section,
        check: impl Fn(&Options) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let at_line = |(line, option): &(usize, Options)| {
            check(option).map_err(|error| Error::at_line(&self.file, *line, error))
        };
        section.options.iter().try_for_each(at_line)
    }
}
