//! Every file that a command writes goes through here, under one rule: an output never replaces an input
//! or a file of another kind, it is replaced whole or not at all, and it has one writer at a time.

mod dump;
mod kind;
mod lock;
mod place;
mod png;
mod run_file;

use std::{
    fmt::Display,
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

pub(crate) use self::{
    dump::{DumpOutput, write_arrays},
    kind::Kind,
    png::write_png,
    run_file::{RunOutput, read_run},
};
use self::{lock::Lock, place::Place};
use crate::contract::Error;

/// Writes results to standard output. A reader that has left, such as `head`, is no error.
pub(crate) fn print(text: &str) -> Result<(), Error> {
    match io::stdout().lock().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(format!("standard output cannot be written: {error}")))
        }
        _ => Ok(()),
    }
}

/// A place that is known to be writable, and that no other command writes while this exists.
#[derive(Debug)]
pub(crate) struct Output {
    named: PathBuf,
    place: Place,
    _lock: Option<Lock>,
}

impl Output {
    /// Takes `file` for an output of some `kind`, and leaves what it holds as it is for now.
    pub(crate) fn claim(file: &Path, kind: Kind, inputs: &[PathBuf]) -> Result<Self, Error> {
        let output = Self::reserve(file, inputs)?;
        match output.existing() {
            Some(old) if !kind.describes(old).map_err(|error| output.fault(error))? => {
                Err(output.fault(another_kind(kind.name())))
            }
            _ => Ok(output),
        }
    }

    /// As [`Self::claim`], or standard output if no `file` is named.
    pub(crate) fn claim_or_stdout(
        file: Option<&Path>,
        kind: Kind,
        inputs: &[PathBuf],
    ) -> Result<Self, Error> {
        Self::claim(file.unwrap_or(Path::new("-")), kind, inputs)
    }

    /// All of [`Self::claim`] but the look at what the file holds.
    fn reserve(file: &Path, inputs: &[PathBuf]) -> Result<Self, Error> {
        if file.is_dir() || file.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(unwritable(file, "it is a folder"));
        }
        if file.is_file() {
            refuse_input(file, inputs)?;
        }
        let place = Place::of(file).map_err(|error| unwritable(file, error))?;
        let lock = match &place {
            Place::File(target) => Some(prepare(target).map_err(|error| unwritable(file, error))?),
            _ => None,
        };
        Ok(Self { named: file.into(), place, _lock: lock })
    }

    /// The file that saving would replace, unless it is empty.
    fn existing(&self) -> Option<&Path> {
        let Place::File(target) = &self.place else { return None };
        fs::metadata(target).is_ok_and(|found| found.len() > 0).then_some(target)
    }

    /// Whether it is a device, a pipe or an open stream, which is written once and never replaced.
    pub(crate) fn is_stream(&self) -> bool {
        !matches!(self.place, Place::File(_))
    }

    /// Whether it is standard output, so that nothing else should be printed.
    pub(crate) fn is_stdout(&self) -> bool {
        self.place == Place::Stdout
    }

    /// Whether `file` is another name for it.
    pub(crate) fn is_named(&self, file: &Path) -> bool {
        Place::of(file).is_ok_and(|place| place == self.place && (self.is_stdout() || !self.is_stream()))
    }

    pub(crate) fn save(&self, text: &str) -> Result<(), Error> {
        self.save_with(|file| file.write_all(text.as_bytes()))
    }

    pub(crate) fn save_with(
        &self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Error> {
        self.save_like(&self.named, write)
    }

    /// Saves with the permissions of the file `model`, if there is such a file.
    fn save_like(
        &self,
        model: &Path,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Error> {
        let saved = match &self.place {
            Place::Stdout => write_through(io::stdout().lock(), write),
            Place::Stderr => write_through(io::stderr().lock(), write),
            Place::Stream(path) => {
                File::options().append(true).open(path).and_then(|stream| write_through(stream, write))
            }
            Place::File(target) => replace(target, model, write),
        };
        match saved {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe && self.is_stdout() => Ok(()),
            saved => saved.map_err(|error| self.fault(error)),
        }
    }

    fn fault(&self, cause: impl Display) -> Error {
        unwritable(&self.named, cause)
    }
}

fn unwritable(file: &Path, cause: impl Display) -> Error {
    Error::in_file(file, format!("cannot be written: {cause}"))
}

fn another_kind(name: &str) -> String {
    format!("it holds something other than {name}, and is left as it is; choose another name, or remove it")
}

/// Refuses a file or folder that is one of the `inputs` under any name.
fn refuse_input(path: &Path, inputs: &[PathBuf]) -> Result<(), Error> {
    // Opening a pipe to compare it would take its data, or wait for good.
    let mut stored = inputs.iter().filter(|input| input.is_file() || input.is_dir());
    match stored.any(|input| same_file::is_same_file(input, path).unwrap_or(false)) {
        true => Err(unwritable(path, "it is an input of this command")),
        false => Ok(()),
    }
}

/// Creates the folder of `target`, and locks the name. The lock's own file shows that the folder takes files.
fn prepare(target: &Path) -> io::Result<Lock> {
    fs::create_dir_all(folder_of(target)?)?;
    match File::options().append(true).open(target) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
        _ => Lock::take(target),
    }
}

fn folder_of(file: &Path) -> io::Result<&Path> {
    file.parent().ok_or(io::ErrorKind::InvalidFilename.into())
}

fn write_through(stream: impl Write, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut buffered = BufWriter::new(stream);
    write(&mut buffered)?;
    buffered.flush()
}

/// Writes a draft beside `target`, and renames it. The name of the target must be locked.
fn replace(
    target: &Path,
    model: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let draft = lock::draft_of(target);
    let written = File::create_new(&draft).and_then(|file| {
        if let Ok(old) = fs::metadata(model) {
            file.set_permissions(old.permissions())?;
        }
        write_through(&file, write)?;
        file.sync_all()
    });
    written.and_then(|()| fs::rename(&draft, target)).inspect_err(|_| drop(fs::remove_file(&draft)))
}
