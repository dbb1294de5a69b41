//! What was read: the line under a table, and the refusal of a grid that is inside out.

use glam::IVec2;
use swarmbench_kernels::path::{Map, Query, ROOM_SIDE, Trip};
use swarmbench_reports::units;

use super::Level;
use crate::Error;

/// Under this share of open tiles, a grid on which most queries fail is likely to be inside out.
const LEAST_OPEN_SHARE: f64 = 0.05;

impl Level {
    /// Refuses a grid of numbers whose walls may be its open tiles. `pathless` counts those of its `queries`
    /// that have no path.
    pub(in crate::workloads) fn check(
        &self,
        queries: usize,
        pathless: impl FnOnce() -> usize,
    ) -> Result<(), Error> {
        if !self.has_assumed_walls || self.tile_count() == 0 || self.open_share() >= LEAST_OPEN_SHARE {
            return Ok(());
        }
        let pathless = pathless();
        if 2 * pathless <= queries {
            return Ok(());
        }
        let cause = format!(
            "only {:.1}% of its tiles are open, and {pathless} of {queries} queries have no path, so it may be inside \
             out. Say which numbers are walls: --walls 1, --walls 1,2 or --walls nonzero, or --walls 0 to confirm",
            100.0 * self.open_share()
        );
        Err(Error::in_file(&self.file, cause))
    }

    /// The line that shows what was read. Of its `queries`, so many are `pathless`.
    pub(in crate::workloads) fn line(&self, queries: usize, pathless: usize) -> String {
        let [queries, pathless] = [queries, pathless].map(|count| units::count(count as u64));
        format!("{}; {pathless} of {queries} queries have no path.", self.ground())
    }

    /// The start of that line: the size, the open share and the weights.
    pub(in crate::workloads) fn ground(&self) -> String {
        let IVec2 { x: width, y: height } = self.map.size();
        let whereabouts = match (self.map.room_places(), self.origin) {
            (Some([_]), _) => " in 1 room".to_owned(),
            (Some(rooms), _) => format!(" in {} rooms", rooms.len()),
            (None, IVec2::ZERO) => String::new(),
            (None, IVec2 { x, y }) => format!(" from the editor's ({x}, {y})"),
        };
        let weights = self.map.open_nodes().map(|node| self.map.terrain_at(self.map.tile(node)));
        let range = weights.fold(None, |range: Option<[u8; 2]>, weight| {
            Some(range.map_or([weight; 2], |[least, most]| [least.min(weight), most.max(weight)]))
        });
        let weights = match range {
            None => "no weights".to_owned(),
            Some([least, most]) if least == most => format!("all of weight {least}"),
            Some([least, most]) => format!("weights {least} to {most}"),
        };
        let open = 100.0 * self.open_share();
        format!("The map: {width}×{height} tiles{whereabouts}, {open:.1}% open, {weights}")
    }

    /// Absent rooms do not count.
    fn tile_count(&self) -> usize {
        let of_grid = || self.map.size().as_i64vec2().element_product() as usize;
        self.map.room_places().map_or_else(of_grid, |rooms| rooms.len() * ROOM_SIDE.pow(2))
    }

    fn open_share(&self) -> f64 {
        self.map.open_count() as f64 / self.tile_count().max(1) as f64
    }
}

/// The number of `queries` that have no path. It floods each part of the map once at most.
pub(in crate::workloads) fn pathless(map: &Map, queries: &[Query]) -> usize {
    const UNSEEN: u32 = u32::MAX;
    // A part is named by the node from which it was flooded.
    let mut parts = vec![UNSEEN; map.node_count()];
    let mut frontier = std::collections::VecDeque::new();
    let mut has_path = |trip: Trip| {
        let start = trip.start();
        if parts[start as usize] == UNSEEN {
            parts[start as usize] = start;
            frontier.push_back(start);
        }
        while let Some(node) = frontier.pop_front() {
            trip.for_each_step_onto(node, |neighbour, _| {
                if std::mem::replace(&mut parts[neighbour as usize], start) == UNSEEN {
                    frontier.push_back(neighbour);
                }
            });
        }
        parts[start as usize] == parts[trip.goal() as usize]
    };
    queries.iter().filter(|&&query| !Trip::new(map, query).is_some_and(&mut has_path)).count()
}
