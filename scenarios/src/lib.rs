//! Inputs for the kernels: seeded generators, and readers for the map files of real games.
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
pub mod fields;
pub mod hunters;
pub mod maps;
mod parse_error;
pub mod scenario;
pub mod targets;
pub mod traffic;

pub use parse_error::ParseError;

/// The built-in suites of `swarmbench run`: each name, and its TOML.
pub const SUITES: &[(&str, &str)] = &[
    ("quick", include_str!("../suites/quick.toml")),
    ("ci", include_str!("../suites/ci.toml")),
    ("huge", include_str!("../suites/huge.toml")),
];
