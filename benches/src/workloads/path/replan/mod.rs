//! The `replan` workload: frames of edits to a map, each followed by a batch of `path`.

mod arrays;
mod input;
#[cfg(feature = "peers")]
mod peer_hierarchical;
mod recording;
mod shown;
mod variants;

use std::{ops::Range, path::Path, sync::Arc};

use swarmbench_kernels::path::{Edit, Map, Paths, Query};
use swarmbench_scenarios::scenario::Picture;

use self::recording::Recording;
use super::{PathAnswer, PathBatch, arrays as path_arrays, judge, published};
use crate::{
    Checksum, Cost, Description, Dump, Error, Footprint, Param, Request, SetUp, Source, SpotCheck, Variant,
    Workload,
};

const MAX_FRAMES: usize = 1_000_000;

/// The frames of which the reference answers a few queries, where all would take it too long.
const SPOT_FRAMES: usize = 4;

/// The input of `replan`, of which a variant is given one frame at a time. [`Variant::repairable`] makes
/// a variant of any planner that can [`Repair`](swarmbench_kernels::path::Repair) itself.
pub struct Replan {
    recording: Arc<Recording>,
    frames: Range<usize>,
}

impl Replan {
    /// The edits, to be applied in order before the queries.
    pub fn edits(&self) -> &[Edit] {
        self.recording.edits(self.frames.clone())
    }

    /// The queries.
    pub fn queries(&self) -> &[Query] {
        &self.all().queries[self.recording.query_rows(self.frames.clone())]
    }

    /// The share by which a path may cost more than the least.
    pub fn slack(&self) -> f64 {
        self.all().slack
    }

    /// `paths`, one for each query, as the answer to this frame.
    pub fn answer(&self, paths: Paths) -> PathAnswer {
        self.all().answer(paths)
    }

    fn all(&self) -> &PathBatch {
        &self.recording.all
    }
}

impl Workload for Replan {
    type Answer = PathAnswer;

    fn describe() -> Description {
        let generated = |param: Param, arrays| param.replaced_by(Source::Scen).replaced_by_arrays(arrays);
        let mut description =
            Description::sequence("replan", "Shortest paths on a map that changes every frame")
                .typical("astar")
                .item("query")
                .size(20)
                .cost(Cost::per_item(1e4))
                .input_cost(Cost::per_item(100.0))
                .tour(2)
                .param(generated(
                    Param::integer("frames", 200, 1..=MAX_FRAMES as u64, "the frames to generate"),
                    &[arrays::EDITS, path_arrays::QUERIES],
                ))
                .param(generated(
                    Param::integer("edits", 5, 0..=Map::MAX_TILES as u64, "tiles that change in each frame"),
                    &[arrays::EDITS],
                ))
                .reads_levels()
                .reads(Source::Scen)
                .reads(Source::Input)
                .scen_holds_map()
                .answer_arrays(&path_arrays::ANSWER);
        for param in PathBatch::describe().params {
            description = match param.name() {
                "edits" => description,
                "layout" | "side" | "patches" => description.param(param.replaced_by(Source::Scen)),
                _ => description.param(param),
            };
        }
        description
    }

    fn variants() -> Vec<Variant<Self>> {
        variants::all()
    }

    fn footprint(request: &Request) -> Result<Footprint, Error> {
        input::footprint(request)
    }

    fn make(request: &Request) -> Result<Self, Error> {
        let recording = input::make(request)?;
        Ok(Self { frames: 0..recording.frame_count(), recording: Arc::new(recording) })
    }

    fn frames(&self) -> Vec<Self> {
        self.frames
            .clone()
            .map(|frame| Self { recording: Arc::clone(&self.recording), frames: frame..frame + 1 })
            .collect()
    }

    fn join(&self, answers: Vec<PathAnswer>) -> Option<PathAnswer> {
        let paths = answers.iter().flat_map(|answer| (0..answer.len()).map(|index| answer.get(index)));
        // Only legs are kept, so a path may be taken to start anywhere.
        let points = paths.map(|path| (path.cost(), path.turning_points(glam::IVec2::ZERO)));
        Some(self.answer(Paths::from_points(points)))
    }

    fn items(&self) -> usize {
        (self.queries().len() + self.frames.len() / 2) / self.frames.len()
    }

    fn size(&self) -> usize {
        self.recording.most_queries
    }

    fn digest(&self) -> Checksum {
        let edits = Checksum::of_rows(self.recording.edit_table().map(|value| value as u64));
        let queries = Checksum::of_rows(self.recording.query_table().map(|value| value as u64));
        Checksum::of_rows([self.fixed().checksum(), edits, queries].map(Checksum::to_bits))
    }

    fn checksum(answer: &PathAnswer) -> Checksum {
        PathBatch::checksum(answer)
    }

    fn difference(&self, expected: &PathAnswer, actual: &PathAnswer) -> String {
        let differs = |batch: &PathBatch, rows: Range<usize>| {
            let [expected, actual] = [expected, actual].map(|answer| answer.part(rows.clone()));
            let is_same = Self::checksum(&expected) == Self::checksum(&actual);
            if is_same { Ok(()) } else { Err(judge::difference(batch, &expected, &actual)) }
        };
        let found = self.recording.check_frames(actual, differs).err();
        found.unwrap_or_else(|| judge::difference(self.all(), expected, actual))
    }

    fn validate(&self, answer: &PathAnswer) -> Result<(), String> {
        self.recording.check_frames(answer, |batch, rows| judge::validate(batch, &answer.part(rows)))
    }

    fn spot_check(&self, answer: &PathAnswer) -> SpotCheck {
        // Each frame that is checked holds the last query of some equal share of them all.
        let share = answer.len().div_ceil(SPOT_FRAMES).max(1);
        let checked = self.recording.check_frames(answer, |batch, rows| {
            let is_chosen = rows.start / share != rows.end / share || rows.end == answer.len();
            match is_chosen.then(|| judge::spot_check(batch, &answer.part(rows))) {
                Some(SpotCheck::Wrong(fault)) => Err(fault),
                _ => Ok(()),
            }
        });
        checked.map_or_else(SpotCheck::Wrong, |()| SpotCheck::Sampled)
    }

    fn input_fault(&self, answer: &PathAnswer) -> Option<Error> {
        published::fault(self.all(), answer)
    }

    fn admits(&self, expected: &PathAnswer, actual: &PathAnswer) -> Result<(), String> {
        let admits = |batch: &PathBatch, rows: Range<usize>| {
            judge::admits(batch, &expected.part(rows.clone()), &actual.part(rows))
        };
        self.recording.check_frames(actual, admits)
    }

    fn metrics(&self, answer: &PathAnswer) -> Vec<(&'static str, f64)> {
        let mut metrics = judge::excess(self.all(), answer);
        let without_path = answer.costs().filter(|cost| cost.is_infinite()).count();
        metrics.push(("no_path_share", without_path as f64 / answer.len().max(1) as f64));
        metrics
    }

    /// The same edits, with fewer queries in each frame.
    fn smaller(&self, request: &Request, size: usize) -> Option<Self> {
        Self::make(&request.with_size(size)).ok()
    }

    fn notes(&self) -> Vec<String> {
        self.recording.level_line().into_iter().chain(judge::notes(self.all())).collect()
    }

    fn draw(&self, answer: Option<&PathAnswer>, side: usize) -> Option<Picture> {
        Some(self.recording.draw(answer, side))
    }

    fn dump(&self, answer: &PathAnswer, out: &mut Dump) -> Result<(), Error> {
        arrays::write(&self.recording, answer, out)
    }

    fn read_answer(&self, folder: &Path) -> Result<PathAnswer, Error> {
        path_arrays::read_answer(self.all(), folder)
    }
}

impl SetUp for Replan {
    type Fixed = Map;

    /// The map before the first frame, with its rules of movement.
    fn fixed(&self) -> &Map {
        &self.all().map
    }
}
