//! The digests by which `--resume` knows a saved group, and `merge` the shards of one run.

use std::{
    cell::RefCell,
    collections::HashMap,
    path::{Path, PathBuf},
};

use serde_json::{Value, json};
use swarmbench_engine::Checksum;
use swarmbench_reports::Case;

use super::names::place_of;
use crate::{
    contract::{Request, Source, files},
    measure::Settings,
    subject::{Contestant, Group},
};

/// Digests of the users' files, each of which is read once.
#[derive(Default)]
pub(crate) struct Digests(RefCell<HashMap<PathBuf, Option<String>>>);

/// What a saved group must match to stand for a planned one. Variants, threads and `--time` are left out,
/// since its cases show them.
#[derive(Clone, Debug, Default)]
pub(super) struct Keys {
    /// Its inputs by their contents, and how it is measured. `None` if an input can be read only once.
    pub(super) key: Option<String>,
    /// The same by the places of its files, which stay when they are edited.
    pub(super) origin: Option<String>,
    /// Each contestant's files, and the options that judge it.
    pub(super) contestants: HashMap<String, String>,
}

pub(super) fn digest(value: &Value) -> String {
    files::digest_of(value.to_string().as_bytes()).to_string()
}

impl Digests {
    /// The contents of all that `request` reads.
    pub(super) fn of_request(&self, request: &Request) -> Vec<Option<String>> {
        let files = request.files.iter().filter(|file| file.source != Source::Preset);
        let preset = request.preset.iter().map(|text| Some(files::digest_of(text.as_bytes()).to_string()));
        files.map(|file| self.of(&file.path)).chain(preset).collect()
    }

    /// The contents of a file, or of a folder's arrays with their names. A pipe is left unread.
    fn of(&self, path: &Path) -> Option<String> {
        let read = || {
            let listed = if path.is_dir() { files::listed(path, "npy").ok()? } else { vec![path.to_owned()] };
            let mut rows = Vec::new();
            for file in listed {
                rows.push(file.is_file().then(|| files::digest(&file).ok())??.to_bits());
                rows.extend(
                    path.is_dir().then(|| files::digest_of(files::short_name(&file).as_bytes()).to_bits()),
                );
            }
            Some(Checksum::of_rows(rows).to_string())
        };
        self.0.borrow_mut().entry(path.to_owned()).or_insert_with(read).clone()
    }

    fn of_contestant(&self, contestant: &Contestant, settings: &Settings) -> String {
        let contents: Vec<_> = contestant.command.files().iter().map(|file| self.of(file)).collect();
        digest(&json!([contestant.command.text, contents, settings.admits_valid, settings.timeout]))
    }
}

impl Keys {
    pub(super) fn of(group: &Group, settings: &Settings, digests: &Digests) -> Self {
        let how =
            json!([group.workload.name(), settings.time.is_some(), settings.cache.name(), group.across]);
        let by_contents = |request: &Request| {
            let contents = digests.of_request(request).into_iter().collect::<Option<Vec<_>>>()?;
            // The input's name holds `--walls`, `--layer` and `--columns`.
            Some(json!([request.size(), request.seed, request.params, request.input_name(), contents]))
        };
        let by_places = |request: &Request| {
            // In a folder of maps, a map may gain or lose its queries.
            let files =
                request.files.iter().filter(|file| request.folder.is_none() || file.source != Source::Scen);
            let places: Vec<_> =
                files.map(|file| place_of(&file.path).to_string_lossy().into_owned()).collect();
            let set: Vec<_> = request.params.iter().filter(|(name, _)| request.set.contains(name)).collect();
            let mut origin = vec![json!(request.asked_size), json!(request.seed), json!(set), json!(places)];
            origin.extend(request.file_options().map(|option| json!(option)));
            Value::from(origin)
        };
        let contents = group.requests.iter().map(by_contents).collect::<Option<Vec<_>>>();
        let contestants = group.contestants.iter();
        Self {
            key: contents.map(|contents| digest(&json!([how, settings.counters, contents]))),
            origin: Some(digest(&json!([how, Vec::from_iter(group.requests.iter().map(by_places))]))),
            contestants: contestants
                .map(|own| (own.name().to_owned(), digests.of_contestant(own, settings)))
                .collect(),
        }
    }

    pub(super) fn mark(&self, case: &mut Case) {
        case.key.clone_from(&self.key);
        case.origin.clone_from(&self.origin);
        case.contestant_key = self.contestants.get(&case.variant).cloned();
    }
}
