//! Maps and queries for the `path` kernel.

mod generate;
mod moving_ai;
mod scen;
mod screeps;

pub use generate::{Layout, generate, random_edits, random_queries};
pub use scen::{Published, parse_scen};
use swarmbench_kernels::path::Map;

use crate::ParseError;

/// Reads a Moving AI map or, if the text is JSON, Screeps terrain in any of its four shapes.
pub fn parse(text: &str) -> Result<Map, ParseError> {
    if text.trim_start().starts_with(['{', '[']) { screeps::parse(text) } else { moving_ai::parse(text) }
}

/// The lines that hold anything, trimmed, with their numbers. They may end in LF, CRLF or CR.
fn filled_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.lines().flat_map(|line| line.trim_end().split('\r'));
    (1..).zip(lines.map(str::trim)).filter(|(_, line)| !line.is_empty())
}
