//! Positions as a text table.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read},
    path::Path,
};

use encoding_rs_io::DecodeReaderBytesBuilder;
use swarmbench_scenarios::recordings::{self, Columns, Table};

use super::Extent;
use crate::{Error, contract::files};

/// The start of a table, from which the size of the whole is judged. It takes some 50 ms to read.
const SAMPLE_BYTES: u64 = 8_000_000;

/// Whether `--input` names a table, and not arrays. A name that does not exist is judged by its extension.
pub(crate) fn is_table(input: &Path) -> bool {
    let is_of_arrays = ["npy", "npz"].iter().any(|extension| files::has_extension(input, extension));
    !is_of_arrays && !input.is_dir() && (input.exists() || input.extension().is_some())
}

/// Reads `file` once, so it may be a pipe.
pub(crate) fn read(file: &Path, columns: Option<&Columns>, most_axes: usize) -> Result<Table, Error> {
    let opened = File::open(file).map_err(|error| unreadable(file, error))?;
    parse(file, text_of(opened), columns, most_axes)
}

/// The extent of a small table, or an estimate from the start of a large one. A pipe is left unread.
pub(crate) fn extent(file: &Path, columns: Option<&Columns>, most_axes: usize) -> Result<Extent, Error> {
    let found = file.metadata().map_err(|error| unreadable(file, error))?;
    if !found.is_file() {
        return Ok(Extent::generated(1, 0, most_axes));
    }
    let sample = || -> io::Result<Vec<u8>> {
        let mut text = Vec::new();
        text_of(File::open(file)?.take(SAMPLE_BYTES)).read_to_end(&mut text).map(|_| text)
    };
    let mut text = sample().map_err(|error| unreadable(file, error))?;
    let is_whole = found.len() <= SAMPLE_BYTES;
    if !is_whole {
        text.truncate(text.iter().rposition(|byte| b"\r\n".contains(byte)).unwrap_or(text.len()));
    }
    let scale = (found.len() as f64 / SAMPLE_BYTES as f64).max(1.0);
    let Table { axes, coordinates, order, .. } = match parse(file, &text[..], columns, most_axes) {
        // The cut may be to blame, as within a quoted cell. If not, reading the whole finds the fault as soon.
        Err(_) if !is_whole => return Ok(Extent::generated(1, 0, most_axes)),
        table => table?,
    };

    let frames = order.starts.len() - 1;
    let largest = order.starts.windows(2).map(|ends| ends[1] - ends[0]).max().unwrap_or(0);
    // The rest of the file holds more frames, or else more agents of the same frames.
    let gains_frames = order.is_file_by_frame && frames > 1;
    Ok(Extent {
        frames: (frames as f64 * if gains_frames { scale } else { 1.0 }).min(super::MAX_FRAMES as f64),
        rows: (coordinates.len() / axes) as f64 * scale,
        largest: (largest as f64 * if gains_frames { 1.0 } else { scale }) as usize,
        axes,
        has_ids: !order.ids.is_empty(),
        // Every digit is held until it is known whether the positions must be moved.
        reading_bytes: (8 * axes + 4) as f64,
    })
}

/// The text of a file, which is UTF-8 unless a byte order mark says UTF-16.
fn text_of(bytes: impl Read) -> impl BufRead {
    BufReader::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes))
}

fn parse(
    file: &Path,
    text: impl BufRead,
    columns: Option<&Columns>,
    most_axes: usize,
) -> Result<Table, Error> {
    recordings::read_table(text, columns, most_axes)
        .map_err(|error| Error::at_line(file, error.line(), error))
}

fn unreadable(file: &Path, error: io::Error) -> Error {
    Error::in_file(file, format!("cannot be read: {error}"))
}
