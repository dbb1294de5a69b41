//! `--map DIR`: every map in a folder, each with its `.scen` file.

use std::{
    collections::HashSet,
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use swarmbench_scenarios::maps;

use super::{names::place_of, scen_folder::ScenFolder};
use crate::contract::{Description, Error, InputFile, LevelFormat, Request, Source, arrays, files};

/// A table's header, and a Tiled file's tilesets, stand within so many bytes of its start.
const LOOKED_AT: u64 = 1 << 16;

/// `base` on each map of `folder`, by name. If a parameter was set that `generates_queries`, the
/// `.scen` files beside the maps are left out.
pub(super) fn requests(
    description: &Description,
    base: &Request,
    folder: &Path,
    generates_queries: bool,
) -> Result<Vec<Request>, Error> {
    let maps = if description.reads_levels { levels(folder)? } else { files::listed(folder, "map")? };
    if maps.is_empty() {
        let others = if description.reads_levels { ", and no level as .png, .tmx, .csv or .npy" } else { "" };
        return Err(Error::in_file(folder, format!("it holds no .map file{others}")));
    }
    let fits = |key| maps.iter().any(|map| base.level.fitting(map).given().any(|(own, _)| own == key));
    if let Some((key, text)) = base.level.given().find(|&(key, _)| !fits(key)) {
        return Err(Error::in_file(folder, format!("none of its maps takes --{key} {text}")));
    }
    let named_scens = base.file(Source::Scen);
    if let Some(file) = named_scens.filter(|scens| !scens.is_dir()) {
        return Err(Error::in_file(file, "with a folder of maps, --scen must be a folder too"));
    }
    let wants_scens = description.sources.contains(&Source::Scen)
        && base.file(Source::Input).is_none()
        && (!generates_queries || named_scens.is_some());
    let scens = ScenFolder::read(named_scens.unwrap_or(folder))?;
    if named_scens.is_some() {
        scens.require_any(&maps)?;
    }
    let folder = InputFile::new(Source::Map, &place_of(folder));

    let request = |map: &PathBuf| {
        let scen = scens.of(map).filter(|_| wants_scens);
        if wants_scens && scen.is_none() {
            eprintln!("{} has no .scen file, so its queries are generated", map.display());
        }
        let mut files = vec![InputFile::new(Source::Map, map)];
        files.extend(scen.map(|scen| InputFile::new(Source::Scen, scen)));
        files.extend(
            base.files.iter().filter(|file| !matches!(file.source, Source::Map | Source::Scen)).cloned(),
        );
        Request { files, folder: Some(folder.clone()), level: base.level.fitting(map), ..base.clone() }
    };
    Ok(maps.iter().map(request).collect())
}

/// The levels in `folder`, without the pictures, tables and arrays that only lie beside them.
fn levels(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let mut found = Vec::new();
    for (extension, _) in LevelFormat::EXTENSIONS {
        found.extend(files::listed(folder, extension)?);
    }
    found.sort();
    let of_kind = |extension| found.iter().filter(move |file| files::has_extension(file, extension));
    let previewed: HashSet<_> = of_kind("map").map(|map| map.with_extension("")).collect();
    let tilesets = files::listed(folder, "tsx")?;
    let starts = of_kind("tmx").chain(&tilesets).map(|file| start_of(file));
    let images: HashSet<String> = starts.flat_map(|start| sources(&start)).collect();
    let terrain = arrays::file_of(folder, "terrain");

    let other_use = |file: &PathBuf| match LevelFormat::of(file) {
        LevelFormat::Png if images.contains(&files::short_name(file)) => Some("an image of a Tiled map"),
        LevelFormat::Png if previewed.contains(&file.with_extension("")) => {
            Some("a picture of its .map file")
        }
        LevelFormat::Csv if !maps::starts_as_grid(&start_of(file)) => Some("a table with a header"),
        LevelFormat::Npy if *file != terrain && terrain.exists() => Some("an array beside terrain.npy"),
        _ => None,
    };
    let is_level = |file: &&PathBuf| {
        other_use(file).inspect(|what| eprintln!("{} is left out, as {what}", file.display())).is_none()
    };
    Ok(found.iter().filter(is_level).cloned().collect())
}

/// The start of a text file. Reading it as a map will say why it has none.
fn start_of(file: &Path) -> String {
    let mut bytes = Vec::new();
    let read = File::open(file).and_then(|file| file.take(LOOKED_AT).read_to_end(&mut bytes));
    read.map_or_else(|_| String::new(), |_| encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

/// The names of the files that some of Tiled's XML refers to.
fn sources(xml: &str) -> Vec<String> {
    let paths = xml.split("source=\"").skip(1).filter_map(|rest| rest.split('"').next());
    paths.map(|path| files::short_name(Path::new(path))).collect()
}
