//! Planners that follow a map as it changes.

use glam::IVec2;

use super::{MapError, Planner};

/// A new weight for one tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Edit {
    /// One of the map's [tiles](super::Map::tiles).
    pub tile: IVec2,
    /// 0 for wall.
    pub weight: u8,
}

/// A planner that owns its map, edits it in place, and repairs whatever it has built on it.
///
/// A planner is made from a clone of the caller's map. Drop that map, or the first edit copies the tiles.
///
/// ```
/// use glam::IVec2;
/// use swarmbench_kernels::path::{Batch, Edit, Map, Paths, Query, Repair, Replanner};
///
/// let mut planner = Replanner::new(&Map::grid(3, 1, &[true; 3])?);
/// let mut batch = Batch::new(&planner);
/// let mut paths = Paths::default();
/// let query = Query { start: IVec2::new(0, 0), goal: IVec2::new(2, 0) };
/// for (weight, cost) in [(0, f64::INFINITY), (1, 2.0), (5, 6.0)] {
///     planner.edit(&[Edit { tile: IVec2::new(1, 0), weight }])?;
///     batch.run(&planner, &[query], &mut paths);
///     assert_eq!(paths.get(0).cost(), cost);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Repair: Planner {
    /// Applies a frame's `edits` in order. Call it once a frame, also with none. After an error, the
    /// edits before the faulty one hold, and the planner is still fit for use.
    fn edit(&mut self, edits: &[Edit]) -> Result<(), MapError>;
}
