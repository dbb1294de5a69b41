//! How a command ends.

use swarmbench_reports::Status;

use crate::{
    contract::{Error, Failure, Fault},
    plan::Finished,
};

/// The exit status.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Outcome {
    Fine = 0,
    /// A wrong answer, a failed case or a failed gate.
    Faulty = 1,
    /// Bad usage or input.
    Refused = 2,
}

impl Outcome {
    /// Reports faults in what the user gave us.
    pub(super) fn of_errors(errors: &[Error]) -> Self {
        errors.iter().for_each(|error| eprintln!("error: {error}"));
        if errors.is_empty() { Self::Fine } else { Self::Refused }
    }

    /// A wrong variant weighs more than a bad file, so that no script takes it for one.
    pub(super) fn of_run(finished: &Finished) -> Self {
        let of_inputs = Self::of_errors(&finished.input_errors);
        if finished.run.has_faults() { Self::Faulty } else { of_inputs }
    }

    /// Reports why a command that runs one `variant` stopped.
    pub(super) fn of_failure(variant: &str, failure: Failure) -> Result<Self, Error> {
        match failure {
            Failure::Input(error) => Err(error),
            Failure::Case(Fault { status: Status::Skipped, reason, .. }) => {
                Err(Error::new(format!("{variant} is skipped: {reason}")))
            }
            Failure::Case(Fault { status, reason, .. }) => {
                eprintln!("{variant} is marked {status}: {reason}");
                Ok(Self::Faulty)
            }
        }
    }
}
