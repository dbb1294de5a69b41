//! The lines above a table's first row: which is the header, and what separates the rows' cells.

use std::{io::BufRead, iter};

use super::{
    Columns,
    lines::{self, SEPARATORS},
    names::{self, Role},
    numbers,
};
use crate::ParseError;

/// The most lines of titles and comments. Past them, the file is taken to be no table.
const MAX_HEAD_LINES: usize = 5_000;

pub(super) const NAME_THE_COLUMNS: &str =
    "Name the columns from the left, as in --columns id,frame,x,y, with _ for one to skip";

/// How a table is laid out.
pub(super) struct Head {
    pub(super) columns: Columns,
    /// The line of the header, unless the columns were given.
    pub(super) header_line: Option<usize>,
    pub(super) separator: u8,
    /// The first row. Its text is all that has been taken from the source since it began.
    pub(super) first: Line,
}

/// A line with its cells under each of [`SEPARATORS`].
pub(super) struct Line {
    pub(super) number: usize,
    pub(super) text: Vec<u8>,
    is_comment: bool,
    splits: [Split; SEPARATORS.len()],
}

struct Split {
    separator: u8,
    cells: Vec<String>,
}

/// A line that may be the header.
struct Header {
    line: usize,
    columns: Columns,
}

impl Head {
    /// Reads `source` up to its first row. With `given` columns, any header is passed over like a title.
    pub(super) fn read(source: &mut impl BufRead, given: Option<&Columns>) -> Result<Self, ParseError> {
        let mut number = 0;
        let lines = iter::from_fn(|| {
            number += 1;
            let mut text = Vec::new();
            let has_line =
                lines::read_line(source, &mut text).map_err(|error| ParseError::new(number, error));
            has_line.map(|has_line| has_line.then(|| Line::new(number, text))).transpose()
        });
        let lines = lines.take(MAX_HEAD_LINES);
        match given {
            Some(columns) => with_columns(lines, columns),
            None => with_header(lines),
        }
    }
}

fn with_columns(
    lines: impl Iterator<Item = Result<Line, ParseError>>,
    columns: &Columns,
) -> Result<Head, ParseError> {
    for line in lines {
        let first = line?;
        let is_mostly_numbers = |split: &&Split| split.numbers() >= 2 && 2 * split.numbers() > split.width();
        let split = first.splits.iter().find(|split| split.has_position(columns));
        let split = split.or_else(|| first.splits.iter().find(is_mostly_numbers));
        if let Some(&Split { separator, .. }) = split.filter(|_| !first.is_comment) {
            return Ok(Head { columns: columns.clone(), header_line: None, separator, first });
        }
    }
    Err(ParseError::new(1, format!("no row has numbers for x and y where --columns {columns} puts them")))
}

fn with_header(lines: impl Iterator<Item = Result<Line, ParseError>>) -> Result<Head, ParseError> {
    // Those that name x and y. A title or a remark may do so too.
    let mut headers: Vec<Header> = Vec::new();
    // The line that is most like a header among the others, for the message.
    let mut likeliest: Option<Header> = None;
    let mut first: Option<Line> = None;
    for line in lines {
        let line = line?;
        let readings = line.as_headers();
        let has_numbers = !line.is_comment && line.splits.iter().any(|split| split.numbers() >= 2);
        if readings.iter().any(Header::has_position) {
            // A header that is no comment is the only one, so far.
            headers.retain(|_| line.is_comment);
            headers.extend(readings.into_iter().rev().filter(Header::has_position));
            first = None;
        } else if let Some(header) = headers.last() {
            // A line of words under the header is a bad row, unless another header follows.
            match &mut first {
                Some(first) => first.text.extend(iter::once(b'\n').chain(line.text)),
                None if line.is_comment || line.is_decoration(&header.columns) => {}
                None => first = Some(line),
            }
            if has_numbers {
                break;
            }
        } else if has_numbers && line.splits.iter().any(|split| split.numbers() >= split.width().max(2)) {
            break;
        } else if !has_numbers {
            let readings = readings.into_iter().rev().filter(|own| !line.is_comment || own.known_names() > 0);
            likeliest = likeliest.into_iter().chain(readings).max_by_key(Header::known_names);
        }
    }
    headers.sort_by_cached_key(Header::known_names);
    let Some(best) = headers.last() else { return Err(no_header(likeliest)) };
    let first = first.ok_or_else(|| ParseError::new(best.line, "there are no rows under the header"))?;

    let pairs = headers.iter().rev().flat_map(|header| first.splits.iter().map(move |split| (header, split)));
    let mut fitting = pairs.filter(|(header, split)| split.fits(&header.columns));
    // If none fits, the row is a bad one, and reading it will say why.
    let (header, split) = fitting.next().unwrap_or_else(|| {
        let split = first.splits.iter().find(|split| split.cells.len() > 1);
        (best, split.unwrap_or(&first.splits[0]))
    });
    let separator = split.separator;
    Ok(Head { columns: header.columns.clone(), header_line: Some(header.line), separator, first })
}

fn no_header(likeliest: Option<Header>) -> ParseError {
    let fault = likeliest.and_then(|header| Some((header.line, header.columns.places().err()?)));
    let (line, cause) = fault.unwrap_or((1, "there is no header that names the columns x and y".to_owned()));
    ParseError::new(line, format!("{cause}. {NAME_THE_COLUMNS}"))
}

impl Line {
    fn new(number: usize, text: Vec<u8>) -> Self {
        // MATLAB's comments start with `%`.
        let marks = text.iter().take_while(|byte| b"#% ".contains(byte)).count();
        let is_comment = lines::is_comment(&text);
        let content = if is_comment || text.starts_with(b"%") { &text[marks..] } else { &text[..] };
        let splits = SEPARATORS.map(|separator| Split { separator, cells: lines::split(content, separator) });
        Self { number, text, is_comment, splits }
    }

    /// The line as a header under each separator that it has, the surest first.
    fn as_headers(&self) -> Vec<Header> {
        let splits = self.splits.iter().filter(|split| split.width() > 1);
        splits.map(|split| Header { line: self.number, columns: split.as_columns() }).collect()
    }

    /// Whether it is empty, a rule, or the units of `columns`.
    fn is_decoration(&self, columns: &Columns) -> bool {
        let is_units = |split: &Split| {
            let x = columns.place_of(Role::X).and_then(|x| split.cells.get(x));
            split.numbers() == 0 && x.is_some_and(|cell| names::is_unit(cell))
        };
        !self.text.iter().any(u8::is_ascii_alphanumeric) || self.splits.iter().any(is_units)
    }
}

impl Split {
    /// The cells up to the last that holds anything.
    fn width(&self) -> usize {
        lines::filled_width(&self.cells)
    }

    fn numbers(&self) -> usize {
        self.cells.iter().filter_map(|cell| numbers::parse(cell)).count()
    }

    fn has_position(&self, columns: &Columns) -> bool {
        let number = |role| numbers::parse(self.cells.get(columns.place_of(role)?)?);
        number(Role::X).and(number(Role::Y)).is_some()
    }

    fn fits(&self, header: &Columns) -> bool {
        let is_as_wide = self.width() <= header.0.len() && lines::filled_width(&header.0) <= self.cells.len();
        is_as_wide && self.has_position(header)
    }

    /// Between spaces, a unit such as `[m]`, `/ m` or `in m` belongs to the name before it.
    fn as_columns(&self) -> Columns {
        let mut names: Vec<String> = Vec::new();
        for cell in &self.cells {
            let starts_unit = cell.starts_with(['[', '(', '/']) || cell == "in";
            match names.last_mut().filter(|_| self.separator == b' ') {
                Some(name) if starts_unit || name.ends_with('/') || name.ends_with(" in") => {
                    name.push(' ');
                    name.push_str(cell);
                }
                _ => names.push(cell.clone()),
            }
        }
        Columns(names)
    }
}

impl Header {
    fn has_position(&self) -> bool {
        self.columns.place_of(Role::X).and(self.columns.place_of(Role::Y)).is_some()
    }

    fn known_names(&self) -> usize {
        self.columns.0.iter().filter_map(|name| Role::of(name)).count()
    }
}
