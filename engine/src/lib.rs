//! Struct-of-arrays agents, and building blocks that give the same bits at any thread count.
//!
//! Goals, in order: one answer for one seed, no allocation once warm, few dependencies. This crate
//! knows no game rule and no statistic.
//!
//! ```
//! use rayon::prelude::*;
//! use swarmbench_engine::{Checksum, Random};
//!
//! let roll = |agent: u64| Checksum::of_row(agent, Random::new(7, agent, 0).below(6));
//! let parallel: Checksum = (0..1000_u64).into_par_iter().map(roll).sum();
//! let backwards: Checksum = (0..1000_u64).rev().map(roll).sum();
//! assert_eq!(parallel, backwards);
//! ```

mod bit_grid;
mod bits;
mod calling_thread;
mod checksum;
pub mod critical_path;
mod grid;
mod padded;
mod per_job;
mod per_thread;
mod phases;
mod prefetch;
mod random;
mod simd;
mod split;
mod table;
#[cfg(test)]
mod testing;
mod vectorise;

pub use bit_grid::BitGrid;
pub use bits::ones;
pub use calling_thread::stay_on_this_thread;
pub use checksum::Checksum;
pub use critical_path::marks::job;
pub use grid::Grid;
pub use per_job::PerJob;
pub use per_thread::PerThread;
pub use phases::{Observer, Phase, Phases, Span};
pub use prefetch::{prefetch, prefetch_far};
pub use random::Random;
pub use simd::{Simd, UnknownLevel};
pub use split::Split;
pub use table::{Handle, Row, Table};
pub use vectorise::vectorised;

/// What [`columns!`] expands to. It may change in any release.
#[doc(hidden)]
pub mod for_macros {
    pub use crate::table::column::{Column, Visitor};
}

#[cfg(doctest)]
#[doc = include_str!("../../docs/engine.md")]
struct Guide;
