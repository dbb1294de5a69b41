//! Moving AI's `.map` files: a header, then a character for each tile.

use swarmbench_kernels::path::Map;

use super::filled_lines;
use crate::{ParseError, parse_error::quoted};

/// With `walls`, those letters are walls too, and unknown ones are open.
pub(super) fn parse(text: &str, walls: Option<&[char]>) -> Result<Map, ParseError> {
    let mut lines = filled_lines(text);
    let (mut last_line, width, height) = header(&mut lines)?;
    // Grown row by row, so that a header cannot claim memory that the file does not fill.
    let mut open = Vec::new();
    for row in 0..height {
        let cut_off = || format!("the file ends after {row} of the {height} rows that its header promises");
        let (line, tiles) = lines.next().ok_or_else(|| ParseError::new(last_line, cut_off()))?;
        last_line = line;
        for (x, tile) in tiles.chars().enumerate() {
            open.push(is_open(tile, walls).ok_or_else(|| ParseError::new(line, unknown_tile(tile, x)))?);
        }
        let length = open.len() - row * width;
        if length != width {
            let cause = format!("this row has {length} tiles, but the header says width {width}");
            return Err(ParseError::new(line, cause));
        }
    }
    if let Some((line, _)) = lines.next() {
        return Err(ParseError::new(line, format!("there are more rows than the header's height {height}")));
    }
    Map::grid(width, height, &open).map_err(|error| ParseError::new(last_line, error))
}

/// `E` and `S` are the stations of the League of Robot Runners' warehouses.
fn is_open(tile: char, walls: Option<&[char]>) -> Option<bool> {
    match tile.to_ascii_uppercase() {
        letter if walls.is_some_and(|walls| walls.contains(&letter)) => Some(false),
        '.' | 'G' | 'S' | 'E' => Some(true),
        '@' | 'O' | 'T' | 'W' => Some(false),
        _ => walls.map(|_| true),
    }
}

fn unknown_tile(tile: char, x: usize) -> String {
    format!(
        "unknown tile {tile:?} at x = {x}: open tiles are . G S E and blocked ones @ O T W. Name further walls \
         with --walls, and other letters are then open. A weighted terrain map, whose letters are kinds of \
         ground, holds no costs: save its weights as .npy"
    )
}

/// Reads up to the line `map`, and gives that line's number, the width and the height.
fn header<'a>(lines: impl Iterator<Item = (usize, &'a str)>) -> Result<(usize, usize, usize), ParseError> {
    let mut width = None;
    let mut height = None;
    let mut last_line = None;
    for (line, text) in lines {
        last_line = Some(line);
        let fail = |cause: String| ParseError::new(line, cause);
        let (key, value) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        let key = key.to_ascii_lowercase();
        let value = value.trim();
        match key.as_str() {
            // Tools write any word here, and the rules of movement come from the user.
            "type" => {}
            "width" | "height" => {
                let number = value.parse::<usize>().ok().filter(|&number| number > 0);
                let number = number.ok_or_else(|| {
                    fail(format!("{key} must be a whole number from 1, not {}", quoted(value)))
                })?;
                if (if key == "width" { &mut width } else { &mut height }).replace(number).is_some() {
                    return Err(fail(format!("the header gives the {key} twice")));
                }
                Map::check_size(width.unwrap_or(1), height.unwrap_or(1))
                    .map_err(|error| fail(format!("{key} {number} is too large: {error}")))?;
            }
            "map" if value.is_empty() => {
                let given =
                    |side: Option<usize>, key| side.ok_or_else(|| fail(format!("the header gives no {key}")));
                return Ok((line, given(width, "width")?, given(height, "height")?));
            }
            _ => {
                let expected =
                    "a Moving AI map starts with the lines `type octile`, `height H`, `width W` and `map`";
                return Err(fail(format!("{} is no header line: {expected}", quoted(text))));
            }
        }
    }
    Err(match last_line {
        Some(line) => ParseError::new(line, "the file ends in the header, before the line `map`"),
        None => ParseError::new(1, "the file is empty"),
    })
}
