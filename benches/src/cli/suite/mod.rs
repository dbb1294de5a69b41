//! A suite: runs that a TOML file lists, each with options of its own.

mod file;

use std::path::{Path, PathBuf};

use swarmbench_scenarios::SUITES;

use self::file::Section;
use super::{
    agenda::Agenda,
    options::{GuestList, Options},
    select::Select,
};
use crate::{Bench, Error, contract::erased::AnyWorkload, files};

pub(super) struct Suite {
    /// The file, or the built-in name.
    pub(super) file: PathBuf,
    top: Section,
    runs: Vec<Section>,
}

impl Suite {
    /// The suite that an operand of `run` names, unless it is meant as a workload.
    pub(super) fn open(bench: &Bench, operand: &str) -> Result<Option<Self>, Error> {
        let (file, workloads) =
            (Path::new(operand), bench.workloads.iter().map(|workload| workload.description.name));
        let text = match SUITES.iter().find(|suite| suite.0 == operand) {
            _ if workloads.clone().any(|name| name == operand) => return Ok(None),
            Some((_, text)) => (*text).to_owned(),
            None if files::has_extension(file, "toml") => files::read_text(file)?,
            None => {
                return Err(Error::unknown(
                    "workload",
                    operand,
                    workloads.chain(SUITES.iter().map(|suite| suite.0)),
                ));
            }
        };
        let (top, runs) = file::parse(file, &text)?;
        Ok(Some(Self { file: file.into(), top, runs }))
    }

    /// Adds its groups to `agenda`: those of the workloads `only`, if any are named. The options that
    /// were `typed` stand above the file's.
    pub(super) fn fill<'a>(
        &self,
        agenda: &mut Agenda<'a>,
        bench: &'a Bench,
        only: &[String],
        typed: &Options,
    ) -> Result<(), Error> {
        let runs = self.runs.iter().map(|run| self.workloads(bench, run)).collect::<Result<Vec<_>, _>>()?;
        let all: Vec<&AnyWorkload> = runs.iter().flatten().copied().collect();
        let names = all.iter().map(|workload| workload.description.name);
        if let Some(name) = only.iter().find(|&name| !names.clone().any(|known| known == name)) {
            return Err(Error::in_file(&self.file, Error::unknown("run of the workload", name, names)));
        }
        let everything =
            self.runs.iter().fold(typed.clone().over(self.top.merged()), |all, run| run.merged().over(all));
        let (guests, mut list) = (everything.guest_names(), GuestList::default());
        typed.check(&all, &guests)?;
        self.check(&self.top, &all, &guests)?;

        for (run, mut workloads) in self.runs.iter().zip(runs) {
            self.check(run, &workloads, &guests)?;
            workloads.retain(|workload| {
                only.is_empty() || only.iter().any(|name| name == workload.description.name)
            });
            let options = typed.clone().over(run.merged().over(self.top.merged()));
            if let Some(options) = options.narrowed(&workloads).filter(|_| !workloads.is_empty()) {
                let added = options.part(&workloads, &mut list).and_then(|part| agenda.add(part));
                added.map_err(|error| Error::at_line(&self.file, run.line, error))?;
            }
        }
        Ok(())
    }

    fn workloads<'a>(&self, bench: &'a Bench, run: &Section) -> Result<Vec<&'a AnyWorkload>, Error> {
        let unnamed =
            || Error::at_line(&self.file, run.line, "this run needs a workload, as in workload = \"path\"");
        let (line, names) = run.workloads.as_ref().or(self.top.workloads.as_ref()).ok_or_else(unnamed)?;
        Select::default().workloads(bench, names).map_err(|error| Error::at_line(&self.file, *line, error))
    }

    fn check(&self, section: &Section, workloads: &[&AnyWorkload], guests: &[&str]) -> Result<(), Error> {
        section.options.iter().try_for_each(|(line, option)| {
            option.check(workloads, guests).map_err(|error| Error::at_line(&self.file, *line, error))
        })
    }
}
