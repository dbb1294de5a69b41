//! Seeded generators of the kernels' inputs, and readers of map files and recordings.

pub mod fields;
pub mod flocks;
pub mod maps;
pub mod processes;
pub mod recordings;
pub mod targets;
pub mod traffic;
