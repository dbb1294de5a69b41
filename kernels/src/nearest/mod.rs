//! Hand out targets.
//!
//! In index order, each seeker takes the nearest target that is left. Ties go to the lowest index,
//! and −1 means that none is left. That target is removed, with every other for which
//! `dx² + dy² ≤ clear²` from it, in `f32`. Positions must be finite.
//!
//! ```
//! use glam::vec2;
//! use swarmbench_kernels::nearest::{self, Scratch};
//!
//! let targets = [vec2(0.0, 0.0), vec2(16.0, 0.0), vec2(90.0, 0.0)];
//! let mut taken = [0; 3];
//! nearest::tuned(&targets, &[vec2(1.0, 1.0); 3], 16.0, &mut taken, &mut Scratch::default());
//! assert_eq!(taken, [0, 2, -1]);
//! ```
//!
//! A game whose targets come and go keeps a [`TargetIndex`] from tick to tick, or a [`LatticeIndex`]
//! if they stand on tiles.
//!
//! # What bounds it
//!
//! Building the grid is two fifths of [`tuned`]: a counting sort, bound by its scattered writes. Each
//! seeker depends on the removals before it, but its cells do not, so they are prefetched. What remains
//! is the latency of a chain: find the nearest, test that the window sufficed, find what it clears.
//! Seekers in a hole descend the hierarchy, and open every box on the rim that is about as near as the
//! answer. Those branches cannot be predicted.

mod columns;
mod grid;
mod index;
mod lattice;
mod reference;

use glam::Vec2;
pub use grid::{Scratch, grid as tuned};
pub use index::TargetIndex;
pub use lattice::LatticeIndex;
pub use reference::reference;

use crate::point::assert_ids_fit;

fn assert_one_row_a_seeker(targets: &[Vec2], seekers: &[Vec2], taken: &[i32]) {
    assert_eq!(seekers.len(), taken.len(), "the columns differ in length");
    assert_ids_fit(targets.len());
}
