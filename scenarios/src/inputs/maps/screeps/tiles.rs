//! The 2,500 tiles of one room: digits, characters, numbers or words, in one run or in rows.

use serde_json::Value;
use swarmbench_kernels::path::ROOM_SIDE;

use super::{PLAIN, SWAMP, WALL, Weights};
use crate::parse_error::quoted;

const KNOWN: &str =
    "terrain digits are 0 to 3; in a picture # is wall, a comma or ~ swamp, a space or . plain";

pub(super) fn of_json(terrain: &Value) -> Result<Weights, String> {
    match terrain {
        Value::String(text) => of_text(text),
        Value::Array(rows) if rows.len() == ROOM_SIDE => of_rows(rows.iter().map(row).collect()),
        Value::Array(tiles) if tiles.len() == ROOM_SIDE.pow(2) => of_run(row(terrain)),
        Value::Array(items) => {
            Err(format!("its terrain has {} items, not 50 rows or 2500 tiles", items.len()))
        }
        _ => Err("its terrain is neither text nor a list".to_owned()),
    }
}

pub(super) fn of_text(text: &str) -> Result<Weights, String> {
    // A space is padding around digits, and a tile in a picture.
    let text =
        if text.trim_start().starts_with(|first: char| first.is_ascii_digit()) { text.trim() } else { text };
    match Vec::from_iter(text.lines().filter(|line| !line.is_empty()))[..] {
        [run] => of_run(characters(run)),
        ref rows => of_rows(rows.iter().map(|row| characters(row)).collect()),
    }
}

pub(super) fn of_word(word: &str) -> Option<u8> {
    match word.trim().to_ascii_lowercase().as_str() {
        "plain" => Some(PLAIN),
        "swamp" => Some(SWAMP),
        "wall" => Some(WALL),
        _ => None,
    }
}

/// A tile's weight, or the tile as a message shows it.
type Tile = Result<u8, String>;

fn of_character(character: char) -> Tile {
    match character {
        '0' | ' ' | '.' => Ok(PLAIN),
        '2' | ',' | '~' => Ok(SWAMP),
        // The server xxscreeps marks swampy walls, sources, minerals and controllers. All are walls.
        '1' | '3' | '#' | '?' | 'E' | 'M' | '@' => Ok(WALL),
        _ => Err(format!("{character:?}")),
    }
}

fn characters(text: &str) -> Vec<Tile> {
    text.chars().map(of_character).collect()
}

fn row(row: &Value) -> Vec<Tile> {
    let tile = |value: &Value| {
        let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        match text.parse() {
            Ok(character) => of_character(character),
            Err(_) => of_word(&text).ok_or_else(|| quoted(&text)),
        }
    };
    match row {
        Value::String(text) => characters(text),
        Value::Array(tiles) => tiles.iter().map(tile).collect(),
        other => vec![tile(other)],
    }
}

fn of_rows(rows: Vec<Vec<Tile>>) -> Result<Weights, String> {
    if rows.len() != ROOM_SIDE {
        return Err(format!("its terrain has {} rows, not {ROOM_SIDE}", rows.len()));
    }
    match rows.iter().position(|row| row.len() != ROOM_SIDE) {
        Some(y) => Err(format!("row {y} of its terrain has {} tiles, not {ROOM_SIDE}", rows[y].len())),
        None => of_run(rows.concat()),
    }
}

fn of_run(tiles: Vec<Tile>) -> Result<Weights, String> {
    let weight = |(index, tile): (usize, Tile)| {
        tile.map_err(|shown| {
            format!("unknown tile {shown} at ({}, {}): {KNOWN}", index % ROOM_SIDE, index / ROOM_SIDE)
        })
    };
    let tiles: Vec<u8> = tiles.into_iter().enumerate().map(weight).collect::<Result<_, _>>()?;
    match tiles.as_chunks::<ROOM_SIDE>() {
        (rows, []) if let Ok(weights) = rows.try_into() => Ok(weights),
        _ => Err(format!("its terrain has {} digits, not {}", tiles.len(), ROOM_SIDE.pow(2))),
    }
}
