//! The point indexes, and the sort and vector lanes that they are built from.
//!
//! Each index serves another kind of input:
//!
//! | index | suits | public as |
//! |---|---|---|
//! | [`neighbour_grid`] | points that all move, asked about within a known radius | `neighbours::NeighbourGrid` |
//! | [`cells`] | the nearest of evenly spread points, which are only removed | |
//! | [`box_tree`] | the same at any spread: holes, piles and outliers | |
//! | [`target_index`] | the nearest of points that come and go | `nearest::TargetIndex` |
//! | [`lattice_index`] | the same on whole coordinates of a bounded map | `nearest::LatticeIndex` |
//!
//! [`wrapped_grid`] numbers the cells of an endless plane, [`slot_sort`] sorts points by cell, [`lanes16`]
//! measures sixteen points or boxes at once, and [`point`] says which of two points is nearer.

pub(crate) mod box_tree;
pub(crate) mod cells;
pub(crate) mod lanes16;
pub(crate) mod lattice_index;
pub(crate) mod neighbour_grid;
pub(crate) mod point;
pub(crate) mod slot_sort;
pub(crate) mod target_index;
pub(crate) mod wrapped_grid;
