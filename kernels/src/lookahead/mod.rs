//! Is something in my way?
//!
//! A vehicle's probe is `position + ahead × heading`. Its blocker is the other vehicle nearest to the
//! probe with `dx² + dy² ≤ radius²`, in `f32`. Ties go to the lowest index, and −1 means none.
//! Positions and headings must be finite.
//!
//! ```
//! use glam::{Vec2, vec2};
//! use swarmbench_kernels::lookahead::{self, Rule, Scratch};
//!
//! let position = [vec2(0.0, 0.0), vec2(2.0, 0.0)];
//! let heading = [Vec2::X; 2];
//! let mut blocker = [0; 2];
//! lookahead::tuned(&position, &heading, Rule::new(1.1, 1.5), &mut blocker, &mut Scratch::default());
//! assert_eq!(blocker, [1, -1]);
//! ```
//!
//! Where only some vehicles ask, or their radii differ, use a
//! [`NeighbourGrid`](crate::neighbours::NeighbourGrid), which keeps the same grid for any query.
//!
//! # What bounds it
//!
//! Sorting. On evenly spread vehicles, the distance tests of [`tuned`] are a quarter of its time. Grouping the
//! vehicles by strip is another, sorting each strip a third, and the rest brings the answers back. Those steps
//! move one vehicle at a time, so vectors do not help them. Each works in L1 or L2 and streams to memory, so the
//! time for a vehicle grows little with their number. Where vehicles cluster or the radius grows, a grid takes
//! over from the strips, until a group of probes has so many candidates that a tree is faster.

mod all_pairs;
mod columns;
mod crowds;
mod grid;
mod hash_grid;
mod lanes;
mod reference;
mod strips;
mod sweep;
mod tuned;
mod typical;

pub use columns::{ColumnsScratch, columns};
use glam::Vec2;
pub use reference::{blocker_of, reference};
pub use tuned::{Scratch, tuned};
pub use typical::{TypicalScratch, typical};

use crate::spatial::point::assert_ids_fit;

/// Fewer vehicles are sorted in less time than it takes to wake a second thread.
const LEAST_SHARED: usize = 1 << 13;

/// Where a vehicle looks.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rule {
    /// How many headings in front of the vehicle its probe lies.
    pub ahead: f32,
    /// How near to the probe a blocker is, at most.
    pub radius: f32,
}

impl Rule {
    /// Vehicles look within `radius` of a probe `ahead` of them.
    pub const fn new(ahead: f32, radius: f32) -> Self {
        Self { ahead, radius }
    }

    /// The probe of one vehicle.
    #[inline(always)]
    pub fn probe(self, position: Vec2, heading: Vec2) -> Vec2 {
        position + self.ahead * heading
    }
}

fn assert_one_row_a_vehicle(position: &[Vec2], heading: &[Vec2], blocker: &[i32]) {
    assert_eq!([heading.len(), blocker.len()], [position.len(); 2], "the columns differ in length");
    assert_ids_fit(position.len());
}
