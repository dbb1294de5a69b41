//! Finds a map's `.scen` file in a folder.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use crate::contract::{Error, InputFile, Request, Source, files};

/// The kinds of scenario of the MAPF set, in the order in which they are preferred.
const MAPF_KINDS: [&str; 2] = ["even", "random"];

pub(super) struct ScenFolder {
    folder: PathBuf,
    /// The file for each name of a map, in lower case.
    by_map: HashMap<String, PathBuf>,
}

impl ScenFolder {
    pub(super) fn read(folder: &Path) -> Result<Self, Error> {
        let scens = files::listed(folder, "scen")?;
        let mut by_map: HashMap<_, _> = scens.iter().map(|scen| (stem(scen), scen.clone())).collect();
        let mut numbered: Vec<_> =
            scens.iter().filter_map(|scen| Some((MapfName::of(&stem(scen))?, scen))).collect();
        numbered.sort();
        for (name, scen) in numbered {
            by_map.entry(name.map).or_insert_with(|| scen.clone());
        }
        Ok(Self { folder: folder.into(), by_map })
    }

    /// `request` for one map, with that map's file in the place of a folder that `--scen` names.
    pub(super) fn resolve(mut request: Request) -> Result<Request, Error> {
        let Some(map) = request.file(Source::Map).map(Path::to_owned) else { return Ok(request) };
        if let Some(named) =
            request.files.iter_mut().find(|file| file.source == Source::Scen && file.path.is_dir())
        {
            let scens = Self::read(&named.path)?;
            *named = InputFile::new(Source::Scen, scens.require_any(&[map])?);
        }
        Ok(request)
    }

    /// `NAME.map.scen`, or else `NAME.scen`, or else the first of `NAME-even-N.scen` and `NAME-random-N.scen`.
    pub(super) fn of(&self, map: &Path) -> Option<&PathBuf> {
        self.by_map.get(&files::short_name(map).to_lowercase()).or_else(|| self.by_map.get(&stem(map)))
    }

    /// The file of the first of `maps` that has one. They are at least one.
    pub(super) fn require_any(&self, maps: &[PathBuf]) -> Result<&Path, Error> {
        if let Some(scen) = maps.iter().find_map(|map| self.of(map)) {
            return Ok(scen);
        }
        let name = files::short_name(&maps[0]);
        let stem = files::short_name(&maps[0].with_extension(""));
        let names = format!("{name}.scen, {stem}.scen, {stem}-even-1.scen or {stem}-random-1.scen");
        Err(Error::in_file(&self.folder, format!("its .scen files match no map: {name} needs {names}")))
    }
}

/// The parts of `NAME-even-1`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct MapfName {
    map: String,
    /// An index into [`MAPF_KINDS`].
    kind: usize,
    number: u32,
}

impl MapfName {
    fn of(stem: &str) -> Option<Self> {
        let (rest, number) = stem.rsplit_once('-')?;
        let (map, kind) = rest.rsplit_once('-')?;
        let kind = MAPF_KINDS.iter().position(|&known| known == kind)?;
        Some(Self { map: map.to_owned(), kind, number: number.parse().ok()? })
    }
}

fn stem(file: &Path) -> String {
    file.file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
}
