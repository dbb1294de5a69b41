//! Screeps terrain, as servers, bots and tools save it.

mod layouts;
mod tiles;

use std::collections::BTreeMap;

use glam::IVec2;
use swarmbench_kernels::path::{Map, ROOM_SIDE, Room};

use crate::ParseError;

pub(crate) const WALL: u8 = 0;
pub(super) const PLAIN: u8 = 1;
pub(crate) const SWAMP: u8 = 5;

/// The room of the game's simulation, which lies nowhere in the world.
const SIMULATION: &str = "sim";

pub(crate) type Weights = [[u8; ROOM_SIDE]; ROOM_SIDE];

/// Rooms by column and row.
pub(crate) type Terrain = BTreeMap<[i32; 2], Box<Weights>>;

/// Whether `text` starts as JSON or as the digits of a room.
pub(super) fn could_be(text: &str) -> bool {
    text.trim_start().starts_with(['{', '[', '"']) || starts_with_digits(text)
}

fn starts_with_digits(text: &str) -> bool {
    text.trim_start().as_bytes().get(..ROOM_SIDE).is_some_and(|row| row.iter().all(u8::is_ascii_digit))
}

pub(super) fn parse(text: &str) -> Result<Map, ParseError> {
    let rooms: Vec<Room> =
        terrain(text)?.into_iter().map(|(place, weights)| Room::new(IVec2::from(place), &weights)).collect();
    Map::rooms(&rooms).map_err(|error| ParseError::new(1, error))
}

pub(crate) fn terrain(text: &str) -> Result<Terrain, ParseError> {
    if starts_with_digits(text) {
        let weights = tiles::of_text(text.trim()).map_err(|cause| ParseError::new(1, cause))?;
        return Ok(Terrain::from([([0, 0], Box::new(weights))]));
    }
    let rooms = layouts::read(text)?;
    if rooms.is_empty() {
        let layout = r#"{"room": "W1N1", "terrain": "0012…"}"#;
        return Err(ParseError::new(
            1,
            format!(
                "no Screeps terrain found. One layout that works is {layout}, with 2,500 digits row by row: \
                 0 plain, 1 wall, 2 swamp. A Tiled map must be saved as .tmx"
            ),
        ));
    }
    Ok(rooms)
}

/// The column and row of a room: `E3` and `S3` are 3, `W3` and `N3` are −4.
fn place(name: &str) -> Option<[i32; 2]> {
    let name = name.trim().to_ascii_uppercase();
    if name.eq_ignore_ascii_case(SIMULATION) {
        return Some([0, 0]);
    }
    let (column, row) = name.split_at(name.find(['N', 'S'])?);
    let number = |text: &str, rising: char, falling: char| {
        let digits = text.strip_prefix([rising, falling]).filter(|digits| !digits.starts_with(['+', '-']))?;
        let number: i32 = digits.parse().ok()?;
        Some(if text.starts_with(rising) { number } else { -1 - number })
    };
    Some([number(column, 'E', 'W')?, number(row, 'S', 'N')?])
}
