//! The `path` workload: a batch of queries on one map.

mod answer;
mod arrays;
mod input;
mod judge;
#[cfg(feature = "peers")]
mod peer_pathfinding;
mod variants;

use std::path::Path;

use glam::IVec2;
use swarmbench_kernels::path::{Map, Query};
use swarmbench_scenarios::maps::Published;

pub use self::answer::PathAnswer;
use crate::{
    Checksum, Description, Dump, Error, Footprint, Param, Request, SetUp, Slice, Source, Variant, Workload,
};

/// The input of `path`. [`Variant::planner`] makes a variant of any
/// [`Planner`](swarmbench_kernels::path::Planner); other code gives its paths to [`Self::answer`].
pub struct PathBatch {
    map: Map,
    /// The map before the edits, and the tiles that they changed.
    before: Map,
    edits: Vec<IVec2>,
    queries: Vec<Query>,
    slack: f64,
    /// Under some slack, the least cost of each query.
    least: Option<Vec<f64>>,
    /// The `.scen` file's name, and what it says of each query.
    published: Option<(String, Vec<Published>)>,
    /// The place of each query in the batch that this is a slice of.
    rows: Option<Vec<usize>>,
}

impl PathBatch {
    /// The map on which the queries are asked, after any edits.
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// The tiles that have changed since set-up saw the map. Each pass must allow for them anew.
    pub fn edits(&self) -> &[IVec2] {
        &self.edits
    }

    /// The queries.
    pub fn queries(&self) -> &[Query] {
        &self.queries
    }

    /// The share by which a path may cost more than the least.
    pub fn slack(&self) -> f64 {
        self.slack
    }

    fn ends(&self) -> impl Iterator<Item = i32> {
        self.queries.iter().flat_map(|Query { start, goal }| [start.x, start.y, goal.x, goal.y])
    }
}

fn row(rows: &Option<Vec<usize>>, index: usize) -> usize {
    rows.as_ref().map_or(index, |rows| rows[index])
}

impl Workload for PathBatch {
    type Answer = PathAnswer;

    fn describe() -> Description {
        let generated = |param: Param| param.replaced_by(Source::Map).replaced_by_arrays(&arrays::MAPS);
        Description::kernel("path", "Batches of shortest paths on a tile map")
            .item("query")
            .size(1000)
            .tour(500)
            .param(generated(Param::choice("layout", &input::LAYOUT_NAMES, "the kind of generated map")))
            .param(generated(Param::integer(
                "side",
                256,
                1..=input::MAX_SIDE,
                "its width and height in tiles",
            )))
            .param(Param::integer(
                "edits",
                0,
                0..=Map::MAX_TILES as u64,
                "tiles that change before each batch",
            ))
            .param(Param::number("slack", 0.0, 0.0..=1000.0, "the share by which a path may be too long"))
            .reads(Source::Map)
            .reads(Source::Scen)
            .reads(Source::Input)
            .answer_arrays(&arrays::ANSWER)
    }

    fn variants() -> Vec<Variant<Self>> {
        variants::all()
    }

    fn footprint(request: &Request) -> Result<Footprint, Error> {
        input::footprint(request)
    }

    fn make(request: &Request) -> Result<Self, Error> {
        input::make(request)
    }

    fn items(&self) -> usize {
        self.queries.len()
    }

    fn digest(&self) -> Checksum {
        let queries = Checksum::of_rows(self.ends().map(|end| end as u64));
        Checksum::of_rows([self.map.checksum().to_bits(), queries.to_bits()])
    }

    fn checksum(answer: &PathAnswer) -> Checksum {
        Checksum::of_rows(answer.agreed().map(f64::to_bits))
    }

    fn difference(&self, expected: &PathAnswer, actual: &PathAnswer) -> String {
        judge::difference(self, expected, actual)
    }

    fn validate(&self, answer: &PathAnswer) -> Result<(), String> {
        judge::validate(self, answer)
    }

    fn admits(&self, expected: &PathAnswer, actual: &PathAnswer) -> Result<(), String> {
        judge::admits(self, expected, actual)
    }

    fn metrics(&self, answer: &PathAnswer) -> Vec<(&'static str, f64)> {
        judge::excess(self, answer)
    }

    /// An edited map has none: scaling a slice's time up would count its one repair many times.
    fn slice(&self, slice: Slice) -> Option<Self> {
        let published = self.published.as_ref();
        self.edits.is_empty().then(|| Self {
            map: self.map.clone(),
            before: self.map.clone(),
            edits: Vec::new(),
            queries: slice.pick(&self.queries).copied().collect(),
            slack: self.slack,
            least: self.least.as_ref().map(|least| slice.pick(least).copied().collect()),
            published: published
                .map(|(file, lengths)| (file.clone(), slice.pick(lengths).copied().collect())),
            rows: Some(slice.pick(0..self.items()).map(|index| row(&self.rows, index)).collect()),
        })
    }

    fn slice_answer(answer: &PathAnswer, slice: Slice) -> Option<PathAnswer> {
        Some(answer.slice(slice))
    }

    /// Queries from any source can be thinned.
    fn smaller(&self, request: &Request, size: usize) -> Option<Self> {
        Self::make(&request.with_size(size)).ok()
    }

    fn notes(&self) -> Vec<String> {
        judge::notes(self)
    }

    fn dump(&self, answer: &PathAnswer, out: &mut Dump) -> Result<(), Error> {
        arrays::write(self, answer, out)
    }

    fn read_answer(&self, folder: &Path) -> Result<PathAnswer, Error> {
        arrays::read_answer(self, folder)
    }
}

impl SetUp for PathBatch {
    type Fixed = Map;

    /// The map before any [edits](Self::edits).
    fn fixed(&self) -> &Map {
        &self.before
    }
}
