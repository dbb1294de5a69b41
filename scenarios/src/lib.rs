//! Five game systems as whole worlds, and inputs for the kernels: seeded generators, and readers for
//! the map files and recordings of real games.
//!
//! Each system's folder has the same files for the same jobs: `world.rs` (the state), `scenario.rs`
//! (its [`Scenario`](scenario::Scenario)), `parameters.rs`, `generate.rs`, `settle.rs`, `checksum.rs`,
//! `invariants.rs`, `metrics.rs`, `draw.rs`, and the steppers `reference` and `tuned`.
//!
//! Goals, in order: never misread a file, say where and why one is bad, give the same input for the
//! same seed. Nothing here measures itself or opens a file; readers take text.
//!
//! ```
//! use swarmbench_scenarios::maps;
//!
//! let map = maps::parse("type octile\nheight 1\nwidth 3\nmap\n..@\n")?;
//! assert_eq!(map.open_nodes().count(), 2);
//!
//! let ragged = maps::parse("type octile\nheight 1\nwidth 3\nmap\n..\n").unwrap_err();
//! assert_eq!(ragged.line(), 5);
//! # Ok::<(), swarmbench_scenarios::ParseError>(())
//! ```

pub mod ants;
pub mod arena;
pub mod carts;
pub mod creeps;
pub mod hunters;
mod inputs;
mod parse_error;
pub mod scenario;

pub use inputs::{fields, flocks, maps, processes, recordings, targets, traffic};
pub use parse_error::ParseError;

/// The built-in suites of `swarmbench run`: each name, and its TOML.
pub const SUITES: &[(&str, &str)] = &[
    ("quick", include_str!("../suites/quick.toml")),
    ("ci", include_str!("../suites/ci.toml")),
    ("huge", include_str!("../suites/huge.toml")),
];
