//! The variants and contestants that compete on one input.

use std::{collections::BTreeSet, path::PathBuf, sync::Arc};

use super::Contestant;
use crate::contract::{
    Error, Footprint, Request,
    erased::{AnyVariant, AnyWorkload},
};

/// The cases that are sampled in the same rounds, before anything of them is built.
#[derive(Clone)]
pub(crate) struct Group<'a> {
    pub(crate) workload: &'a AnyWorkload,
    pub(crate) variants: Vec<&'a AnyVariant>,
    pub(crate) contestants: Vec<Arc<Contestant>>,
    /// Whether `--variant` named the variants, so that none is skipped for being slow.
    pub(crate) is_named: bool,
    /// One, or one for each value of `across`.
    pub(crate) requests: Vec<Request>,
    /// The parameter that `--across` named.
    pub(crate) across: Option<String>,
}

impl<'a> Group<'a> {
    /// One named variant on one input.
    pub(crate) fn of_one(workload: &'a AnyWorkload, variant: &'a AnyVariant, request: Request) -> Self {
        Self {
            workload,
            variants: vec![variant],
            contestants: Vec::new(),
            is_named: true,
            requests: vec![request],
            across: None,
        }
    }

    /// The same variants and contestants on one other input.
    pub(crate) fn on_input(&self, request: &Request) -> Self {
        Self {
            variants: self.variants.clone(),
            contestants: self.contestants.clone(),
            requests: vec![request.clone()],
            across: None,
            ..*self
        }
    }

    /// The names of the variants, then of the contestants.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> + Clone {
        let contestants = self.contestants.iter().map(|contestant| contestant.name());
        self.variants.iter().map(|variant| variant.name).chain(contestants)
    }

    pub(crate) fn has_variant(&self, name: &str) -> bool {
        self.variants.iter().any(|variant| variant.name == name)
    }

    pub(crate) fn contestant(&self, name: &str) -> Option<&Contestant> {
        self.contestants.iter().find(|contestant| contestant.name() == name).map(Arc::as_ref)
    }

    /// The users' files that `groups` read or run, each once.
    pub(crate) fn files_of(groups: impl IntoIterator<Item = &'a Self>) -> Vec<PathBuf> {
        let mut files = BTreeSet::new();
        let mut commands = Vec::new();
        for group in groups {
            files.extend(group.requests.iter().flat_map(Request::paths));
            for Contestant { command, .. } in group.contestants.iter().map(Arc::as_ref) {
                if !commands.contains(&command) {
                    files.extend(command.files());
                    commands.push(command);
                }
            }
        }
        files.into_iter().collect()
    }

    /// The workload's estimate for each request. It allocates no input.
    pub(crate) fn footprints(&self) -> Result<Vec<Footprint>, Error> {
        self.requests.iter().map(self.workload.footprint).collect()
    }
}
