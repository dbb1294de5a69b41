//! Screeps terrain, in the four JSON shapes that players have it in.

use std::collections::BTreeMap;

use glam::IVec2;
use serde::Deserialize;
use serde_json::value::RawValue;
use swarmbench_kernels::path::{Map, MapError, ROOM_SIDE, Room};

use crate::{ParseError, parse_error::quoted};

pub(crate) const WALL: u8 = 0;
pub(super) const PLAIN: u8 = 1;
pub(crate) const SWAMP: u8 = 5;

pub(crate) type Weights = [[u8; ROOM_SIDE]; ROOM_SIDE];

/// Rooms by column and row.
pub(crate) type Terrain = BTreeMap<[i32; 2], Box<Weights>>;

/// Entries stay raw at first, so that a fault in one can be traced to its line.
#[derive(Deserialize)]
#[serde(expecting = "an object with `collections`, `rooms` or `terrain`")]
struct Export<'a> {
    #[serde(borrow, default)]
    collections: Vec<Collection<'a>>,
    #[serde(borrow, default)]
    rooms: Vec<&'a RawValue>,
    #[serde(borrow, default)]
    terrain: Vec<&'a RawValue>,
}

#[derive(Deserialize)]
struct Collection<'a> {
    name: String,
    #[serde(borrow, default)]
    data: Vec<&'a RawValue>,
}

/// A whole room or one tile.
#[derive(Deserialize)]
#[serde(expecting = "an object with `room`, and `terrain` or `x`, `y` and `type`")]
struct Entry {
    room: String,
    terrain: Option<String>,
    x: Option<i64>,
    y: Option<i64>,
    #[serde(rename = "type")]
    kind: Option<String>,
}

pub(super) fn parse(text: &str) -> Result<Map, ParseError> {
    let rooms: Vec<Room> =
        terrain(text)?.into_iter().map(|(place, weights)| Room::new(IVec2::from(place), &weights)).collect();
    Map::rooms(&rooms).map_err(|error| ParseError::new(1, error))
}

pub(crate) fn terrain(text: &str) -> Result<Terrain, ParseError> {
    let export: Export = serde_json::from_str(text)
        .map_err(|error| ParseError::new(error.line(), format!("not Screeps terrain: {error}")))?;
    let database = export.collections.into_iter().filter(|collection| collection.name == "rooms.terrain");
    let mut rooms = BTreeMap::new();
    for raw in database.flat_map(|collection| collection.data).chain(export.rooms).chain(export.terrain) {
        add(raw, &mut rooms).map_err(|cause| {
            let before = &text[..raw.get().as_ptr().addr() - text.as_ptr().addr()];
            ParseError::new(before.matches('\n').count() + 1, cause)
        })?;
    }
    if rooms.is_empty() {
        let places = "`rooms`, in `terrain`, or in the collection `rooms.terrain`";
        return Err(ParseError::new(
            1,
            format!("no Screeps terrain found: rooms are looked for in {places}"),
        ));
    }
    Ok(rooms)
}

fn add(raw: &RawValue, rooms: &mut Terrain) -> Result<(), String> {
    let entry: Entry =
        serde_json::from_str(raw.get()).map_err(|error| format!("{error} of the entry that starts here"))?;
    let place = place(&entry.room)
        .ok_or_else(|| format!("{} is no room name, such as W3N12", quoted(&entry.room)))?;
    if rooms.len() > Map::MAX_TILES / ROOM_SIDE.pow(2) {
        return Err(MapError::TooLarge.to_string());
    }
    let fail = |cause: String| format!("room {}: {cause}", entry.room.trim());
    match (&entry.terrain, entry.x, entry.y, &entry.kind) {
        (Some(digits), ..) => {
            let weights = decode(digits.trim()).map_err(fail)?;
            if **rooms.entry(place).or_insert_with(|| Box::new(weights)) != weights {
                return Err(fail("it is given twice, with different terrain".into()));
            }
        }
        (None, Some(x), Some(y), Some(kind)) => {
            if [x, y].iter().any(|coordinate| !(0..ROOM_SIDE as i64).contains(coordinate)) {
                return Err(fail(format!(
                    "the tile ({x}, {y}) is off the room, where x and y run from 0 to 49"
                )));
            }
            let room = rooms.entry(place).or_insert_with(|| Box::new([[PLAIN; ROOM_SIDE]; ROOM_SIDE]));
            let tile = &mut room[y as usize][x as usize];
            match kind.trim().to_ascii_lowercase().as_str() {
                "wall" => *tile = WALL,
                "swamp" if *tile != WALL => *tile = SWAMP,
                "swamp" | "plain" => {}
                _ => {
                    return Err(fail(format!(
                        "unknown tile type {}: it must be wall, swamp or plain",
                        quoted(kind)
                    )));
                }
            }
        }
        _ => return Err(fail("the entry has neither `terrain` nor all of `x`, `y` and `type`".into())),
    }
    Ok(())
}

fn decode(digits: &str) -> Result<Weights, String> {
    let weight = |(index, digit)| match digit {
        '0' => Ok(PLAIN),
        '2' => Ok(SWAMP),
        '1' | '3' => Ok(WALL),
        _ => Err(format!(
            "unknown tile {digit:?} at ({}, {}): terrain digits are 0 to 3",
            index % ROOM_SIDE,
            index / ROOM_SIDE
        )),
    };
    let tiles: Vec<u8> = digits.chars().enumerate().map(weight).collect::<Result<_, _>>()?;
    match tiles.as_chunks::<ROOM_SIDE>() {
        (rows, []) if let Ok(weights) = rows.try_into() => Ok(weights),
        _ => Err(format!("its terrain has {} digits, not {}", tiles.len(), ROOM_SIDE.pow(2))),
    }
}

/// The column and row of a room: `E3` and `S3` are 3, `W3` and `N3` are −4.
fn place(name: &str) -> Option<[i32; 2]> {
    let name = name.trim().to_ascii_uppercase();
    let (column, row) = name.split_at(name.find(['N', 'S'])?);
    let number = |text: &str, rising: char, falling: char| {
        let digits = text.strip_prefix([rising, falling]).filter(|digits| !digits.starts_with(['+', '-']))?;
        let number: i32 = digits.parse().ok()?;
        Some(if text.starts_with(rising) { number } else { -1 - number })
    };
    Some([number(column, 'E', 'W')?, number(row, 'S', 'N')?])
}
