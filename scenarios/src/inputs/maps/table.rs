//! A CSV file of numbers as a level: a row of the file for each row of tiles.

use swarmbench_kernels::path::Map;

use super::{WallNumbers, Walls, filled_lines};
use crate::{ParseError, parse_error::quoted};

/// What Tiled exports for a place without a tile.
const NO_TILE: f64 = -1.0;

/// Starts a line that tells Excel the separator.
const SEPARATOR_HINT: &str = "sep=";

/// The different values that a message lists.
const MOST_VALUES: usize = 16;

/// Reads a grid of numbers. Without `walls` it must hold −1, and every other number is then a wall.
pub fn parse_csv(text: &str, walls: Option<&Walls>) -> Result<Map, ParseError> {
    let named = walls.map(Walls::of_numbers).transpose().map_err(|cause| ParseError::new(1, cause))?;
    let mut grid = Grid::new(named.unwrap_or_else(|| WallNumbers::all_but(NO_TILE)));
    let (first_line, first) = first_row(text).ok_or_else(|| ParseError::new(1, "the file has no rows"))?;
    let separator = [b';', b'\t', b',', b'|', b' '].into_iter().find(|byte| first.as_bytes().contains(byte));
    let separator = separator.unwrap_or(b',');

    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(separator);
    let mut reader = builder.from_reader(text.as_bytes());
    let mut record = csv::StringRecord::new();
    while reader.read_record(&mut record).map_err(|error| ParseError::new(first_line, error))? {
        if !is_remark(&record[0]) {
            let so_far = &text[..reader.position().byte() as usize];
            let line = || filled_lines(so_far).last().map_or(1, |(line, _)| line);
            grid.add_row(&record, separator).map_err(|cause| ParseError::new(line(), cause))?;
        }
    }

    let fail = |cause: String| ParseError::new(first_line, cause);
    if grid.open.is_empty() {
        return Err(fail("the file has no rows".to_owned()));
    }
    if !grid.holds_no_tile && grid.has_column_numbers() {
        return Err(fail("this row numbers the columns: save the grid without a header".to_owned()));
    }
    if walls.is_none() && !grid.holds_no_tile {
        return Err(fail(format!(
            "its numbers do not say which tiles are walls: it holds {}. Name the walls, as in --walls 1, \
             --walls 1,2 or --walls nonzero",
            grid.shares()
        )));
    }
    Map::grid(grid.width, grid.open.len() / grid.width, &grid.open).map_err(|error| fail(error.to_string()))
}

/// Whether `start` could begin a grid of numbers, and not a table with a header.
pub fn starts_as_grid(start: &str) -> bool {
    let is_of_a_number = |letter: char| !letter.is_alphabetic() || letter.eq_ignore_ascii_case(&'e');
    first_row(start).is_none_or(|(_, row)| row.chars().all(is_of_a_number))
}

fn first_row(text: &str) -> Option<(usize, &str)> {
    filled_lines(text).find(|(_, line)| !is_remark(line))
}

/// Whether a line that begins with `start` is no row. A comment has a space after its `#`, unlike a
/// spreadsheet's `#N/A`.
fn is_remark(start: &str) -> bool {
    start.split_whitespace().next() == Some("#") || start.starts_with(SEPARATOR_HINT)
}

/// The rows so far.
struct Grid {
    walls: WallNumbers,
    width: usize,
    open: Vec<bool>,
    holds_no_tile: bool,
    /// The first few different values, each with its count.
    counts: Vec<(f64, usize)>,
    /// Whether the first row is 0, 1, 2 and so on.
    starts_counting: bool,
    /// The highest value below the first row.
    highest: f64,
}

impl Grid {
    fn new(walls: WallNumbers) -> Self {
        Self {
            walls,
            width: 0,
            open: Vec::new(),
            holds_no_tile: false,
            counts: Vec::new(),
            starts_counting: true,
            highest: f64::NEG_INFINITY,
        }
    }

    fn add_row(&mut self, record: &csv::StringRecord, separator: u8) -> Result<(), String> {
        // Spaces may pad the columns, and many writers end each row with a separator.
        let mut cells: Vec<&str> = record.iter().map(str::trim).collect();
        cells.retain(|cell| separator != b' ' || !cell.is_empty());
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        if cells.is_empty() {
            return Ok(());
        }
        let is_first = self.open.is_empty();
        if is_first {
            self.width = cells.len();
        }
        Map::check_size(self.width, self.open.len() / self.width + 1).map_err(|error| error.to_string())?;
        for (x, cell) in cells.iter().enumerate() {
            let value = number(cell).ok_or_else(|| {
                let rule = "a level has a number for each tile, and no header";
                format!("column {} holds {}, which is no number: {rule}", x + 1, quoted(cell))
            })?;
            self.open.push(!self.walls.contains(value));
            self.holds_no_tile |= value == NO_TILE;
            self.count(value);
            if is_first {
                self.starts_counting &= value == x as f64;
            } else {
                self.highest = self.highest.max(value);
            }
        }
        if cells.len() != self.width {
            return Err(format!("this row has {} tiles, but the first has {}", cells.len(), self.width));
        }
        Ok(())
    }

    fn count(&mut self, value: f64) {
        match self.counts.iter().position(|&(known, _)| known == value) {
            Some(index) => self.counts[index].1 += 1,
            None if self.counts.len() < MOST_VALUES => self.counts.push((value, 1)),
            None => {}
        }
    }

    /// Whether the first row is the header that pandas writes for an array. It then counts past the tiles'
    /// own values.
    fn has_column_numbers(&self) -> bool {
        self.starts_counting && self.highest.is_finite() && self.highest.max(1.0) + 2.0 < self.width as f64
    }

    /// The values with their shares, the most common first.
    fn shares(&self) -> String {
        let mut counts = self.counts.clone();
        counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let share = |count: usize| format!("{:.1}%", 100.0 * count as f64 / self.open.len() as f64);
        let mut shares: Vec<_> =
            counts.iter().map(|&(value, count)| format!("{value} ({})", share(count))).collect();
        let others = self.open.len() - counts.iter().map(|&(_, count)| count).sum::<usize>();
        shares.extend((others > 0).then(|| format!("others ({})", share(others))));
        shares.join(", ")
    }
}

/// A number as programs and spreadsheets write it: `1`, `1.0e+00`, `1,0` or `−1`.
fn number(cell: &str) -> Option<f64> {
    let respelled = || cell.trim_matches('"').replace('−', "-").replace(',', ".").parse();
    cell.parse().or_else(|_| respelled()).ok().filter(|number: &f64| !number.is_nan())
}
