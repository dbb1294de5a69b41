//! Bad usage or input.

use std::{fmt::Display, path::Path};

use swarmbench_scenarios::scenario::near_name;

/// A fault in what the user gave us. It ends the program with exit status 2.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl Error {
    /// A fault in the command line.
    pub fn new(cause: impl Display) -> Self {
        Self(cause.to_string())
    }

    /// A fault in a file as a whole.
    pub fn in_file(file: &Path, cause: impl Display) -> Self {
        Self(format!("{}: {cause}", file.display()))
    }

    /// A fault on one line of a file, counted from 1.
    pub fn at_line(file: &Path, line: usize, cause: impl Display) -> Self {
        Self(format!("{}:{line}: {cause}", file.display()))
    }

    /// `name` is none of the `known` names of its `kind`.
    pub(crate) fn unknown<'a>(kind: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let mut known: Vec<&str> = known.into_iter().collect();
        known.sort_unstable();
        known.dedup();
        let choices = known.join(", ");
        Self(match near_name(name, known) {
            Some(near) => {
                format!("there is no {kind} {name:?}; did you mean `{near}`? The choices are {choices}")
            }
            None if choices.is_empty() => format!("there is no {kind} {name:?}, nor any other"),
            None => format!("there is no {kind} {name:?}. The choices are {choices}"),
        })
    }
}
