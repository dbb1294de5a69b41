//! `--map DIR`: every Moving AI map in a folder, each with its `.scen` file.

use std::{collections::HashMap, path::Path};

use crate::{Description, Error, Request, Source, files};

/// `base` on each map of `folder`, by name.
pub(super) fn requests(
    description: &Description,
    base: &Request,
    folder: &Path,
) -> Result<Vec<Request>, Error> {
    let maps = files::listed(folder, "map")?;
    if maps.is_empty() {
        return Err(Error::in_file(folder, "it holds no .map file"));
    }
    let scen_folder = base.file(Source::Scen).unwrap_or(folder);
    if !scen_folder.is_dir() {
        return Err(Error::in_file(scen_folder, "with a folder of maps, --scen must be a folder too"));
    }
    let wants_scens = description.sources.contains(&Source::Scen) && base.file(Source::Input).is_none();
    let lower = |file: &Path| files::short_name(file).to_lowercase();
    let scens = files::listed(scen_folder, "scen")?;
    let scens: HashMap<_, _> = scens.iter().filter(|_| wants_scens).map(|scen| (lower(scen), scen)).collect();
    let name = files::short_name(&folder.canonicalize().unwrap_or_else(|_| folder.into()));

    let request = |map: &std::path::PathBuf| {
        let own = [map.with_added_extension("scen"), map.with_extension("scen")];
        let scen = own.iter().find_map(|own| scens.get(&lower(own)));
        if wants_scens && scen.is_none() {
            eprintln!("{} has no .scen file, so its queries are generated", map.display());
        }
        let mut files = vec![(Source::Map, map.clone())];
        files.extend(scen.map(|&scen| (Source::Scen, scen.clone())));
        files.extend(base.files.iter().filter(|file| !matches!(file.0, Source::Map | Source::Scen)).cloned());
        Request { files, folder: Some(name.clone()), ..base.clone() }
    };
    Ok(maps.iter().map(request).collect())
}
