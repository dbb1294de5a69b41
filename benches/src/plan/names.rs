//! Gives each of a run's files a name of its own, whatever their order.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
};

use crate::contract::InputFile;

/// Where different files have one name, puts as many of their folders before it as tell them apart.
pub(super) fn make_distinct(mut files: Vec<&mut InputFile>) {
    let mut places = HashMap::<PathBuf, PathBuf>::new();
    let mut namesakes = HashMap::<String, HashSet<PathBuf>>::new();
    for file in &files {
        let place = places.entry(file.path.clone()).or_insert_with(|| place_of(&file.path));
        namesakes.entry(file.name.clone()).or_default().insert(place.clone());
    }
    let lengths: HashMap<&String, usize> =
        namesakes.iter().map(|(name, places)| (name, telling_length(places))).collect();
    for file in &mut files {
        let length = lengths[&file.name];
        if length > 0 {
            file.name = ending(&places[&file.path], length);
        }
    }
}

/// The absolute path without links, where there is such a file.
pub(super) fn place_of(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// The fewest last parts in which all `places` differ, which is 0 for a lone one.
fn telling_length(places: &HashSet<PathBuf>) -> usize {
    let longest = places.iter().map(|place| place.iter().count()).max().unwrap_or(0);
    let endings = |length| places.iter().map(|place| ending(place, length)).collect::<HashSet<_>>();
    (0..longest).find(|&length| endings(length).len() == places.len()).unwrap_or(longest)
}

/// The last so many parts of `path`, spelled alike on every system.
fn ending(path: &Path, length: usize) -> String {
    let parts: Vec<_> = path.iter().map(|part| part.to_string_lossy()).collect();
    parts[parts.len().saturating_sub(length)..].join("/")
}
