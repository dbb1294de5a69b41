//! What the workloads that take recordings share: the three forms, and the frames of a column's rows.

mod arrays;
mod extent;
pub(super) mod table;
mod timeline;

pub(super) use self::{
    arrays::Arrays,
    extent::Extent,
    timeline::{RowOrder, Timeline},
};

/// The most frames of a recording. Each has its time in the run file.
pub(super) const MAX_FRAMES: usize = 1_000_000;

/// Refuses no `frames`, or more frames or more agents in the `largest` than there may be.
fn check_limits(frames: usize, largest: usize) -> Result<(), String> {
    if !(1..=MAX_FRAMES).contains(&frames) {
        return Err(format!("it has {frames} frames, and a recording has 1 to {MAX_FRAMES}"));
    }
    super::columns::check_point_count(largest).map_err(|error| error.to_string())
}
