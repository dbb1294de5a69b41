//! Where the map and the queries come from.

use std::path::Path;

use swarmbench_kernels::path::{Batch, Map, Paths, Query, Tuned};
use swarmbench_scenarios::{
    ParseError,
    maps::{self, Layout},
};

use super::{PathBatch, arrays};
use crate::{Error, Footprint, Request, Source, files, workloads::columns};

pub(super) const LAYOUT_NAMES: [&str; 4] = ["rooms", "maze", "random", "screeps"];
const LAYOUTS: [Layout; 4] = [Layout::Rooms, Layout::Maze, Layout::Random, Layout::Screeps];

pub(super) const MAX_SIDE: u64 = Map::MAX_TILES.isqrt() as u64;

/// Set-up tables for each tile, at their peak: the noisiest maps come close to this, up to the size
/// at which `tuned` stops building a hierarchy.
const TABLE_BYTES: f64 = 200.0;
const MAX_TABLE_BYTES: f64 = 2e9;

/// One thread's records and queue for each tile.
const SCRATCH_BYTES: f64 = 20.0;

/// A query, its published length and its timings.
const QUERY_BYTES: f64 = 100.0;

/// The tiles of the default map, on which estimates of time are based.
const USUAL_TILES: f64 = 256.0 * 256.0;

pub(super) fn footprint(request: &Request) -> Result<Footprint, Error> {
    let tiles = match read_map(request)? {
        Some(map) => map.node_count() as f64,
        None => (request.integer("side") as f64).powi(2),
    };
    let listed = request.file(Source::Input).map(arrays::open_queries).transpose()?.flatten();
    let held = match (request.file(Source::Scen), listed) {
        (Some(_), Some(_)) => {
            return Err(Error::new("queries come from --scen or from --input, not from both"));
        }
        (Some(_), None) if request.file(Source::Map).or(request.file(Source::Input)).is_none() => {
            return Err(Error::new("--scen needs the --map that it was made for"));
        }
        // A pipe can be read only once.
        (Some(file), None) if !file.is_file() => None,
        (Some(file), None) => {
            let text = files::read_text(file)?;
            Some(text.split(['\r', '\n']).filter(|line| !line.trim().is_empty()).skip(1).count())
        }
        (None, listed) => listed.map(|queries| queries.shape()[0]),
    };
    let size = held.map_or(request.size(), |held| held.min(request.asked_size().unwrap_or(held)));
    let queries = held.unwrap_or(size) as f64;
    // A path between random tiles of the generated maps takes about a quarter byte for each tile of the side.
    let answer = queries * (16.0 + tiles.sqrt() / 4.0);
    let scratch = tiles * SCRATCH_BYTES * request.threads().max(crate::machine::cores()) as f64;
    let tables = (tiles * TABLE_BYTES).min(MAX_TABLE_BYTES);
    let footprint = Footprint::new(tiles + queries * QUERY_BYTES, tables + scratch + 2.0 * answer);
    Ok(Footprint { effort: tiles / USUAL_TILES, ..footprint.of_size(size) })
}

pub(super) fn make(request: &Request) -> Result<PathBatch, Error> {
    let given = match read_map(request)? {
        Some(map) => map,
        None => {
            let layout = columns::chosen(request, "layout", LAYOUT_NAMES, LAYOUTS);
            maps::generate(layout, request.integer("side") as usize, request.seed()).map_err(Error::new)?
        }
    };
    let (queries, published) = if let Some(file) = request.file(Source::Scen) {
        let (queries, lengths) =
            thinned(parse(file, |text| maps::parse_scen(text, &given))?, request).into_iter().unzip();
        (queries, Some((files::short_name(file), lengths)))
    } else if let Some(array) = request.file(Source::Input).map(arrays::open_queries).transpose()?.flatten() {
        (thinned(arrays::read_queries(array, &given)?, request), None)
    } else {
        (maps::random_queries(&given, request.size(), request.seed()), None)
    };

    let (count, slack) = (request.integer("edits") as usize, request.number("slack"));
    let folder = request.file(Source::Input).filter(|_| count > 0 && request.file(Source::Map).is_none());
    let listed = folder.map(|folder| arrays::read_edits(folder, &given, count)).transpose()?.flatten();
    let (map, before, edits) = match listed {
        Some((before, edits)) => (given, before, edits),
        None if count == 0 => (given.clone(), given, Vec::new()),
        None => {
            let edits = maps::random_edits(&given, count, request.seed());
            let map = given.edited(edits.iter().copied()).map_err(Error::new)?;
            (map, given, edits.into_iter().map(|edit| edit.0).collect())
        }
    };
    let least = (slack > 0.0).then(|| least_costs(&map, &queries));
    let published = published.filter(|_| edits.is_empty());
    Ok(PathBatch { map, before, edits, queries, slack, least, published, rows: None })
}

/// The map of `--map`, or else any in the folder of `--input`.
fn read_map(request: &Request) -> Result<Option<Map>, Error> {
    match (request.file(Source::Map), request.file(Source::Input)) {
        (Some(file), _) => parse(file, maps::parse).map(Some),
        (None, Some(folder)) => arrays::read_map(folder),
        (None, None) => Ok(None),
    }
}

/// A cost that is too high here would not go unseen, because the reference would fall below it.
fn least_costs(map: &Map, queries: &[Query]) -> Vec<f64> {
    let (planner, mut paths) = (Tuned::for_batch(map, queries.len(), 0.0), Paths::default());
    Batch::new(&planner).run(&planner, queries, &mut paths);
    paths.iter().map(|path| path.cost()).collect()
}

fn parse<T>(file: &Path, read: impl FnOnce(&str) -> Result<T, ParseError>) -> Result<T, Error> {
    read(&files::read_text(file)?).map_err(|error| Error::at_line(file, error.line(), error))
}

/// As many rows as `--size` asks for, spread evenly, since `.scen` files are sorted by length.
fn thinned<T: Copy>(rows: Vec<T>, request: &Request) -> Vec<T> {
    match request.asked_size().filter(|&size| size < rows.len()) {
        Some(size) => (0..size).map(|index| rows[(2 * index + 1) * rows.len() / (2 * size)]).collect(),
        None => rows,
    }
}
