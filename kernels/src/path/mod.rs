//! Batches of shortest paths on a tile map.
//!
//! For each [`Query`], the answer is the least cost from start to goal and one path that has it.
//! The cost is infinite where an end is blocked or no path exists. Costs are compared as exact
//! integers, so all variants agree on them to the bit; among equally short paths they may differ.
//! Only a planner that is given some *slack* may return a longer path.
//!
//! | variant | set-up | what bounds it |
//! |---|---|---|
//! | [`Reference`] | none | mispredicted branches in the binary heap |
//! | [`AStar`] | none | the number of tiles that A* must expand |
//! | [`JumpPoints`] | bit rows, under a millisecond | diagonal scans on open maps, the queue on noisy ones |
//! | [`FieldPlanner`] | as `JumpPoints`, or none | one write for each tile and goal, then a dependent read for each turn of a path |
//! | [`Tuned`] | a contraction hierarchy; up to seconds | scans from the ends on open maps, and on the rest a chain of dependent reads in its tables |
//! | [`Replanner`] | landmarks, on a subgoal graph if the grid is plain; milliseconds | the vertices that A* must expand |
//!
//! Queries share nothing that changes, so a batch's only serial work is to group them by goal. Two
//! threads gain least where a whole pass takes under a millisecond, or has a single goal.
//!
//! Those that implement [`Repair`] follow a map that is edited in place.
//!
//! [`Search`] is the A* on its own: resumable, over any cost function, with any goal test.
//!
//! ```
//! use glam::IVec2;
//! use swarmbench_kernels::path::{Batch, Map, Paths, Query, Tuned};
//!
//! let map = Map::grid(3, 3, &[true, true, true, true, false, true, true, true, true])?;
//! let planner = Tuned::new(&map);
//! let query = Query { start: IVec2::new(0, 0), goal: IVec2::new(2, 2) };
//! let mut paths = Paths::default();
//! Batch::new(&planner).run(&planner, &[query], &mut paths);
//! assert_eq!(paths.get(0).cost(), 4.0);
//! paths.get(0).walk(&map, query)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod astar;
mod batch;
mod bit_lanes;
mod cost;
mod field;
mod hierarchy;
mod jump_points;
mod jumps;
mod leg;
mod map;
mod paths;
mod planner;
mod reference;
mod repair;
mod replanner;
mod route;
mod search;
#[cfg(test)]
mod tests;
mod tuned;

pub use astar::AStar;
pub use batch::{Batch, GoalGroup, Goals, SharedGoal};
pub use field::{FieldPlanner, FlowField};
pub use jump_points::JumpPoints;
pub use map::{Directions, Map, MapError, Movement, ROOM_SIDE, Room, Trip};
pub use paths::{Path, Paths, WalkError};
pub use planner::{Arena, Planner};
pub use reference::Reference;
pub use repair::{Edit, Repair};
pub use replanner::Replanner;
pub use route::Route;
pub use search::{Progress, Search, Space};
pub use tuned::Tuned;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/path.md")]
struct Guide;

/// One question: how to get from `start` to `goal`. A tile off the map counts as blocked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Query {
    /// The first tile of the path.
    pub start: glam::IVec2,
    /// The last tile of the path.
    pub goal: glam::IVec2,
}
