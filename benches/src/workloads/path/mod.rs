//! The `path` workload: a batch of queries on one map, and how answers to it are judged.

mod input;
#[cfg(feature = "peers")]
mod peer_pathfinding;
mod variants;

use std::sync::Arc;

use rayon::prelude::*;
use swarmbench_kernels::path::{Map, Path, Paths, Query};
use swarmbench_scenarios::maps::Published;

use crate::{
    Checksum, Description, Dump, Error, Footprint, Param, Request, SetUp, Slice, Source, Variant, Workload,
};

pub(super) struct Queries {
    map: Map,
    queries: Vec<Query>,
    /// The `.scen` file's name, and what it says of each query.
    published: Option<(String, Vec<Published>)>,
    /// The place of each query in the batch that this is a slice of.
    rows: Option<Vec<usize>>,
}

/// The paths of a batch, or those of a slice of it.
pub(super) struct Answer {
    paths: Arc<Paths>,
    rows: Option<Vec<usize>>,
}

impl Answer {
    fn len(&self) -> usize {
        self.rows.as_ref().map_or(self.paths.len(), Vec::len)
    }

    fn get(&self, index: usize) -> Path<'_> {
        self.paths.get(row(&self.rows, index))
    }

    fn costs(&self) -> impl Iterator<Item = f64> {
        (0..self.len()).map(|index| self.get(index).cost())
    }
}

fn row(rows: &Option<Vec<usize>>, index: usize) -> usize {
    rows.as_ref().map_or(index, |rows| rows[index])
}

impl Queries {
    /// Names the query at `index` so that the user can find it.
    fn name(&self, index: usize) -> String {
        let Query { start, goal } = self.queries[index];
        let line =
            self.published.as_ref().map(|(file, lengths)| format!(" ({file}:{})", lengths[index].line()));
        format!("query {}{} from {start} to {goal}", row(&self.rows, index), line.unwrap_or_default())
    }

    fn fault(&self, index: usize, path: Path) -> Option<String> {
        if let Err(fault) = path.walk(&self.map, self.queries[index]) {
            return Some(format!("{}: {fault}", self.name(index)));
        }
        let published = self.published.as_ref()?.1[index];
        (!published.admits(path.cost())).then(|| {
            format!("{} costs {}, but the published length is {published}", self.name(index), path.cost())
        })
    }

    fn ends(&self) -> impl Iterator<Item = i32> {
        self.queries.iter().flat_map(|Query { start, goal }| [start.x, start.y, goal.x, goal.y])
    }
}

impl Workload for Queries {
    type Answer = Answer;

    fn describe() -> Description {
        let layout = Param::choice("layout", &input::LAYOUT_NAMES, "the kind of generated map");
        let side = Param::integer("side", 256, 1..=input::MAX_SIDE, "its width and height in tiles");
        Description::kernel("path", "Batches of shortest paths on a tile map")
            .item("query")
            .size(1000)
            .tour(500)
            .param(layout.replaced_by(Source::Map))
            .param(side.replaced_by(Source::Map))
            .reads(Source::Map)
            .reads(Source::Scen)
            .reads(Source::Input)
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

    fn checksum(answer: &Answer) -> Checksum {
        Checksum::of_rows(answer.costs().map(f64::to_bits))
    }

    fn difference(&self, expected: &Answer, actual: &Answer) -> String {
        let mut pairs = expected.costs().zip(actual.costs()).enumerate();
        match pairs.find(|(_, (expected, actual))| expected.to_bits() != actual.to_bits()) {
            Some((index, (expected, actual))) => {
                format!("{} costs {actual}, not {expected}", self.name(index))
            }
            None => format!("it gives {} answers to {} queries", actual.len(), expected.len()),
        }
    }

    fn validate(&self, answer: &Answer) -> Result<(), String> {
        if answer.len() != self.items() {
            return Err(format!("it gives {} answers to {} queries", answer.len(), self.items()));
        }
        (0..answer.len())
            .into_par_iter()
            .find_map_first(|index| self.fault(index, answer.get(index)))
            .map_or(Ok(()), Err)
    }

    fn slice(&self, slice: Slice) -> Option<Self> {
        let published = self.published.as_ref();
        Some(Self {
            map: self.map.clone(),
            queries: slice.pick(&self.queries).copied().collect(),
            published: published
                .map(|(file, lengths)| (file.clone(), slice.pick(lengths).copied().collect())),
            rows: Some(slice.pick(0..self.items()).map(|index| row(&self.rows, index)).collect()),
        })
    }

    fn slice_answer(answer: &Answer, slice: Slice) -> Option<Answer> {
        let rows = slice.pick(0..answer.len()).map(|index| row(&answer.rows, index));
        Some(Answer { paths: Arc::clone(&answer.paths), rows: Some(rows.collect()) })
    }

    fn notes(&self) -> Vec<String> {
        let Some((file, lengths)) = &self.published else { return Vec::new() };
        let blocked: Vec<_> = lengths.iter().filter(|length| !length.is_checkable()).collect();
        let note = blocked.first().map(|first| {
            format!(
                "{} of {} published lengths are not checkable, because an end is on a blocked tile (first at {file}:{}).",
                blocked.len(),
                lengths.len(),
                first.line()
            )
        });
        note.into_iter().collect()
    }

    fn dump(&self, answer: &Answer, out: &mut Dump) -> Result<(), Error> {
        out.write("queries", &[self.items(), 4], self.ends())?;
        out.write("cost", &[answer.len()], answer.costs())
    }
}

impl SetUp for Queries {
    type Fixed = Map;

    fn fixed(&self) -> &Map {
        &self.map
    }
}
