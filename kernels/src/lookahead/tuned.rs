//! All pairs of a few vehicles, strips where traffic is sparse, and the grid where it is not.

use glam::Vec2;
use swarmbench_engine::vectorised;

use super::{Rule, all_pairs, assert_one_row_a_vehicle, grid::Grid, strips::Strips};

/// Working memory for [`tuned`]: about 30 bytes a vehicle, or twice that once traffic has been both sparse
/// and crowded. Keep it between passes.
#[derive(Debug, Default)]
pub struct Scratch {
    strips: Strips,
    grid: Grid,
}

/// Finds each vehicle's blocker with an index that it builds anew.
///
/// # Panics
///
/// If the three slices differ in length, or hold 2³¹ vehicles or more.
pub fn tuned(position: &[Vec2], heading: &[Vec2], rule: Rule, blocker: &mut [i32], scratch: &mut Scratch) {
    assert_one_row_a_vehicle(position, heading, blocker);
    if position.len() <= all_pairs::MOST_VEHICLES {
        vectorised(
            #[inline(always)]
            || all_pairs::answer(position, heading, rule, blocker),
        );
    } else if !scratch.strips.answer(position, heading, rule, blocker) {
        super::grid::answer(position, heading, rule, blocker, &mut scratch.grid);
    }
}
