//! The list of workloads that the command line, `criterion` and the tests all read.

use std::{any::TypeId, ffi::OsString, panic::Location, process::ExitCode};

use crate::{
    cli,
    contract::{Variant, Workload, erased::AnyWorkload},
    host::build::Origin,
    timer::Timer,
    workloads,
};

/// Some workloads, and the command line that runs them.
#[derive(Default)]
pub struct Bench {
    workloads: Vec<AnyWorkload>,
    commit: Option<String>,
}

impl Bench {
    /// No workloads yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// The workloads of the `swarmbench` command.
    pub fn built_in() -> Self {
        Self { workloads: workloads::all(), commit: None }
    }

    /// Adds a workload, in place of any with the same name.
    ///
    /// # Panics
    /// If two of its variants have one name.
    pub fn workload<W: Workload>(mut self) -> Self {
        let workload = AnyWorkload::new::<W>();
        for (index, variant) in workload.variants.iter().enumerate() {
            let is_new = workload.variants[..index].iter().all(|earlier| earlier.name != variant.name);
            assert!(is_new, "{} has two variants named {}", workload.description.name, variant.name);
        }
        self.workloads.retain(|other| other.description.name != workload.description.name);
        self.workloads.push(workload);
        self
    }

    /// Adds a variant to the workload `W`, such as one of [`workloads`].
    ///
    /// # Panics
    /// If `W` has not been added, or has a variant of this name.
    pub fn variant<W: Workload>(mut self, variant: Variant<W>) -> Self {
        let name = W::describe().name;
        let own = variant.erased.name;
        let workload = self.workloads.iter_mut().find(|workload| workload.type_id == TypeId::of::<W>());
        let workload = workload.unwrap_or_else(|| panic!("add the workload {name} before its variant {own}"));
        assert!(workload.variant(own).is_none(), "{name} has two variants named {own}");
        workload.variants.push(variant.erased);
        self
    }

    /// Names the commit that this program was built from, for run files. Without it, git is asked when the
    /// program runs, which needs the checkout to be as it was at the build.
    pub fn commit(self, commit: impl Into<String>) -> Self {
        Self { commit: Some(commit.into()), ..self }
    }

    /// Runs the command line of this process. Ctrl-C or another signal to end ends the process, and keeps
    /// the finished cases.
    #[track_caller]
    pub fn main(&self) -> ExitCode {
        self.main_with(std::env::args_os())
    }

    /// As [`Self::main`], for `args`, of which the first is the program's name.
    #[track_caller]
    pub fn main_with(&self, args: impl IntoIterator<Item = impl Into<OsString>>) -> ExitCode {
        let source = Origin::Source(Location::caller().file());
        let origin = self.commit.as_deref().map_or(source, Origin::Commit);
        cli::main(&self.workloads, origin, args.into_iter().map(Into::into).collect())
    }

    /// A timer for every variant on one thread and on all cores, for another harness to drive.
    pub fn timers(&self) -> Vec<Timer<'_>> {
        self.workloads.iter().flat_map(Timer::all).collect()
    }
}
