//! All frames of `replan`, and their replay for checks.

use std::ops::Range;

use swarmbench_kernels::path::{Batch, Edit, Map, Paths, Query, Repair, Replanner};
use swarmbench_scenarios::maps::Frame;

use super::super::{PathAnswer, PathBatch};
use crate::workloads::level::Level;

pub(super) struct Recording {
    /// The queries of all frames, with the map before the first.
    pub(super) all: PathBatch,
    edits: Vec<Edit>,
    /// Where each frame's edits and queries start, and where the last one's end.
    edit_starts: Vec<usize>,
    query_starts: Vec<usize>,
    /// The queries of the frame that has the most.
    pub(super) most_queries: usize,
    /// The map as it was read, if it is the user's.
    pub(super) level: Option<Level>,
}

impl Recording {
    /// `map` must accept all edits of `frames`.
    pub(super) fn new(map: Map, frames: Vec<Frame>, slack: f64) -> Self {
        let mut recording = Self {
            all: PathBatch {
                before: map.clone(),
                map,
                edits: Vec::new(),
                queries: Vec::new(),
                slack,
                least: None,
                published: None,
                ignores_published: false,
                level: None,
                rows: None,
            },
            edits: Vec::new(),
            edit_starts: vec![0],
            query_starts: vec![0],
            most_queries: 0,
            level: None,
        };
        for Frame { edits, queries } in frames {
            recording.most_queries = recording.most_queries.max(queries.len());
            recording.edits.extend(edits);
            recording.all.queries.extend(queries);
            recording.edit_starts.push(recording.edits.len());
            recording.query_starts.push(recording.all.queries.len());
        }
        // A cost that is too high here would not go unseen, because the reference would fall below it.
        recording.all.least = (slack > 0.0).then(|| recording.costs(Replanner::new(&recording.all.map)));
        recording
    }

    pub(super) fn frame_count(&self) -> usize {
        self.edit_starts.len() - 1
    }

    pub(super) fn edits(&self, frames: Range<usize>) -> &[Edit] {
        &self.edits[self.edit_starts[frames.start]..self.edit_starts[frames.end]]
    }

    pub(super) fn query_rows(&self, frames: Range<usize>) -> Range<usize> {
        self.query_starts[frames.start]..self.query_starts[frames.end]
    }

    fn frame(&self, frame: usize) -> (&[Edit], &[Query]) {
        (self.edits(frame..frame + 1), &self.all.queries[self.query_rows(frame..frame + 1)])
    }

    /// The frame, x, y and weight of each edit.
    pub(super) fn edit_table(&self) -> impl Iterator<Item = i32> {
        (0..self.frame_count()).flat_map(|frame| {
            let (edits, _) = self.frame(frame);
            edits.iter().flat_map(move |edit| [frame as i32, edit.tile.x, edit.tile.y, edit.weight.into()])
        })
    }

    /// The frame, start and goal of each query.
    pub(super) fn query_table(&self) -> impl Iterator<Item = i32> {
        (0..self.frame_count()).flat_map(|frame| {
            let (_, queries) = self.frame(frame);
            queries
                .iter()
                .flat_map(move |Query { start, goal }| [frame as i32, start.x, start.y, goal.x, goal.y])
        })
    }

    /// The cost of every query by `planner`, which is for the map before the first frame.
    pub(super) fn costs(&self, mut planner: impl Repair) -> Vec<f64> {
        let mut batch = Batch::new(&planner);
        let mut paths = Paths::default();
        let mut costs = Vec::new();
        for (edits, queries) in (0..self.frame_count()).map(|frame| self.frame(frame)) {
            planner.edit(edits).expect("the input's edits are valid");
            batch.run(&planner, queries, &mut paths);
            costs.extend(paths.iter().map(|path| path.cost()));
        }
        costs
    }

    /// Gives `check` each frame that has queries, as a batch of `path` on the map as it then is, with
    /// its rows of `answer`.
    pub(super) fn check_frames(
        &self,
        answer: &PathAnswer,
        check: impl Fn(&PathBatch, Range<usize>) -> Result<(), String>,
    ) -> Result<(), String> {
        if answer.len() != self.all.queries.len() {
            return Err(format!("it gives {} answers to {} queries", answer.len(), self.all.queries.len()));
        }
        let mut map = self.all.map.clone();
        for frame in 0..self.frame_count() {
            map.apply(self.edits(frame..frame + 1)).expect("the input's edits are valid");
            let rows = self.query_rows(frame..frame + 1);
            if !rows.is_empty() {
                let batch = PathBatch { map: map.clone(), ..self.all.subset(&Vec::from_iter(rows.clone())) };
                check(&batch, rows).map_err(|fault| format!("in frame {frame}, {fault}"))?;
            }
        }
        Ok(())
    }
}
