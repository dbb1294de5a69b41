//! The hot loops of game agents, as plain functions over slices.
//!
//! Goals, in order: the exact answer at any thread count, speed, code that a game can take as it
//! is. Each kernel is a module with a short `reference` and faster variants. Nothing here reads a
//! file or a clock.
//!
//! Kernels share their work in the current rayon pool, and so start rayon's global one. A game with its own job
//! system calls [`stay_on_this_thread`] first, and no thread starts.

pub mod ability;
pub mod circles;
pub mod decay;
pub mod flock;
pub mod lookahead;
pub mod nearest;
pub mod neighbours;
pub mod path;
mod rows;
pub mod scan;
pub mod schedule;
mod spatial;
pub mod spread;

pub use swarmbench_engine::stay_on_this_thread;
