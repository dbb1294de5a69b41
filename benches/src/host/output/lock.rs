//! One writer for each name. Saving renames a draft over the file, so the lock is on a file beside it.

use std::{
    ffi::OsString,
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
};

use same_file::Handle;

use crate::host::signals::{OnSignal, Stage};

/// The right to replace a file. The system takes it back however the process ends.
#[derive(Debug)]
pub(super) struct Lock {
    target: PathBuf,
    _held: Handle,
    _on_signal: OnSignal,
}

impl Lock {
    pub(super) fn take(target: &Path) -> io::Result<Self> {
        let (held, on_signal) = OnSignal::guarding(Stage::RemoveFiles, || {
            let held = hold(&companion(target, "lock"))?;
            let target = target.to_owned();
            io::Result::Ok((held, move || remove_companions(&target)))
        })?;
        // A writer that was killed may have left one.
        _ = fs::remove_file(draft_of(target));
        Ok(Self { target: target.to_owned(), _held: held, _on_signal: on_signal })
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        remove_companions(&self.target);
    }
}

/// Where the holder of the lock writes what will replace `target`.
pub(super) fn draft_of(target: &Path) -> PathBuf {
    companion(target, "draft")
}

fn hold(path: &Path) -> io::Result<Handle> {
    loop {
        let file = File::options().append(true).create(true).open(path)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => return Err(io::Error::other("another command is writing it")),
            // Some network file systems have no locks, and must still take a run.
            Ok(()) | Err(TryLockError::Error(_)) => {}
        }
        // The last holder may have removed the file between our opening and our locking.
        let held = Handle::from_file(file)?;
        if Handle::from_path(path).is_ok_and(|named| named == held) {
            return Ok(held);
        }
    }
}

fn remove_companions(target: &Path) {
    _ = fs::remove_file(draft_of(target));
    _ = fs::remove_file(companion(target, "lock"));
}

/// A hidden file beside `target`.
fn companion(target: &Path, purpose: &str) -> PathBuf {
    let mut name = OsString::from(".");
    name.push(target.file_name().unwrap_or_default());
    name.push(format!(".swarmbench-{purpose}"));
    target.with_file_name(name)
}
