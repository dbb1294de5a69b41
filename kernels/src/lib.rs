//! The hot loops of game agents, as plain functions over slices.
//!
//! Goals, in order: the exact answer at any thread count, speed, code that a game can take as it
//! is. Each kernel is a module with a short `reference` and faster variants. Nothing here reads a
//! file or a clock.

pub mod ability;
mod box_tree;
mod cells;
pub mod decay;
mod jobs;
pub mod lookahead;
pub mod nearest;
pub mod neighbours;
pub mod path;
mod point;
pub mod scan;
pub mod schedule;
mod sixteen;
mod slot_sort;
pub mod spread;
mod workers;
