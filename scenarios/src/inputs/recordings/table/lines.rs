//! The lines of a table, and the cells of a line.

use std::io::{self, BufRead, Read};

use csv::{ByteRecord, ReaderBuilder};

/// The separators, the surest first. A space stands for any run of spaces and tabs.
pub(super) const SEPARATORS: [u8; 5] = *b"\t;,| ";

const MAX_LINE_BYTES: usize = 1_000_000;

/// How a spreadsheet's errors start, which are values and not comments.
const SPREADSHEET_ERRORS: [&str; 8] =
    ["#N/A", "#NV", "#VALUE!", "#DIV/0!", "#REF!", "#NAME?", "#NUM!", "#NULL!"];

/// Replaces `line` with the next line of `source`, without its LF, CRLF or CR. `false` at the end.
pub(super) fn read_line(source: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<bool> {
    line.clear();
    loop {
        let buffer = source.fill_buf()?;
        let length = buffer.iter().position(|byte| matches!(byte, b'\n' | b'\r' | 0)).unwrap_or(buffer.len());
        let end = buffer.get(length).copied();
        line.extend_from_slice(&buffer[..length]);
        source.consume(length + usize::from(end.is_some()));
        match end {
            Some(0) => return Err(io::Error::other("it is not text: save the table as CSV")),
            _ if line.len() > MAX_LINE_BYTES => return Err(io::Error::other("a line holds at most 1 MB")),
            None if length == 0 => return Ok(!line.is_empty()),
            None => continue,
            Some(b'\r') if source.fill_buf()?.starts_with(b"\n") => source.consume(1),
            Some(_) => {}
        }
        return Ok(true);
    }
}

pub(super) fn is_comment(line: &[u8]) -> bool {
    let line = line.trim_ascii_start();
    line.starts_with(b"#") && !SPREADSHEET_ERRORS.iter().any(|error| line.starts_with(error.as_bytes()))
}

pub(super) fn csv_reader<R: Read>(source: R, separator: u8) -> csv::Reader<R> {
    ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(source)
}

/// The cells of `record`, without the spaces around them.
pub(super) fn cells(record: &ByteRecord, separator: u8) -> impl Iterator<Item = &[u8]> {
    record.iter().map(<[u8]>::trim_ascii).filter(move |cell| separator != b' ' || !cell.is_empty())
}

/// The cells of one `line`.
pub(super) fn split(line: &[u8], separator: u8) -> Vec<String> {
    let mut line = line.to_vec();
    unify_blanks(&mut line, separator);
    let record = csv_reader(&line[..], separator).into_byte_records().flatten().next().unwrap_or_default();
    cells(&record, separator).map(|cell| String::from_utf8_lossy(cell).into_owned()).collect()
}

/// The number of `cells` up to the last that holds anything. Many writers end each row with a separator.
pub(super) fn filled_width(cells: &[String]) -> usize {
    cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
}

fn unify_blanks(line: &mut [u8], separator: u8) {
    if separator == b' ' {
        line.iter_mut().filter(|byte| **byte == b'\t').for_each(|byte| *byte = b' ');
    }
}

/// The rows of a table for the CSV reader. Each line ends in LF, so that the reader counts lines right, and a
/// comment is left empty, so that a quote in it opens no cell.
pub(super) struct Rows<R> {
    source: R,
    separator: u8,
    line: Vec<u8>,
    /// The bytes of `line` that have been handed on.
    done: usize,
}

impl<R: BufRead> Rows<R> {
    pub(super) fn new(source: R, separator: u8) -> Self {
        Self { source, separator, line: Vec::new(), done: 0 }
    }

    /// Whether the CSV reader has asked for more than there is. A row that ends well never needs that.
    pub(super) fn is_at_end(&self) -> bool {
        self.line.is_empty()
    }
}

impl<R: BufRead> Read for Rows<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if self.done == self.line.len() {
            self.done = 0;
            if !read_line(&mut self.source, &mut self.line)? {
                return Ok(0);
            }
            if is_comment(&self.line) {
                self.line.clear();
            }
            unify_blanks(&mut self.line, self.separator);
            self.line.push(b'\n');
        }
        let length = (&self.line[self.done..]).read(out)?;
        self.done += length;
        Ok(length)
    }
}
