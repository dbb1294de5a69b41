//! Folders that are removed when they are dropped, and also when a signal ends the process.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use tempfile::TempDir;

use super::signals::{OnSignal, Stage};

/// Another thread may add a file while the folder is being emptied, so that is tried this often.
const REMOVALS: usize = 10;

#[derive(Debug)]
pub(crate) struct TemporaryFolder {
    folder: TempDir,
    _on_signal: OnSignal,
}

impl TemporaryFolder {
    /// A new folder among the system's temporary files.
    pub(crate) fn new() -> io::Result<Self> {
        Self::named("swarmbench-", &std::env::temp_dir())
    }

    /// A new hidden folder in `parent`, from which files can be moved there without copying.
    pub(crate) fn within(parent: &Path) -> io::Result<Self> {
        Self::named(".swarmbench-", parent)
    }

    /// Its absolute path.
    pub(crate) fn path(&self) -> &Path {
        self.folder.path()
    }

    fn named(prefix: &str, parent: &Path) -> io::Result<Self> {
        let (folder, on_signal) = OnSignal::guarding(Stage::RemoveFiles, || {
            let folder = tempfile::Builder::new().prefix(prefix).tempdir_in(std::path::absolute(parent)?)?;
            let path: PathBuf = folder.path().to_owned();
            io::Result::Ok((folder, move || _ = (0..REMOVALS).any(|_| fs::remove_dir_all(&path).is_ok())))
        })?;
        Ok(Self { folder, _on_signal: on_signal })
    }
}
