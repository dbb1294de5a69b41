//! Reading users' text files, and writing ours so that nothing is lost.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Read, Write},
    path::{Path, PathBuf},
};

use swarmbench_reports::units;

use crate::{Checksum, Error};

/// Above any map within the limit of 2²⁶ tiles, even as a pretty-printed database.
const MAX_TEXT_BYTES: u64 = 1_000_000_000;

/// The text of `file`, which is UTF-8 unless a byte order mark says UTF-16.
pub(crate) fn read_text(file: &Path) -> Result<String, Error> {
    let read = || {
        let (opened, mut bytes) = (File::open(file)?, Vec::new());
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
    let (mut file, mut block, mut digests) = (File::open(file)?, Vec::new(), Vec::new());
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

/// A file that is known to be writable, and that is replaced whole or not at all.
#[derive(Debug)]
pub(crate) struct Output {
    named: PathBuf,
    /// Where links lead, so that a link is written through rather than replaced.
    target: PathBuf,
}

impl Output {
    /// Tries `file` without changing it, and refuses one of the `inputs`.
    pub(crate) fn check<'a>(file: &Path, inputs: impl IntoIterator<Item = &'a Path>) -> Result<Self, Error> {
        let output =
            Self { named: file.into(), target: fs::canonicalize(file).unwrap_or_else(|_| file.into()) };
        if output.is_stream() {
            return Ok(output);
        } else if file.is_dir() || file.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(output.fault("it is a folder"));
        } else if inputs.into_iter().any(|input| same_file::is_same_file(input, file).unwrap_or(false)) {
            return Err(output.fault("it is an input of this command"));
        }
        match File::options().append(true).open(file) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(output.fault(error)),
            _ => output.draft().map(drop).map_err(|error| output.fault(error)),
        }?;
        Ok(output)
    }

    /// Whether it is a device or a pipe, which can be written only once.
    pub(crate) fn is_stream(&self) -> bool {
        fs::metadata(&self.named).is_ok_and(|found| !found.is_file() && !found.is_dir())
    }

    /// Whether saving one would replace the other.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        let place = |output: &Self| {
            let file = std::path::absolute(&output.target).ok()?;
            Some(fs::canonicalize(file.parent()?).ok()?.join(file.file_name()?))
        };
        !self.is_stream() && place(self).is_some_and(|own| Some(own) == place(other))
    }

    pub(crate) fn save(&self, text: &str) -> Result<(), Error> {
        self.save_with(|file| file.write_all(text.as_bytes()))
    }

    pub(crate) fn save_with(
        &self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Error> {
        let save = || {
            if self.is_stream() {
                return write(&mut File::create(&self.named)?);
            }
            let mut draft = BufWriter::new(self.draft()?);
            write(&mut draft)?;
            let draft = draft.into_inner()?;
            if let Ok(old) = fs::metadata(&self.target) {
                draft.as_file().set_permissions(old.permissions())?;
            }
            draft.as_file().sync_all()?;
            draft.persist(&self.target).map(drop).map_err(|fault| fault.error)
        };
        save().map_err(|error| self.fault(error))
    }

    /// A new file beside the target, with the permissions of any other rather than a private one's.
    fn draft(&self) -> io::Result<tempfile::NamedTempFile> {
        let folder = self.target.parent().ok_or(io::ErrorKind::InvalidFilename)?;
        tempfile::Builder::new().prefix(".swarmbench").make_in(folder, |path| File::create_new(path))
    }

    fn fault(&self, cause: impl std::fmt::Display) -> Error {
        Error::in_file(&self.named, format!("cannot be written: {cause}"))
    }
}
