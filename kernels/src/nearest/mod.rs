//! Hand out targets.
//!
//! In index order, each seeker takes the nearest target that is left. Ties go to the lowest index,
//! and −1 means that none is left. That target is removed, with every other for which
//! `dx² + dy² ≤ clear²` from it, in `f32`. Positions must be finite.
//!
//! ```
//! use glam::vec2;
//! use swarmbench_kernels::nearest::{self, TargetIndex};
//!
//! let targets = [vec2(0.0, 0.0), vec2(16.0, 0.0), vec2(90.0, 0.0)];
//! let mut taken = [0; 3];
//! nearest::tuned(&targets, &[vec2(1.0, 1.0); 3], 16.0, &mut taken, &mut TargetIndex::default());
//! assert_eq!(taken, [0, 2, -1]);
//! ```
//!
//! A game whose targets come and go keeps a [`TargetIndex`] from tick to tick.
//!
//! # What bounds it
//!
//! BOUNDS

mod grid;
mod index;
mod reference;

use glam::Vec2;
pub use grid::{grid, grid as tuned};
pub use index::TargetIndex;
pub use reference::reference;

use crate::point::assert_ids_fit;

fn assert_one_row_a_seeker(targets: &[Vec2], seekers: &[Vec2], taken: &[i32]) {
    assert_eq!(seekers.len(), taken.len(), "the columns differ in length");
    assert_ids_fit(targets.len());
}
