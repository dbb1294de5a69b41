//! Why a case has no time.

use swarmbench_reports::{Case, Status, units};

use super::Error;

/// Why a case has no time. The other cases run on.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub(crate) status: Status,
    pub(crate) reason: String,
    shortage: Option<Shortage>,
}

/// What a skipped case would have needed more of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Shortage {
    Time,
    Memory,
}

impl Fault {
    fn new(status: Status, reason: impl ToString) -> Self {
        Self { status, reason: reason.to_string(), shortage: None }
    }

    pub(crate) fn wrong(reason: impl ToString) -> Self {
        Self::new(Status::Wrong, reason)
    }

    pub(crate) fn failed(reason: impl ToString) -> Self {
        Self::new(Status::Failed, reason)
    }

    pub(crate) fn skipped(reason: impl ToString) -> Self {
        Self::new(Status::Skipped, reason)
    }

    /// Skipped to save time. The reason goes on to say how to run it anyway.
    pub(crate) fn too_slow(reason: &str) -> Self {
        let reason = format!("{reason}; name it in --variant to run it");
        Self { shortage: Some(Shortage::Time), ..Self::skipped(reason) }
    }

    /// Skipped for lack of memory.
    pub(crate) fn too_large(reason: impl ToString) -> Self {
        Self { shortage: Some(Shortage::Memory), ..Self::skipped(reason) }
    }

    /// The fault that `case` is marked with, if any.
    pub(crate) fn of(case: &Case) -> Option<Self> {
        let shortage = case.too_slow.then_some(Shortage::Time).or(case.too_large.then_some(Shortage::Memory));
        Some(Self { status: case.status, reason: case.reason.clone()?, shortage })
    }

    /// The same fault, with `circumstance` before its reason.
    pub(crate) fn within(self, circumstance: &str) -> Self {
        Self { reason: format!("{circumstance}, {}", self.reason), ..self }
    }

    /// The same fault, found on an input of another `size`.
    pub(crate) fn at_size(self, size: usize) -> Self {
        self.within(&format!("at size {}", units::count(size as u64)))
    }

    pub(crate) fn mark(&self, case: &mut Case) {
        case.reject(self.status, &self.reason);
        case.too_slow = self.shortage == Some(Shortage::Time);
        case.too_large = self.shortage == Some(Shortage::Memory);
    }
}

/// Why work on an input stopped.
#[derive(Debug)]
pub(crate) enum Failure {
    /// The user gave something that cannot be used.
    Input(Error),
    /// The code under test is at fault, or declined.
    Case(Fault),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Input(error)
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self::Case(fault)
    }
}
