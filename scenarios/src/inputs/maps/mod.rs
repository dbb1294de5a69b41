//! Maps and queries for the `path` kernel.

mod building;
mod generate;
mod gppc;
mod moving_ai;
mod patches;
mod picture;
mod queries;
mod scen;
pub(crate) mod screeps;
mod table;
mod tiled;
mod walls;

pub use building::{Building, Frame};
pub(crate) use generate::cave;
pub use generate::{Layout, generate};
pub use gppc::{Gppc, Patches};
pub use patches::with_patches;
pub use picture::parse_png;
pub use queries::{random_edits, random_queries, share_goals};
pub use scen::{Published, parse_scen};
use swarmbench_kernels::path::Map;
pub use table::{parse_csv, starts_as_grid};
pub use tiled::{TiledLevel, parse_tmx};
pub use walls::{WallNumbers, Walls};

use crate::ParseError;

/// Each use of random numbers has a stream of its own.
mod streams {
    pub(super) const TILES: u64 = 0;
    pub(super) const SWAMPS: u64 = 1;
    pub(super) const QUERIES: u64 = 2;
    pub(super) const EDITS: u64 = 3;
    pub(super) const GOALS: u64 = 4;
    pub(super) const PATCHES: u64 = 5;
    pub(super) const BUILDING: u64 = 6;
}

/// Reads Screeps terrain if the text is JSON or a room's digits, and else a Moving AI map.
pub fn parse(text: &str) -> Result<Map, ParseError> {
    if screeps::could_be(text) { screeps::parse(text) } else { moving_ai::parse(text, None) }
}

/// Reads a Moving AI map in which the letters of `walls` are walls too, and unknown letters are open.
pub fn parse_with_walls(text: &str, walls: &Walls) -> Result<Map, ParseError> {
    if screeps::could_be(text) {
        return Err(ParseError::new(1, "Screeps terrain says which tiles are walls, and takes no --walls"));
    }
    moving_ai::parse(text, Some(&walls.of_letters().map_err(|cause| ParseError::new(1, cause))?))
}

/// The lines that hold anything, trimmed, with their numbers. They may end in LF, CRLF or CR.
fn filled_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.lines().flat_map(|line| line.trim_end().split('\r'));
    (1..).zip(lines.map(str::trim)).filter(|(_, line)| !line.is_empty())
}
