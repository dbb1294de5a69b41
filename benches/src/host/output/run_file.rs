//! A run file as an output. A finished one is kept as `NAME.bak`, and an unfinished one is not given up.

use std::{
    fs::File,
    io,
    path::{Path, PathBuf},
};

use swarmbench_reports::Run;

use super::{Output, another_kind};
use crate::contract::{Error, files};

const KIND: &str = "a run file that this release reads";

pub(crate) fn read_run(file: &Path) -> Result<Run, Error> {
    Run::from_json(&files::read_text(file)?).map_err(|error| match error.line() {
        Some(line) => Error::at_line(file, line, error),
        None => Error::in_file(file, error),
    })
}

pub(crate) struct RunOutput {
    output: Output,
    /// What the file holds, until it is first replaced.
    previous: Option<Run>,
    /// Where a finished previous run goes.
    backup: Option<Output>,
}

impl RunOutput {
    /// Takes `file`, which must not be among the `inputs`, and reads the run that it holds.
    pub(crate) fn claim(file: &Path, inputs: &[PathBuf]) -> Result<Self, Error> {
        let output = Output::reserve(file, inputs)?;
        let previous = run_in(&output)?;
        let mut backup = None;
        if previous.as_ref().is_some_and(Run::is_finished) {
            let name = file.with_added_extension("bak");
            let claimed = backup.insert(Output::reserve(&name, inputs)?);
            if run_in(claimed)?.is_some_and(|run| !run.is_finished()) {
                return Err(claimed.fault("it holds an unfinished run; move it, or remove it"));
            }
        }
        Ok(Self { output, previous, backup })
    }

    pub(crate) fn output(&self) -> &Output {
        &self.output
    }

    /// The run that the file held when it was claimed.
    pub(crate) fn previous(&self) -> Option<&Run> {
        self.previous.as_ref()
    }

    /// Refuses to give up an unfinished run, unless its `successor` holds all of it.
    pub(crate) fn refuse_unfinished(&self, successor: Option<&Run>) -> Result<(), Error> {
        match &self.previous {
            Some(run) if !run.is_finished() && !successor.is_some_and(|successor| successor.holds(run)) => {
                Err(self.output.fault("it holds an unfinished run; go on with `run --resume`, or remove it"))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn save(&mut self, run: &Run) -> Result<(), Error> {
        if self.previous.as_ref() == Some(run) {
            return Ok(());
        }
        if let (Some(_), Some(backup), Some(old)) = (&self.previous, &self.backup, self.output.existing()) {
            backup.save_like(old, |copy| io::copy(&mut File::open(old)?, copy).map(drop))?;
        }
        self.previous = None;
        self.output.save(&run.to_json())
    }
}

/// The run that saving to `output` would replace.
fn run_in(output: &Output) -> Result<Option<Run>, Error> {
    let refuse = |error: Error| Error::new(format!("{}\n{error}", output.fault(another_kind(KIND))));
    output.existing().map(|_| read_run(&output.named).map_err(refuse)).transpose()
}
