//! Where a name that a user gives for an output leads.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use same_file::Handle;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// The folder in which Unix lists a process's open files by number.
const OPEN_FILES: &str = "/dev/fd";

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Place {
    Stdout,
    Stderr,
    /// A device, a pipe, or another file that the shell has opened for us. It is added to.
    Stream(PathBuf),
    /// A file that may not exist yet, at the end of any links.
    File(PathBuf),
}

impl Place {
    pub(super) fn of(named: &Path) -> io::Result<Self> {
        if named == Path::new("-") || is_open_as(named, Handle::stdout) {
            return Ok(Self::Stdout);
        } else if is_open_as(named, Handle::stderr) {
            return Ok(Self::Stderr);
        }
        let open_files = fs::canonicalize(OPEN_FILES).ok();
        let mut path = std::path::absolute(named)?;
        for _ in 0..MOST_LINKS {
            if let (Ok(folder), Some(name)) = (fs::canonicalize(super::folder_of(&path)?), path.file_name()) {
                if open_files.as_ref() == Some(&folder) {
                    return Ok(match name.to_str() {
                        Some("1") => Self::Stdout,
                        Some("2") => Self::Stderr,
                        _ => Self::Stream(path),
                    });
                }
                path = folder.join(name);
            }
            match fs::read_link(&path) {
                Ok(next) => path = super::folder_of(&path)?.join(next),
                Err(_) if path.exists() && !path.is_file() => return Ok(Self::Stream(path)),
                Err(_) => return Ok(Self::File(path)),
            }
        }
        Err(io::Error::other("its links lead in a circle"))
    }
}

/// Whether the shell has sent a `stream` of ours to this very file, as in `--out log >> log`.
fn is_open_as(file: &Path, stream: fn() -> io::Result<Handle>) -> bool {
    file.is_file() && matches!((Handle::from_path(file), stream()), (Ok(named), Ok(open)) if named == open)
}
