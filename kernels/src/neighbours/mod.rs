//! Who is around me?
//!
//! | type | suits |
//! |---|---|
//! | [`Neighbours`] | all agents ask at once, in 2D or 3D: a sum over each one's neighbours, or its `k` nearest |
//! | [`NeighbourGrid`] | single questions in 2D, from any point and with any radius |
//!
//! ```
//! use swarmbench_kernels::neighbours::{Among, NO_VALUES, Neighbours};
//!
//! let mut neighbours = Neighbours::default();
//! neighbours.rebuild(&[[0.0, 0.0], [1.0, 0.0], [0.0, -0.5], [1e9, 0.0]], 1.5);
//! let sums = neighbours.sum(Among::All, NO_VALUES, |pair| [1.0, pair.delta[0], pair.delta[1]]);
//! assert_eq!(sums.of(0), [2.0, 1.0, -0.5]);
//! assert!(neighbours.nearest(5).of(0).eq([2, 1]));
//! ```
//!
//! ```
//! use glam::vec2;
//! use swarmbench_kernels::neighbours::NeighbourGrid;
//!
//! let mut grid = NeighbourGrid::default();
//! grid.rebuild(&[vec2(0.0, 0.0), vec2(1.0, 0.0), vec2(-3.0, 0.0), vec2(1e9, 0.0)], 1.5);
//! assert_eq!(grid.nearest(vec2(0.0, 0.0), 1.5, |other, _| other != 0), Some(1));
//!
//! let mut seen = 0;
//! grid.for_each_within(vec2(0.0, 0.0), 3.0, |_, _| seen += 1);
//! assert_eq!(seen, 3);
//! ```
//!
//! For agents of mixed sizes, ask with the largest radius and test each one's own in the closure.
//! Static obstacles go in a `NeighbourGrid` that is built once.

mod answers;
mod block;
mod estimate;
mod lanes;
mod mutual;
mod nearest;
mod pairs;
mod tree;
pub(crate) mod uniform_grid;
mod within;

pub use answers::{Nearest, Sums, Term};
pub use block::{Among, NO_VALUES, Neighbours};
pub use estimate::estimate_pairs;
pub(crate) use lanes::array_of;
pub use pairs::Pair;

pub use crate::spatial::neighbour_grid::NeighbourGrid;
use crate::spatial::point::Rank;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/flock.md")]
struct Guide;

/// The largest `k` that can be asked for.
pub const MOST_NEAREST: usize = 64;

/// `dx² + dy² + dz²` in `f32`, summed from the left. Two agents are neighbours when it is at most `radius²`.
#[inline(always)]
pub fn distance_squared<const D: usize>(own: [f32; D], other: [f32; D]) -> f32 {
    length_squared(delta(own, other))
}

/// A little more than `radius`: whatever the rounding, no neighbour is further away. It is the radius
/// with which to ask another index for candidates.
#[inline]
pub fn reach(radius: f32) -> f32 {
    Rank::limit(radius).reach()
}

/// `other − own`.
#[inline(always)]
pub(crate) fn delta<const D: usize>(own: [f32; D], mut other: [f32; D]) -> [f32; D] {
    for axis in 0..D {
        other[axis] -= own[axis];
    }
    other
}

#[inline(always)]
pub(crate) fn length_squared<const D: usize>(delta: [f32; D]) -> f32 {
    const { assert!(D == 2 || D == 3, "positions have two or three coordinates") };
    let in_plane = delta[0] * delta[0] + delta[1] * delta[1];
    if D == 2 { in_plane } else { in_plane + delta[D - 1] * delta[D - 1] }
}
