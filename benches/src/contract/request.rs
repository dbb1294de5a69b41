//! Which input the user asked for, and what it will weigh.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use indicatif::ProgressBar;
use swarmbench_reports::units;
use swarmbench_scenarios::{recordings::Columns, scenario::Values};

use super::{Description, LevelOptions, REFERENCE, Source, TUNED, files};

/// One size, seed and set of parameters, with the user's files.
///
/// The getters of parameters panic for a name that the workload does not declare with that type, or
/// that a file has [replaced](crate::Param::replaced_by).
#[derive(Clone, Debug)]
pub struct Request {
    pub(crate) asked_size: Option<usize>,
    /// The folder that the map is one of. Its file may hold fewer than `asked_size`.
    pub(crate) folder: Option<InputFile>,
    pub(crate) default_size: usize,
    pub(crate) seed: u64,
    pub(crate) threads: usize,
    /// The variants that were named, or none for all.
    pub(crate) variants: Vec<String>,
    pub(crate) params: Values,
    /// The parameters whose values come from `--set`, and not from a preset or a default.
    pub(crate) set: Vec<&'static str>,
    pub(crate) files: Vec<InputFile>,
    pub(crate) level: LevelOptions,
    pub(crate) columns: Option<Columns>,
    /// The text of `--preset`, which is read once because it may be a pipe.
    pub(crate) preset: Option<Arc<str>>,
    /// Where making the input shows how far it is.
    pub(crate) progress: Option<ProgressBar>,
}

/// A user's file or folder.
#[derive(Clone, Debug)]
pub(crate) struct InputFile {
    pub(crate) source: Source,
    pub(crate) path: PathBuf,
    /// What results call it.
    pub(crate) name: String,
}

impl InputFile {
    pub(crate) fn new(source: Source, path: &Path) -> Self {
        Self { source, path: path.to_owned(), name: files::short_name(path) }
    }
}

impl Request {
    /// The request of a user who chose nothing.
    pub(crate) fn by_default(description: &Description, threads: usize) -> Self {
        let params = description.params.iter().map(|param| (param.name(), param.default.clone())).collect();
        Self {
            asked_size: None,
            folder: None,
            default_size: description.size,
            seed: 1,
            threads,
            variants: Vec::new(),
            params,
            set: Vec::new(),
            files: Vec::new(),
            level: LevelOptions::default(),
            columns: None,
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

    /// Whether the variant `name` may run. It is for the footprint, and must not change the input.
    pub fn may_run(&self, name: &str) -> bool {
        // The reference checks the others, and if it is alone, `tuned` checks it.
        let is_named = |name: &str| self.variants.iter().any(|named| named == name);
        let is_reference_alone = self.variants.iter().all(|named| named == REFERENCE);
        self.variants.is_empty()
            || is_named(name)
            || name == REFERENCE
            || (name == TUNED && is_reference_alone)
    }

    /// The value of a [`Param::integer`](crate::Param::integer).
    pub fn integer(&self, name: &str) -> u64 {
        self.params.integer(name)
    }

    /// The value of a [`Param::number`](crate::Param::number).
    pub fn number(&self, name: &str) -> f64 {
        self.params.number(name)
    }

    /// The value of a [`Param::choice`](crate::Param::choice).
    pub fn choice(&self, name: &str) -> &str {
        self.params.choice(name)
    }

    /// The file or folder that the user gave for `source`.
    pub fn file(&self, source: Source) -> Option<&Path> {
        self.files.iter().find(|file| file.source == source).map(|file| file.path.as_path())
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

    /// The files and folders that it reads.
    pub(crate) fn paths(&self) -> Vec<PathBuf> {
        self.files.iter().map(|file| file.path.clone()).collect()
    }

    /// The key and the text of each option that says how its files are read.
    pub(crate) fn file_options(&self) -> impl Iterator<Item = (&'static str, String)> {
        self.level.given().chain(self.columns.iter().map(|columns| ("columns", columns.to_string())))
    }

    /// The text of `params.json`.
    pub(crate) fn params_json(&self) -> String {
        format!("{:#}\n", serde_json::json!(self.params))
    }

    /// What results call this input.
    pub(crate) fn input_name(&self) -> String {
        let names: Vec<_> = self.files.iter().map(|file| file.name.as_str()).collect();
        let name = if names.is_empty() { "generated".to_owned() } else { names.join(" + ") };
        self.file_options().fold(name, |name, (key, text)| format!("{name} --{key} {text}"))
    }

    /// What results call the folder of maps that this input is one of.
    pub(crate) fn folder_name(&self) -> Option<String> {
        let name = &self.folder.as_ref()?.name;
        Some(self.asked_size.map_or_else(|| name.clone(), |size| format!("{name} up to size {size}")))
    }

    /// The input's name, and the parameters that are not at their defaults.
    pub(crate) fn title(&self, description: &Description) -> String {
        let changed = self.params.iter().filter(|(name, value)| !description.is_default(name, value));
        let changed = changed.map(|(name, value)| format!(", {name}={}", units::value(value)));
        self.input_name() + &changed.collect::<String>()
    }
}

/// An estimate of the memory that a request needs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Footprint {
    pub(crate) input_bytes: f64,
    pub(crate) working_bytes: f64,
    /// The size, where a file decides it.
    pub(crate) size: Option<usize>,
    /// The work of a sample, as a multiple of what the stated costs give for its size.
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

    /// Says that a sample is `effort` times the work that the [cost](Description::cost) gives for its size,
    /// as on a larger map, or over so many frames.
    pub fn of_effort(self, effort: f64) -> Self {
        Self { effort, ..self }
    }
}
