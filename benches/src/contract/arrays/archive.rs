//! An `.npz` file: a zip archive of `.npy` files, which stands for a folder of them.

use std::{
    fs::File,
    io::{BufReader, Read},
    path::Path,
};

use swarmbench_reports::units;
use zip::{CompressionMethod, ZipArchive};

use crate::contract::{Error, files};

/// The most that a compressed array may unpack to: a hundred frames of a million points.
const MAX_UNPACKED_BYTES: u64 = 1_000_000_000;

/// Deflate cannot pack tighter than this, so a larger size is a false one.
const MAX_RATIO: u64 = 1032;

/// The names that a message lists.
const MOST_NAMES: usize = 20;

pub(super) fn is_archive(path: &Path) -> bool {
    files::has_extension(path, "npz") && !path.is_dir()
}

pub(super) fn has_member(file: &Path, name: &str) -> bool {
    open(file).is_ok_and(|archive| index_of(&archive, name).is_some())
}

/// One array of an archive, whose size has been held to the limits.
pub(super) struct Member {
    archive: ZipArchive<BufReader<File>>,
    index: usize,
    /// Its length once it is unpacked.
    pub(super) bytes: u64,
}

impl Member {
    pub(super) fn open(file: &Path, name: &str) -> Result<Self, Error> {
        let mut archive = open(file)?;
        let Some(index) = index_of(&archive, name) else {
            let names = archive.file_names().flatten().take(MOST_NAMES);
            let names: Vec<_> = names.map(|name| format!("{:?}", name.trim_end_matches(".npy"))).collect();
            let held = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
            return Err(Error::in_file(file, format!("it has no array {name:?}; it holds {held}")));
        };
        let entry = archive.by_index_raw(index).map_err(|error| unreadable(file, error))?;
        let bytes = entry.size();
        let is_packed = entry.compression() != CompressionMethod::Stored;
        let packed_bytes = entry.compressed_size().min(file.metadata().map_or(0, |found| found.len()));
        drop(entry);
        if is_packed && bytes > MAX_UNPACKED_BYTES {
            let cause = format!(
                "{name} unpacks to {}, and the limit for a compressed array is {}: save it with numpy.savez",
                units::bytes(bytes),
                units::bytes(MAX_UNPACKED_BYTES)
            );
            return Err(Error::in_file(file, cause));
        }
        if bytes > packed_bytes.saturating_mul(if is_packed { MAX_RATIO } else { 1 }) {
            return Err(unreadable(file, format!("{name} claims {bytes} bytes, which the file cannot hold")));
        }
        Ok(Self { archive, index, bytes })
    }

    /// The `.npy` file from its start. Reading it to its end checks its CRC.
    pub(super) fn reader(&mut self) -> std::io::Result<impl Read> {
        Ok(self.archive.by_index(self.index)?)
    }
}

fn open(file: &Path) -> Result<ZipArchive<BufReader<File>>, Error> {
    let opened = File::open(file).map_err(|error| unreadable(file, error))?;
    ZipArchive::new(BufReader::new(opened)).map_err(|error| unreadable(file, error))
}

/// `numpy.load` takes a member with or without the extension.
fn index_of(archive: &ZipArchive<BufReader<File>>, name: &str) -> Option<usize> {
    archive.index_for_name(&format!("{name}.npy")).or_else(|| archive.index_for_name(name))
}

fn unreadable(file: &Path, cause: impl std::fmt::Display) -> Error {
    Error::in_file(file, format!("cannot be read as a .npz archive: {cause}"))
}
