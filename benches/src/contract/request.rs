//! Which input the user asked for, and what it will weigh.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use indicatif::ProgressBar;
use serde_json::Value;

use crate::{Description, Source, files};

/// One size, seed and set of parameters, with the user's files.
///
/// The getters of parameters panic for a name that the workload does not declare with that type, or
/// that a file has [replaced](crate::Param::replaced_by).
#[derive(Clone, Debug)]
pub struct Request {
    pub(crate) asked_size: Option<usize>,
    /// What results call the folder that the map is one of. Its file may hold fewer than `asked_size`.
    pub(crate) folder: Option<String>,
    pub(crate) default_size: usize,
    pub(crate) seed: u64,
    pub(crate) threads: usize,
    pub(crate) params: BTreeMap<String, Value>,
    pub(crate) files: Vec<(Source, PathBuf)>,
    /// The text of `--preset`, which is read once because it may be a pipe.
    pub(crate) preset: Option<Arc<str>>,
    /// Where making the input shows how far it is.
    pub(crate) progress: Option<ProgressBar>,
}

impl Request {
    /// The request of a user who chose nothing.
    pub(crate) fn by_default(description: &Description, threads: usize) -> Self {
        let params =
            description.params.iter().map(|param| (param.name.to_owned(), param.default.clone())).collect();
        Self {
            asked_size: None,
            folder: None,
            default_size: description.size,
            seed: 1,
            threads,
            params,
            files: Vec::new(),
            preset: None,
            progress: None,
        }
    }

    /// The size that `--size` gave, or else the workload's default.
    pub fn size(&self) -> usize {
        self.asked_size.unwrap_or(self.default_size)
    }

    /// The size that `--size` gave.
    pub fn asked_size(&self) -> Option<usize> {
        self.asked_size
    }

    /// The seed for whatever is generated.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The most threads that a variant will run on. It is for the footprint, and must not change
    /// the input.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// The value of a [`Param::integer`](crate::Param::integer).
    pub fn integer(&self, name: &str) -> u64 {
        self.param(name, Value::as_u64)
    }

    /// The value of a [`Param::number`](crate::Param::number).
    pub fn number(&self, name: &str) -> f64 {
        self.param(name, Value::as_f64)
    }

    /// The value of a [`Param::choice`](crate::Param::choice).
    pub fn choice(&self, name: &str) -> &str {
        self.param(name, Value::as_str)
    }

    /// The file or folder that the user gave for `source`.
    pub fn file(&self, source: Source) -> Option<&Path> {
        self.files.iter().find(|file| file.0 == source).map(|file| file.1.as_path())
    }

    /// The same request at another size.
    pub fn with_size(&self, size: usize) -> Self {
        Self { asked_size: Some(size), ..self.clone() }
    }

    /// Says what `share` of some long work is done.
    pub(crate) fn show_progress(&self, share: f64, doing: &'static str) {
        if let Some(bar) = &self.progress {
            bar.set_length(100);
            bar.set_position((100.0 * share) as u64);
            bar.set_message(doing);
        }
    }

    /// The text of `params.json`.
    pub(crate) fn params_json(&self) -> String {
        format!("{:#}\n", serde_json::json!(self.params))
    }

    /// What results call this input.
    pub(crate) fn input_name(&self) -> String {
        let names: Vec<_> = self.files.iter().map(|(_, file)| files::short_name(file)).collect();
        if names.is_empty() { "generated".to_owned() } else { names.join(" + ") }
    }

    fn param<'a, T>(&'a self, name: &str, read: impl Fn(&'a Value) -> Option<T>) -> T {
        self.params.get(name).and_then(read).unwrap_or_else(|| panic!("no parameter {name} of this type"))
    }
}

/// An estimate of the memory that a request needs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Footprint {
    pub(crate) input_bytes: f64,
    pub(crate) working_bytes: f64,
    /// The size, where a file decides it.
    pub(crate) size: Option<usize>,
    /// The work of an item, as a multiple of that under the default parameters.
    pub(crate) effort: f64,
}

impl Footprint {
    /// The input, and the most that is needed beside it: the hungriest variant's state, all set-up
    /// tables, and two answers. They are floats so that no size overflows them.
    pub fn new(input_bytes: f64, working_bytes: f64) -> Self {
        Self { input_bytes, working_bytes, size: None, effort: 1.0 }
    }

    /// Gives the input's size, for `--dry-run` and `--shard` to know where a file decides it.
    pub fn of_size(self, size: usize) -> Self {
        Self { size: Some(size), ..self }
    }
}
