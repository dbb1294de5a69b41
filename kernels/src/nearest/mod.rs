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
//! Building the grid is half of [`tuned`]: a counting sort, bound by its scattered writes, and the only step that
//! threads share. Seekers search in batches, so that their cache misses overlap, and then take their turns.
//! Seekers in a hole descend the hierarchy, and open every box on the rim that is about as near as the
//! answer. Those branches cannot be predicted. Where thousands of targets are about equally near, as
//! from the centre of a ring, each turn scans all that are left, and vector arithmetic is the bound.

mod adaptive;
mod batches;
mod columns;
mod costs;
mod list;
mod reference;
mod typical;

pub use adaptive::{Scratch, adaptive as tuned};
use glam::Vec2;
pub use reference::reference;
pub use typical::{TypicalScratch, typical};

use crate::spatial::point::assert_ids_fit;
pub use crate::spatial::{lattice_index::LatticeIndex, target_index::TargetIndex};

fn assert_one_row_a_seeker(targets: &[Vec2], seekers: &[Vec2], taken: &[i32]) {
    assert_eq!(seekers.len(), taken.len(), "the columns differ in length");
    assert_ids_fit(targets.len());
}
