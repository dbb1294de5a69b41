//! Where the map and the queries come from.

use std::path::Path;

use glam::IVec2;
use swarmbench_kernels::path::{Map, Query};
use swarmbench_scenarios::{
    ParseError,
    maps::{self, Layout},
};

use super::Queries;
use crate::{Array, Error, Footprint, Request, Source, files};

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

pub(super) fn footprint(request: &Request) -> Result<Footprint, Error> {
    let tiles = match request.file(Source::Map) {
        Some(file) => parse(file, maps::parse)?.node_count() as f64,
        None => (request.integer("side") as f64).powi(2),
    };
    let queries = match (request.file(Source::Scen), request.file(Source::Input)) {
        (Some(_), Some(_)) => {
            return Err(Error::new("queries come from --scen or from --input, not from both"));
        }
        (Some(_), None) if request.file(Source::Map).is_none() => {
            return Err(Error::new("--scen needs the --map that it was made for"));
        }
        // No line is shorter than this.
        (Some(file), None) => file.metadata().map_or(0, |found| found.len() / 18) as usize,
        (None, Some(folder)) => open_queries(folder)?.shape()[0],
        (None, None) => request.size(),
    } as f64;
    // A path between random tiles of the generated maps takes about a quarter byte for each tile of the side.
    let answer = queries * (16.0 + tiles.sqrt() / 4.0);
    let scratch = tiles * SCRATCH_BYTES * request.threads().max(crate::machine::cores()) as f64;
    Ok(Footprint::new(
        tiles + queries * QUERY_BYTES,
        (tiles * TABLE_BYTES).min(MAX_TABLE_BYTES) + scratch + 2.0 * answer,
    ))
}

pub(super) fn make(request: &Request) -> Result<Queries, Error> {
    let map = match request.file(Source::Map) {
        Some(file) => parse(file, maps::parse)?,
        None => {
            let chosen = LAYOUT_NAMES.iter().position(|&name| name == request.choice("layout"));
            let layout = LAYOUTS[chosen.expect("the parameter is one of the names")];
            maps::generate(layout, request.integer("side") as usize, request.seed()).map_err(Error::new)?
        }
    };
    let (queries, published) = if let Some(file) = request.file(Source::Scen) {
        let (queries, lengths) =
            thinned(parse(file, |text| maps::parse_scen(text, &map))?, request).into_iter().unzip();
        (queries, Some((files::short_name(file), lengths)))
    } else if let Some(folder) = request.file(Source::Input) {
        (thinned(read_queries(folder, &map)?, request), None)
    } else {
        (maps::random_queries(&map, request.size(), request.seed()), None)
    };
    Ok(Queries { map, queries, published, rows: None })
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

fn open_queries(folder: &Path) -> Result<Array, Error> {
    Array::open(folder, "queries", &[None, Some(4)])
}

fn read_queries(folder: &Path, map: &Map) -> Result<Vec<Query>, Error> {
    let array = open_queries(folder)?;
    let file = array.path().to_owned();
    let query = |(row, &[start_x, start_y, goal_x, goal_y]): (usize, &[i32; 4])| {
        let (start, goal, size) = (IVec2::new(start_x, start_y), IVec2::new(goal_x, goal_y), map.size());
        match [("start", start), ("goal", goal)].into_iter().find(|end| !map.contains(end.1)) {
            Some((name, IVec2 { x, y })) => {
                let cause = format!(
                    "row {row}: the {name} ({x}, {y}) is off the map, which is {}x{}",
                    size.x, size.y
                );
                Err(Error::in_file(&file, cause))
            }
            None => Ok(Query { start, goal }),
        }
    };
    array.read::<i32>()?.as_chunks().0.iter().enumerate().map(query).collect()
}
