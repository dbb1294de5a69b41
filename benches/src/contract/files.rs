//! Reads users' files: as text, as digests and as lists.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
};

use swarmbench_engine::Checksum;
use swarmbench_reports::units;

use super::Error;

/// Above any map within the limit of 2²⁶ tiles, even as a pretty-printed database.
const MAX_TEXT_BYTES: u64 = 1_000_000_000;

/// The text of `file`, which is UTF-8 unless a byte order mark says UTF-16.
pub(crate) fn read_text(file: &Path) -> Result<String, Error> {
    let read = || {
        let opened = File::open(file)?;
        let mut bytes = Vec::new();
        // A pipe has no length to ask for, so the reading is capped too.
        if opened.metadata()?.len() > MAX_TEXT_BYTES
            || opened.take(MAX_TEXT_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_TEXT_BYTES
        {
            return Err(io::Error::other(format!(
                "it is past the limit of {}",
                units::bytes(MAX_TEXT_BYTES)
            )));
        }
        Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
    };
    read().map_err(|error| Error::in_file(file, format!("cannot be read: {error}")))
}

/// A digest of the bytes of `file`, which is never held whole.
pub(crate) fn digest(file: &Path) -> io::Result<Checksum> {
    let mut file = File::open(file)?;
    let mut block = Vec::new();
    let mut digests = Vec::new();
    while (&mut file).take(1 << 20).read_to_end(&mut block)? > 0 {
        digests.push(digest_of(&block).to_bits());
        block.clear();
    }
    Ok(Checksum::of_rows(digests))
}

pub(crate) fn digest_of(bytes: &[u8]) -> Checksum {
    let (words, rest) = bytes.as_chunks();
    let rest = rest.iter().map(|&byte| byte.into()).chain([bytes.len() as u64]);
    Checksum::of_rows(words.iter().copied().map(u64::from_le_bytes).chain(rest))
}

/// The files in `folder` that end in `.EXTENSION` in any letter case, by name, without hidden ones.
pub(crate) fn listed(folder: &Path, extension: &str) -> Result<Vec<PathBuf>, Error> {
    let list = || fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>();
    let mut files = list().map_err(|error| Error::in_file(folder, format!("cannot be read: {error}")))?;
    files.retain(|file| {
        has_extension(file, extension) && !file.is_dir() && !short_name(file).starts_with('.')
    });
    files.sort();
    Ok(files)
}

pub(crate) fn has_extension(file: &Path, extension: &str) -> bool {
    file.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// The last part of a path, as results name a file.
pub(crate) fn short_name(file: &Path) -> String {
    file.file_name().unwrap_or(file.as_os_str()).to_string_lossy().into_owned()
}
