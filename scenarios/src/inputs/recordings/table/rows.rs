//! Collects a table's rows.

use std::ops::RangeInclusive;

use csv::ByteRecord;

use super::{
    Table,
    head::{Head, NAME_THE_COLUMNS},
    lines,
    names::Role,
    numbers::{self, Marks},
};
use crate::{
    ParseError,
    parse_error::quoted,
    recordings::{Label, Labels, Order, SeenTwice},
};

/// The ignored columns that the summary lists.
const MOST_IGNORED: usize = 8;

/// How a spreadsheet's row of sums begins. It could pass for an agent of that name.
const TOTALS: [&str; 5] = ["total", "totals", "subtotal", "grand total", "sum"];

/// The rows so far.
pub(super) struct Sightings<'a> {
    head: &'a Head,
    /// The column of each of [`Role::ALL`] that is read.
    places: [Option<usize>; 5],
    axes: usize,
    /// The cells of a row, without and with empty ones at its end.
    width: RangeInclusive<usize>,
    coordinates: Vec<f64>,
    frames: Labels,
    ids: Labels,
    marks: Marks,
    /// A row and its line, for each row that is not on the line after the row before.
    jumps: Vec<(usize, usize)>,
}

impl<'a> Sightings<'a> {
    pub(super) fn new(head: &'a Head, most_axes: usize) -> Result<Self, ParseError> {
        let names = &head.columns.0;
        let in_header =
            |cause| ParseError::new(head.header_line.unwrap_or(1), format!("{cause}. {NAME_THE_COLUMNS}"));
        let mut places = head.columns.places().map_err(in_header)?;
        places[Role::Z as usize].take_if(|_| most_axes < 3);

        let mut width = lines::filled_width(names)..=names.len();
        if head.header_line.is_none() {
            let first = lines::split(&head.first.text, head.separator);
            if first.len() < *width.end() {
                let cause =
                    format!("this row has {} values, but --columns names {}", first.len(), names.len());
                return Err(ParseError::new(head.first.number, cause));
            }
            width = lines::filled_width(&first)..=first.len();
        }
        Ok(Self {
            head,
            places,
            axes: if places[Role::Z as usize].is_some() { 3 } else { 2 },
            width,
            coordinates: Vec::new(),
            frames: Labels::default(),
            ids: Labels::default(),
            marks: Marks::default(),
            jumps: Vec::new(),
        })
    }

    /// Adds the row that starts on `line`. The error is the cause, in words.
    pub(super) fn add(&mut self, record: &ByteRecord, line: usize) -> Result<(), String> {
        let mut picked: [&[u8]; 5] = Default::default();
        let mut cells = 0;
        let mut filled = 0;
        for cell in lines::cells(record, self.head.separator) {
            if let Some(role) = self.places.iter().position(|&place| place == Some(cells)) {
                picked[role] = cell;
            }
            cells += 1;
            if !cell.is_empty() {
                filled = cells;
            }
        }
        if filled == 0 || self.is_header_again(&picked) {
            return Ok(());
        }
        let label = lines::cells(record, self.head.separator).next().unwrap_or_default();
        if TOTALS.iter().any(|total| total.as_bytes().eq_ignore_ascii_case(label)) {
            return Err("this row holds totals, and no agent: remove it".to_owned());
        }
        if cells < *self.width.start() || filled > *self.width.end() {
            return Err(self.ragged(cells.min(filled.max(*self.width.end()))));
        }

        let row = self.rows();
        if row == Labels::MAX_ROWS {
            return Err(format!("a table has at most {row} rows"));
        }
        if self.line_of(row) != line {
            self.jumps.push((row, line));
        }
        for (&axis, cell) in Role::ALL[..self.axes].iter().zip(picked) {
            let coordinate = self.number(cell, line).ok_or_else(|| fault(axis, cell, "a finite number"))?;
            self.coordinates.push(coordinate);
        }
        let [.., frame, id] = picked;
        if self.reads(Role::Frame) {
            let expected = "a finite number, or a time such as 2024-05-17 13:45:00.04,";
            let label = self.frame(frame, line).ok_or_else(|| fault(Role::Frame, frame, expected))?;
            self.frames.push(label);
        }
        if self.reads(Role::Id) {
            self.ids.push(id_of(id).ok_or_else(|| fault(Role::Id, id, "a number or a name"))?);
        }
        Ok(())
    }

    pub(super) fn into_table(mut self) -> Result<Table, ParseError> {
        self.marks.check(self.head.separator)?;
        let frames = std::mem::take(&mut self.frames);
        let ids = std::mem::take(&mut self.ids);
        let order = Order::new(self.rows(), frames, ids).map_err(|twice| self.seen_twice(twice))?;
        Ok(Table { axes: self.axes, columns_read: self.columns_read(), coordinates: self.coordinates, order })
    }

    fn rows(&self) -> usize {
        self.coordinates.len() / self.axes
    }

    fn reads(&self, role: Role) -> bool {
        self.places[role as usize].is_some()
    }

    fn line_of(&self, row: usize) -> usize {
        let jumps = &self.jumps[..self.jumps.partition_point(|&(own, _)| own <= row)];
        let (from, line) = jumps.last().copied().unwrap_or((0, self.head.first.number));
        line + row - from
    }

    /// Files that were joined repeat their header.
    fn is_header_again(&self, picked: &[&[u8]; 5]) -> bool {
        let is_name = |(place, cell): (&Option<usize>, &&[u8])| {
            place.is_none_or(|place| self.head.columns.0[place].as_bytes() == *cell)
        };
        self.places.iter().zip(picked).all(is_name)
    }

    fn number(&mut self, cell: &[u8], line: usize) -> Option<f64> {
        let text = str::from_utf8(cell).ok()?;
        let number = numbers::parse(text).filter(|number| number.is_finite())?;
        self.marks.see(text, line);
        Some(number)
    }

    fn frame(&mut self, cell: &[u8], line: usize) -> Option<Label> {
        let text = str::from_utf8(cell).ok()?;
        let date = |text: &str| humantime::parse_rfc3339_weak(text).ok().map(Label::date);
        let whole = text.parse().ok().map(Label::whole);
        whole
            .or_else(|| Label::number(self.number(cell, line)?))
            .or_else(|| date(text))
            .or_else(|| date(&format!("1970-01-01 {text}")))
    }

    fn ragged(&self, cells: usize) -> String {
        let expected = if cells < *self.width.start() { self.width.start() } else { self.width.end() };
        let values = if cells == 1 { "value" } else { "values" };
        let start = format!("this row has {cells} {values}, but");
        match self.head.header_line {
            Some(line) if self.coordinates.is_empty() => {
                format!("{start} the header on line {line} has {expected}. {NAME_THE_COLUMNS}")
            }
            Some(_) => format!("{start} the header has {expected}"),
            None => format!("{start} the first has {expected}"),
        }
    }

    fn seen_twice(&self, SeenTwice { rows, id, frame }: SeenTwice) -> ParseError {
        let [first, second] = rows.map(|row| self.line_of(row));
        let cause = match frame {
            Some(frame) => format!("id {id} is twice in frame {frame}: it is on line {first} too"),
            None => format!("id {id} is on line {first} too, and no column is the frame. {NAME_THE_COLUMNS}"),
        };
        ParseError::new(second, cause)
    }

    fn columns_read(&self) -> String {
        let names = &self.head.columns.0;
        let read = Role::ALL.into_iter().zip(self.places).filter_map(|(role, place)| match &names[place?] {
            name if name.eq_ignore_ascii_case(role.name()) => Some(role.name().to_owned()),
            name => Some(format!("{} from {}", role.name(), quoted(name))),
        });
        let read = read.collect::<Vec<_>>().join(", ");
        let is_ignored = |&(place, name): &(usize, &String)| {
            !self.places.contains(&Some(place)) && name.contains(char::is_alphanumeric)
        };
        let mut ignored: Vec<_> =
            names.iter().enumerate().filter(is_ignored).map(|(_, name)| quoted(name)).collect();
        if ignored.len() > MOST_IGNORED {
            let more = format!("{} more", ignored.len() - MOST_IGNORED);
            ignored.splice(MOST_IGNORED.., [more]);
        }
        if ignored.is_empty() { read } else { format!("{read}; not read: {}", ignored.join(", ")) }
    }
}

/// A whole number is the same id however it is spelled. Any other id is a name, so `1.1` and `1.10` differ.
fn id_of(cell: &[u8]) -> Option<Label> {
    let text = str::from_utf8(cell).unwrap_or_default();
    if let Ok(whole) = text.parse() {
        return Some(Label::whole(whole));
    }
    match numbers::parse(text) {
        Some(number) if number.is_nan() => None,
        Some(number) if number.fract() == 0.0 && number.abs() < 1e15 => Label::number(number),
        _ => (!cell.is_empty()).then(|| Label::name(cell)),
    }
}

fn fault(role: Role, cell: &[u8], expected: &str) -> String {
    let held = if cell.is_empty() { "empty".to_owned() } else { quoted(&String::from_utf8_lossy(cell)) };
    let is_grouped = cell.contains(&b',') && cell.last().is_some_and(u8::is_ascii_digit);
    let advice = match role {
        _ if is_grouped => ". Save numbers with no marks for thousands",
        Role::Z => ". With --set dimensions=2, z is not read",
        _ => "",
    };
    format!("{} is {held}, but {expected} is expected{advice}", role.name())
}
