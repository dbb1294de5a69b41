//! What can be said of a workload without building an input.

use super::simulation::Worlds;
use crate::{Param, bandwidth::Stream};

/// A workload's name, parameters and defaults.
#[derive(Clone, Debug)]
pub struct Description {
    pub(crate) name: &'static str,
    pub(crate) about: &'static str,
    pub(crate) is_scenario: bool,
    pub(crate) version: u32,
    pub(crate) item: &'static str,
    pub(crate) size: usize,
    pub(crate) tour_size: Option<usize>,
    pub(crate) params: Vec<Param>,
    pub(crate) sources: Vec<Source>,
    pub(crate) answer_arrays: &'static [&'static str],
    pub(crate) input_is_snapshot: bool,
    /// `Some` for a built-in scenario.
    pub(crate) worlds: Option<Worlds>,
    pub(crate) memory_bound: Option<(usize, &'static [Stream])>,
}

/// An option that names a user's file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Source {
    /// `--map F`
    Map,
    /// `--scen F`
    Scen,
    /// `--input DIR`
    Input,
    /// `--preset F`, which only the built-in scenarios take
    Preset,
}

impl Source {
    pub(crate) fn option(self) -> &'static str {
        match self {
            Self::Map => "--map",
            Self::Scen => "--scen",
            Self::Input => "--input",
            Self::Preset => "--preset",
        }
    }
}

impl Description {
    /// A kernel, whose pass is one call over all items. `about` is one line for `list`.
    pub fn kernel(name: &'static str, about: &'static str) -> Self {
        Self {
            name,
            about,
            is_scenario: false,
            version: 1,
            item: "item",
            size: 1000,
            tour_size: None,
            params: Vec::new(),
            sources: Vec::new(),
            answer_arrays: &[],
            input_is_snapshot: false,
            worlds: None,
            memory_bound: None,
        }
    }

    /// A scenario, whose input is a settled world and whose pass is one tick.
    pub fn scenario(name: &'static str, about: &'static str) -> Self {
        Self { is_scenario: true, item: "agent", ..Self::kernel(name, about) }.input_is_snapshot()
    }

    /// The version, 1 at first. Raise it whenever a rule, default or generator changes the work.
    pub fn version(self, version: u32) -> Self {
        Self { version, ..self }
    }

    /// What one item is called, such as `query`.
    pub fn item(self, item: &'static str) -> Self {
        Self { item, ..self }
    }

    /// The size when no `--size` is given.
    pub fn size(self, size: usize) -> Self {
        Self { size, ..self }
    }

    /// Gives the workload a place in the tour, at a size that takes a few seconds.
    pub fn tour(self, size: usize) -> Self {
        Self { tour_size: Some(size), ..self }
    }

    /// Adds a parameter.
    pub fn param(mut self, param: Param) -> Self {
        self.params.push(param);
        self
    }

    /// Accepts a kind of file.
    pub fn reads(mut self, source: Source) -> Self {
        self.sources.push(source);
        self
    }

    /// Names the arrays of [`Workload::dump`](crate::Workload::dump) that hold the answer. A program
    /// can then take part with `--contestant`: it gets the other arrays, and writes these.
    pub fn answer_arrays(self, answer_arrays: &'static [&'static str]) -> Self {
        Self { answer_arrays, ..self }
    }

    /// Says that variants work on a copy of the input, which is kept only to restore from and so
    /// does not count towards their memory.
    pub fn input_is_snapshot(self) -> Self {
        Self { input_is_snapshot: true, ..self }
    }

    /// Has `streams` over `item_bytes` for each item sampled beside the variants, which report
    /// [`BYTES_MOVED`](crate::bandwidth::BYTES_MOVED).
    pub(crate) fn memory_bound(self, item_bytes: usize, streams: &'static [Stream]) -> Self {
        Self { memory_bound: Some((item_bytes, streams)), ..self }
    }

    pub(crate) fn param_named(&self, name: &str) -> Option<&Param> {
        self.params.iter().find(|param| param.name == name)
    }

    pub(crate) fn kind(&self) -> &'static str {
        if self.is_scenario { "scenario" } else { "kernel" }
    }
}
