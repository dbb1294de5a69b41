//! What can be said of a workload without building an input.

use serde_json::Value;

use super::{Cost, MemoryBound, Param, Shape, Source, Stream, TYPICAL, simulation::Worlds};

/// For a workload that states no cost: between a pass over memory and a search.
const USUAL_COST: Cost = Cost::per_item(100.0);

/// A workload's name, shape, parameters and defaults.
#[derive(Clone, Debug)]
pub struct Description {
    pub(crate) name: &'static str,
    pub(crate) about: &'static str,
    pub(crate) shape: Shape,
    pub(crate) version: u32,
    pub(crate) item: &'static str,
    pub(crate) size: usize,
    pub(crate) tour_size: Option<usize>,
    pub(crate) cost: Cost,
    pub(crate) input_cost: Cost,
    pub(crate) typical: &'static str,
    pub(crate) ladder: &'static [&'static str],
    pub(crate) params: Vec<Param>,
    pub(crate) sources: Vec<Source>,
    /// Whether its maps are levels in any format, which `--walls` and `--layer` are for.
    pub(crate) reads_levels: bool,
    /// Whether `--input` may be a table, which `--columns` is for.
    pub(crate) reads_tables: bool,
    /// Whether the file of `--scen` is the whole input, and not the queries for a `--map`.
    pub(crate) scen_holds_map: bool,
    pub(crate) answer_arrays: &'static [&'static str],
    pub(crate) input_is_snapshot: bool,
    /// What `simulate` and `--preset` need. Only a [`Settled`](crate::workloads::Settled) scenario has it.
    pub(crate) worlds: Option<Worlds>,
    pub(crate) memory_bound: Option<MemoryBound>,
}

impl Description {
    /// A kernel of [`Shape::Single`], whose pass is one call over all items. `about` is one line for `list`.
    pub fn kernel(name: &'static str, about: &'static str) -> Self {
        Self {
            name,
            about,
            shape: Shape::Single,
            version: 1,
            item: "item",
            size: 1000,
            tour_size: None,
            cost: USUAL_COST,
            input_cost: USUAL_COST,
            typical: TYPICAL,
            ladder: &[],
            params: Vec::new(),
            sources: Vec::new(),
            reads_levels: false,
            reads_tables: false,
            scen_holds_map: false,
            answer_arrays: &[],
            input_is_snapshot: false,
            worlds: None,
            memory_bound: None,
        }
    }

    /// A kernel of [`Shape::Batch`], whose items are independent.
    pub fn batch(name: &'static str, about: &'static str) -> Self {
        Self { shape: Shape::Batch, ..Self::kernel(name, about) }
    }

    /// A kernel of [`Shape::Sequence`], whose pass is one frame of a recording.
    pub fn sequence(name: &'static str, about: &'static str) -> Self {
        Self { shape: Shape::Sequence, ..Self::kernel(name, about) }
    }

    /// A scenario, of [`Shape::World`], whose input is a settled world and whose pass is one tick.
    pub fn scenario(name: &'static str, about: &'static str) -> Self {
        Self { shape: Shape::World, item: "agent", ..Self::kernel(name, about) }.input_is_snapshot()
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

    /// About what a pass takes, or a window of ticks. It holds for every variant that
    /// [states no cost of its own](crate::Variant::cost), and is 100 ns an item at first.
    pub fn cost(self, cost: Cost) -> Self {
        Self { cost, ..self }
    }

    /// About what it takes to make an input, 100 ns an item at first.
    pub fn input_cost(self, input_cost: Cost) -> Self {
        Self { input_cost, ..self }
    }

    /// Names the variant that a good programmer would write in an afternoon, where that is not called `typical`.
    /// It is the default baseline. A workload that has no such variant is measured against `reference`.
    pub fn typical(self, typical: &'static str) -> Self {
        Self { typical, ..self }
    }

    /// Names variants of which each changes one thing in the one before. The report draws what each step buys.
    pub fn ladder(self, ladder: &'static [&'static str]) -> Self {
        Self { ladder, ..self }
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

    /// Accepts `--map` in every format, with `--walls` and `--layer`.
    pub(crate) fn reads_levels(self) -> Self {
        Self { reads_levels: true, ..self.reads(Source::Map) }
    }

    /// Accepts `--input` as arrays or as a table, with `--columns`.
    pub(crate) fn reads_tables(self) -> Self {
        Self { reads_tables: true, ..self.reads(Source::Input) }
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
    /// [`BYTES_MOVED`](super::BYTES_MOVED).
    pub(crate) fn memory_bound(self, item_bytes: usize, streams: &'static [Stream]) -> Self {
        Self { memory_bound: Some(MemoryBound { item_bytes, streams }), ..self }
    }

    pub(crate) fn scen_holds_map(self) -> Self {
        Self { scen_holds_map: true, ..self }
    }

    pub(crate) fn param_named(&self, name: &str) -> Option<&Param> {
        self.params.iter().find(|param| param.name() == name)
    }

    /// Whether `value` is the default of the parameter `name`.
    pub(crate) fn is_default(&self, name: &str, value: &Value) -> bool {
        self.param_named(name).is_some_and(|param| param.default == *value)
    }

    pub(crate) fn takes_contestants(&self) -> bool {
        !self.answer_arrays.is_empty()
    }

    /// The word in `list`.
    pub(crate) fn kind(&self) -> &'static str {
        if self.shape == Shape::World { "scenario" } else { "kernel" }
    }
}
