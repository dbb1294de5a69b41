//! What is shown of a recording: the line that says what was read, and its picture.

use swarmbench_kernels::path::{Map, Replanner};
use swarmbench_scenarios::scenario::Picture;

use super::{super::PathAnswer, Recording};
use crate::{Error, workloads::drawing::map::MapPicture};

impl Recording {
    /// Refuses a user's grid that may be inside out.
    pub(super) fn check_level(&self) -> Result<(), Error> {
        self.level.iter().try_for_each(|level| level.check(self.all.queries.len(), || self.pathless()))
    }

    /// The line that shows what was read, if the map is the user's.
    pub(super) fn level_line(&self) -> Option<String> {
        Some(self.level.as_ref()?.line(self.all.queries.len(), self.pathless()))
    }

    /// The map in the first frame, or with an `answer`, the map and some paths of the last frame that has any.
    pub(super) fn draw(&self, answer: Option<&PathAnswer>, side: usize) -> Picture {
        let rows = |frame: usize| self.query_rows(frame..frame + 1);
        let last = answer.and_then(|answer| {
            (0..self.frame_count()).rfind(|&frame| !rows(frame).is_empty() && rows(frame).end <= answer.len())
        });
        let mut drawn = MapPicture::new(&self.map_in(last.unwrap_or(0)), side);
        if let Some((answer, rows)) = answer.zip(last.map(rows)) {
            drawn.add_paths(rows.len(), |index| {
                (self.all.queries[rows.start + index], answer.get(rows.start + index))
            });
        }
        drawn.picture
    }

    /// The map after the edits of `frame`.
    pub(super) fn map_in(&self, frame: usize) -> Map {
        let mut map = self.all.map.clone();
        for frame in 0..self.frame_count().min(frame + 1) {
            map.apply(self.edits(frame..frame + 1)).expect("the input's edits are valid");
        }
        map
    }

    /// The queries that have no path in their own frame.
    fn pathless(&self) -> usize {
        self.costs(Replanner::new(&self.all.map)).into_iter().filter(|cost| cost.is_infinite()).count()
    }
}
