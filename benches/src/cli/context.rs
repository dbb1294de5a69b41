//! What every command knows of the program that it runs in.

use swarmbench_reports::{Machine, terminal::Screen};

use crate::{
    contract::erased::AnyWorkload,
    host::{build::Origin, machine},
};

pub(super) struct Context<'a> {
    pub(super) workloads: &'a [AnyWorkload],
    pub(super) origin: Origin<'a>,
    /// The program's name and arguments.
    pub(super) typed: Vec<String>,
    /// What results are fitted to.
    pub(super) screen: Screen,
}

impl Context<'_> {
    /// The machine of a run that starts now.
    pub(super) fn machine(&self) -> Machine {
        machine::describe(self.origin, self.typed.clone())
    }
}
