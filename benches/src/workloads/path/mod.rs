//! The `path` workload: a batch of queries on one map.

mod answer;
mod arrays;
mod costs;
mod footprint;
mod input;
mod judge;
#[cfg(feature = "peers")]
mod peer_pathfinding;
mod published;
mod repairing;
mod replan;
mod variants;

use std::{collections::HashMap, path::Path};

use glam::IVec2;
use swarmbench_kernels::path::{Map, Query};
use swarmbench_scenarios::{maps::Published, scenario::Picture};

pub use self::{answer::PathAnswer, replan::Replan};
use super::{drawing::map::MapPicture, level::Level};
use crate::{
    Checksum, Cost, Description, Dump, Error, Footprint, Param, Request, SetUp, Shape, Slice, Source,
    SpotCheck, Variant, Workload,
};

/// Up to this share of a batch's queries may have their goal in common by chance. The time of a
/// slice is then too high by no more than that share.
const CHANCE_SHARE: f64 = 0.05;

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
    /// Whether there is a `.scen` file whose lengths are for another terrain or other rules.
    ignores_published: bool,
    /// The map as it was read, if it is the user's.
    level: Option<Level>,
    /// The place of each query in the batch that this is a slice of.
    rows: Option<Vec<usize>>,
}

impl PathBatch {
    /// The map on which the queries are asked, after any edits, with its rules of movement.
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

    fn queries_by_goal(&self) -> HashMap<IVec2, usize> {
        let mut counts = HashMap::new();
        self.queries.iter().for_each(|query| *counts.entry(query.goal).or_default() += 1);
        counts
    }

    /// Whether a planner saves much by searching once for each goal with at `least` so many queries.
    fn shares_goals(&self, least: usize) -> bool {
        let saved: usize =
            self.queries_by_goal().into_values().filter(|&count| count >= least).map(|count| count - 1).sum();
        saved as f64 > CHANCE_SHARE * self.queries.len() as f64
    }

    /// The batch of the queries at `indices`.
    fn subset(&self, indices: &[usize]) -> Self {
        fn pick<T: Copy>(items: &[T], indices: &[usize]) -> Vec<T> {
            indices.iter().map(|&index| items[index]).collect()
        }
        Self {
            map: self.map.clone(),
            before: self.before.clone(),
            edits: self.edits.clone(),
            queries: pick(&self.queries, indices),
            slack: self.slack,
            least: self.least.as_ref().map(|least| pick(least, indices)),
            published: self.published.as_ref().map(|(file, lengths)| (file.clone(), pick(lengths, indices))),
            ignores_published: self.ignores_published,
            level: None,
            rows: Some(indices.iter().map(|&index| row(&self.rows, index)).collect()),
        }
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
        Description::batch("path", "Batches of shortest paths on a tile map")
            .typical("astar")
            .item("query")
            .size(1000)
            .cost(Cost::per_item(5e3))
            .input_cost(Cost::per_item(100.0))
            .tour(500)
            .param(generated(Param::choice("layout", &input::LAYOUT_NAMES, "the kind of generated map")))
            .param(generated(Param::integer(
                "side",
                256,
                1..=input::MAX_SIDE,
                "its width and height in tiles",
            )))
            .param(
                Param::number(
                    "patches",
                    0.0,
                    0.0..=1.0,
                    "the share of the ground to cover with weights of 2 to 5",
                )
                .replaced_by_arrays(&arrays::MAPS),
            )
            .param(Param::integer("directions", 8, 4..=8, "8, or 4 for straight steps only"))
            .param(Param::integer(
                "unit-size",
                1,
                1..=Map::MAX_SIDE as u64,
                "the side of the square of tiles that a unit covers",
            ))
            .param(
                Param::integer(
                    "goals",
                    0,
                    0..=u32::MAX.into(),
                    "the goals that generated queries share, or 0 for one each",
                )
                .replaced_by(Source::Scen)
                .replaced_by_arrays(&[arrays::QUERIES]),
            )
            .param(Param::integer(
                "edits",
                0,
                0..=Map::MAX_TILES as u64,
                "tiles that change before each batch",
            ))
            .param(Param::number("slack", 0.0, 0.0..=1000.0, "the share by which a path may be too long"))
            .reads_levels()
            .reads(Source::Scen)
            .reads(Source::Input)
            .answer_arrays(&arrays::ANSWER)
    }

    fn variants() -> Vec<Variant<Self>> {
        variants::all()
    }

    fn footprint(request: &Request) -> Result<Footprint, Error> {
        footprint::of(request)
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

    fn spot_check(&self, answer: &PathAnswer) -> SpotCheck {
        judge::spot_check(self, answer)
    }

    fn input_fault(&self, answer: &PathAnswer) -> Option<Error> {
        published::fault(self, answer)
    }

    fn admits(&self, expected: &PathAnswer, actual: &PathAnswer) -> Result<(), String> {
        judge::admits(self, expected, actual)
    }

    fn metrics(&self, answer: &PathAnswer) -> Vec<(&'static str, f64)> {
        let mut metrics = judge::excess(self, answer);
        metrics.push(("goals", self.queries_by_goal().len() as f64));
        metrics
    }

    /// Scaling a slice's time up would count the one repair of an edited map many times.
    fn shape(&self) -> Shape {
        if self.edits.is_empty() { Shape::Batch } else { Shape::Single }
    }

    fn has_independent_items(&self) -> bool {
        !self.shares_goals(2)
    }

    fn slice(&self, slice: Slice) -> Option<Self> {
        Some(self.subset(&Vec::from_iter(slice.pick(0..self.items()))))
    }

    fn slice_answer(answer: &PathAnswer, slice: Slice) -> Option<PathAnswer> {
        Some(answer.slice(slice))
    }

    /// All queries to some goals, so that each goal is shared as it is in the whole batch.
    fn smaller(&self, _: &Request, size: usize) -> Option<Self> {
        let shuffled = |goal: IVec2| Checksum::of_rows([goal.x as u64, goal.y as u64]).to_bits();
        let mut indices: Vec<usize> = (0..self.items()).collect();
        indices.sort_by_cached_key(|&index| shuffled(self.queries[index].goal));
        Some(self.subset(indices.get(..size)?))
    }

    fn notes(&self) -> Vec<String> {
        judge::notes(self)
    }

    fn draw(&self, answer: Option<&PathAnswer>, side: usize) -> Option<Picture> {
        let mut drawn = MapPicture::new(&self.map, side);
        if let Some(answer) = answer {
            drawn.add_paths(answer.len().min(self.queries.len()), |index| {
                (self.queries[index], answer.get(index))
            });
        }
        Some(drawn.picture)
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

    /// The map before any [edits](Self::edits). If there are some, it says that it [is changing](Map::is_changing).
    fn fixed(&self) -> &Map {
        &self.before
    }
}
