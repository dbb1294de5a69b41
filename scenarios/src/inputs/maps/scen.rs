//! Moving AI's `.scen` files: queries with their published lengths.

use std::fmt;

use glam::IVec2;
use swarmbench_kernels::path::{Batch, Map, Paths, Query, Reference};

use super::filled_lines;
use crate::{ParseError, parse_error::quoted};

/// Enough lengths to tell another map's file from a file with a few wrong lines.
const LENGTHS_TRIED: usize = 16;

/// A length may be off by the larger of these. Six significant digits need the first, and so do
/// the files whose eight decimals are not all exact.
const SHARE_OF_LENGTH: f64 = 1e-5;
const SHARE_OF_LAST_DECIMAL: f64 = 0.6;

/// What a `.scen` file says that one query costs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Published {
    line: usize,
    /// Infinite for no path, and `None` if an end is blocked.
    length: Option<f64>,
    tolerance: f64,
}

impl Published {
    /// A `length` on some `line` of a file whose numbers have up to so many `decimals`.
    pub(super) fn new(line: usize, length: Option<f64>, decimals: i32) -> Self {
        let stated = length.filter(|length| length.is_finite()).unwrap_or(0.0);
        let tolerance = (SHARE_OF_LENGTH * stated).max(SHARE_OF_LAST_DECIMAL * 0.1_f64.powi(decimals));
        Self { line, length, tolerance }
    }

    /// The query's line in the file.
    pub fn line(&self) -> usize {
        self.line
    }

    /// False where the file gives a length although an end is blocked, as the Warcraft III set does
    /// for water and trees.
    pub fn is_checkable(&self) -> bool {
        self.length.is_some()
    }

    /// Whether `cost` is the published length, as closely as the file states it. What is not
    /// checkable admits any cost.
    pub fn admits(&self, cost: f64) -> bool {
        self.length.is_none_or(|length| cost == length || (cost - length).abs() <= self.tolerance)
    }
}

/// The length, or what stands in its place.
impl fmt::Display for Published {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.length {
            None => f.write_str("not checkable"),
            Some(f64::INFINITY) => f.write_str("no path"),
            Some(length) => write!(f, "{length}"),
        }
    }
}

/// Reads the queries of a `.scen` file for `map`. The file's own map column is ignored.
pub fn parse_scen(text: &str, map: &Map) -> Result<Vec<(Query, Published)>, ParseError> {
    let mut lines = filled_lines(text);
    let (line, first) = lines.next().ok_or_else(|| ParseError::new(1, "the file is empty"))?;
    let version =
        first.to_ascii_lowercase().strip_prefix("version").and_then(|number| number.trim().parse().ok());
    if version != Some(1.0_f64) {
        let cause = format!("a .scen file starts with `version 1` or `version 1.0`, not {}", quoted(first));
        return Err(ParseError::new(line, cause));
    }
    // Writers drop trailing zeros, so the file's precision shows only in its longest number.
    let lengths = filled_lines(text).skip(1).filter_map(|(_, row)| row.split_whitespace().next_back());
    let most_decimals = lengths.map(decimals).fold(0, i32::max);
    let rows = lines.map(|(line, text)| {
        let (query, stated) = row(text, map).map_err(|cause| ParseError::new(line, cause))?;
        let length = if stated == 0.0 && query.start != query.goal {
            Some(f64::INFINITY)
        } else {
            map.node(query.start).and(map.node(query.goal)).map(|_| stated)
        };
        Ok((query, Published::new(line, length, most_decimals)))
    });
    let rows: Vec<_> = rows.collect::<Result<_, _>>()?;
    if rows.is_empty() {
        return Err(ParseError::new(
            line,
            "the file is empty but for its version: it has no rows of queries",
        ));
    }
    refuse_if_foreign(&rows, map)?;
    Ok(rows)
}

/// The place of a number's last digit after the point: 2 for `5.41` and for `541e-2`.
pub(super) fn decimals(number: &str) -> i32 {
    let (digits, exponent) = number.split_once(['e', 'E']).unwrap_or((number, "0"));
    let fraction = digits.split_once('.').map_or(0, |(_, fraction)| fraction.len());
    (fraction as i32).saturating_sub(exponent.parse().unwrap_or(0))
}

fn row(text: &str, map: &Map) -> Result<(Query, f64), String> {
    // The map's name may hold spaces, so the numbers are counted from the right.
    let fields: Vec<&str> = text.split_whitespace().collect();
    let [_, _, .., width, height, start_x, start_y, goal_x, goal_y, length] = fields[..] else {
        let needed = "bucket, map, width, height, start x, start y, goal x, goal y, length";
        return Err(format!("this line has {} of the 9 fields: {needed}", fields.len()));
    };
    let pair = |name: &str, texts: [&str; 2]| {
        let [x, y] = texts.map(|text| {
            text.parse().map_err(|_| format!("{} in the {name} is no whole number of tiles", quoted(text)))
        });
        Ok::<_, String>(IVec2::new(x?, y?))
    };
    let size = pair("map's size", [width, height])?;
    let IVec2 { x: across, y: down } = map.size();
    if size != map.size() {
        return Err(format!(
            "made for another map: it says {}x{}, but the map is {across}x{down}",
            size.x, size.y
        ));
    }
    let point = |name, texts| match pair(name, texts)? {
        tile if map.contains(tile) => Ok(tile),
        IVec2 { x, y } => Err(format!("the {name} ({x}, {y}) is off the map, which is {across}x{down}")),
    };
    let query = Query { start: point("start", [start_x, start_y])?, goal: point("goal", [goal_x, goal_y])? };
    let number = length.parse::<f64>().ok().filter(|number| number.is_finite() && *number >= 0.0);
    Ok((
        query,
        number.ok_or_else(|| {
            format!("the length {} is not a number from 0 up, such as 12.5", quoted(length))
        })?,
    ))
}

/// A file for another map of the same size puts ends on walls *and* gets most lengths wrong.
/// Either alone is no proof: the first is a known quirk, and the second is a wrong answer.
fn refuse_if_foreign(rows: &[(Query, Published)], map: &Map) -> Result<(), ParseError> {
    let (checkable, blocked): (Vec<&(Query, Published)>, Vec<_>) =
        rows.iter().partition(|row| row.1.is_checkable());
    let Some((_, first)) = blocked.first().filter(|_| rows.len() >= LENGTHS_TRIED) else { return Ok(()) };
    let tried = checkable.iter().step_by(checkable.len().div_ceil(LENGTHS_TRIED).max(1));
    let (queries, published): (Vec<Query>, Vec<Published>) = tried.map(|row| **row).unzip();
    let reference = Reference::new(map);
    let mut paths = Paths::default();
    Batch::new(&reference).run(&reference, &queries, &mut paths);
    let wrong = paths.iter().zip(&published).filter(|(path, length)| !length.admits(path.cost())).count();
    if 2 * wrong < queries.len() {
        return Ok(());
    }
    let cause = format!(
        "made for another map of the same size: this query and {} more have an end on a blocked tile, \
         and {wrong} of {} other lengths tried do not fit",
        blocked.len() - 1,
        queries.len()
    );
    Err(ParseError::new(first.line, cause))
}
