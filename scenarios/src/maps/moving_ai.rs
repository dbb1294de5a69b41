//! Moving AI's `.map` files: a header, then a character for each tile.

use swarmbench_kernels::path::Map;

use super::filled_lines;
use crate::{ParseError, parse_error::quoted};

pub(super) fn parse(text: &str) -> Result<Map, ParseError> {
    let mut lines = filled_lines(text);
    let (mut last_line, width, height) = header(&mut lines)?;
    // Grown row by row, so that a header cannot claim memory that the file does not fill.
    let mut open = Vec::new();
    for row in 0..height {
        let cut_off = || format!("the file ends after {row} of the {height} rows that its header promises");
        let (line, tiles) = lines.next().ok_or_else(|| ParseError::new(last_line, cut_off()))?;
        last_line = line;
        for (x, tile) in tiles.chars().enumerate() {
            open.push(match tile.to_ascii_uppercase() {
                '.' | 'G' | 'S' => true,
                '@' | 'O' | 'T' | 'W' => false,
                _ => {
                    let known = "open tiles are . G S and blocked ones @ O T W";
                    return Err(ParseError::new(line, format!("unknown tile {tile:?} at x = {x}: {known}")));
                }
            });
        }
        if tiles.len() != width {
            let cause = format!("this row has {} tiles, but the header says width {width}", tiles.len());
            return Err(ParseError::new(line, cause));
        }
    }
    if let Some((line, _)) = lines.next() {
        return Err(ParseError::new(line, format!("there are more rows than the header's height {height}")));
    }
    Map::grid(width, height, &open).map_err(|error| ParseError::new(last_line, error))
}

/// Reads up to the line `map`, and gives that line's number, the width and the height.
fn header<'a>(lines: impl Iterator<Item = (usize, &'a str)>) -> Result<(usize, usize, usize), ParseError> {
    let (mut width, mut height, mut last_line) = (None, None, None);
    for (line, text) in lines {
        last_line = Some(line);
        let fail = |cause: String| ParseError::new(line, cause);
        let (key, value) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        let (key, value) = (key.to_ascii_lowercase(), value.trim());
        match key.as_str() {
            "type" if value.eq_ignore_ascii_case("octile") => {}
            "type" => {
                return Err(fail(format!("the map's type is {}, but only octile is known", quoted(value))));
            }
            "width" | "height" => {
                let number = value.parse::<usize>().ok().filter(|&number| number > 0);
                let number = number.ok_or_else(|| {
                    fail(format!("{key} must be a whole number from 1, not {}", quoted(value)))
                })?;
                if (if key == "width" { &mut width } else { &mut height }).replace(number).is_some() {
                    return Err(fail(format!("the header gives the {key} twice")));
                }
                let (width, height) = (width.unwrap_or(1), height.unwrap_or(1));
                Map::check_size(width, height)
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
