//! A text table of positions, as trackers, simulators and spreadsheets write it.

mod head;
mod lines;
mod names;
mod numbers;
mod rows;
#[cfg(test)]
mod tests;

use std::io::{BufRead, Read};

use csv::ByteRecord;

pub use self::names::Columns;
use self::{head::Head, lines::Rows, rows::Sightings};
use super::Order;
use crate::ParseError;

/// What a table holds.
#[derive(Debug)]
#[non_exhaustive]
pub struct Table {
    /// 2 or 3.
    pub axes: usize,
    /// Each row's position, in the order of the file.
    pub coordinates: Vec<f64>,
    /// The order of frame, then id.
    pub order: Order,
    /// Which columns were read and which were not, in words.
    pub columns_read: String,
}

/// Reads a table in one pass, and never holds its text. `columns` take the place of its header. A column of z
/// is read only if `most_axes` is 3.
pub fn read_table(
    mut source: impl BufRead,
    columns: Option<&Columns>,
    most_axes: usize,
) -> Result<Table, ParseError> {
    let head = Head::read(&mut source, columns)?;
    let mut sightings = Sightings::new(&head, most_axes)?;
    let rest = (&head.first.text[..]).chain(&b"\n"[..]).chain(source);
    let mut reader = lines::csv_reader(Rows::new(rest, head.separator), head.separator);
    let next_line = |position: &csv::Position| head.first.number + position.line() as usize - 1;

    let mut record = ByteRecord::new();
    loop {
        match reader.read_byte_record(&mut record) {
            Ok(true) => {}
            Ok(false) => return sightings.into_table(),
            Err(error) => return Err(ParseError::new(next_line(reader.position()), error)),
        }
        // A quoted cell may hold line ends. One that is never closed runs to the end of the file.
        let inner_ends = record.as_slice().iter().filter(|&&byte| byte == b'\n').count();
        let line = next_line(reader.position()) - inner_ends;
        if reader.get_ref().is_at_end() {
            return Err(ParseError::new(line, "a quote in this row is never closed"));
        }
        sightings.add(&record, line - 1).map_err(|cause| ParseError::new(line - 1, cause))?;
    }
}
