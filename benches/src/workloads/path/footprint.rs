//! The memory that a request needs, whatever the queries and the number of threads.

use swarmbench_kernels::path::{Directions, Map};
use swarmbench_scenarios::maps;

use super::{arrays, input};
use crate::{
    Error, Footprint, Request, Source,
    contract::{TUNED, files},
};

/// The map before and after its edits, with the unit's positions, and what generating it holds.
const MAP_BYTES: f64 = 12.0;

/// `tuned`'s tables for each tile, at the peak of set-up. The noisiest plain grids come close to the
/// first, and open ground with patches to the second. Large maps get smaller tables.
const PLAIN_TABLE_BYTES: f64 = 200.0;
const WEIGHTED_TABLE_BYTES: f64 = 480.0;
const MAX_TABLE_BYTES: f64 = 2.4e9;

/// The table at the top of its hierarchy has ten bytes for each pair of up to so many vertices. On
/// maps past 512×512 it grows, and the bytes for each tile cover that.
const CORE_VERTICES: f64 = 1536.0;

/// One thread's records and queue for each tile. A user's variant is taken to need as much.
const SEARCH_BYTES: f64 = 20.0;

/// The same for `tuned`, which adds a field, and on weighted ground has a label for every tile.
const PLAIN_TUNED_BYTES: f64 = 30.0;
const WEIGHTED_TUNED_BYTES: f64 = 45.0;

/// The same for the peer: hash maps of every node reached, half empty after they have grown.
const PEER_BYTES: f64 = 130.0;

/// A query, its published length, its place in a group and its timings.
const QUERY_BYTES: f64 = 140.0;

/// The tiles of the default map, on which estimates of time are based.
const USUAL_TILES: f64 = 256.0 * 256.0;

pub(super) fn of(request: &Request) -> Result<Footprint, Error> {
    let given = input::read_map(request)?;
    let tiles = given
        .as_ref()
        .map_or_else(|| (request.integer("side") as f64 + 2.0).powi(2), |map| map.node_count() as f64);
    // A small map of the layout has its kind, and refuses the same rules.
    let sample = || maps::generate(input::layout(request), 8, 0).map_err(Error::new);
    let map = input::with_movement(&given.map_or_else(sample, Ok)?, input::movement(request)?)?;
    let is_plain = map.common_weight().is_some() && input::patches(request) == 0.0;

    let held = held_queries(request)?;
    let size = held.map_or(request.size(), |held| held.min(request.asked_size().unwrap_or(held)));
    let queries = held.unwrap_or(size) as f64;
    let answer = queries * path_bytes(&map, is_plain, tiles);
    let scratch = tiles * thread_bytes(request, is_plain) * request.threads().min(size.max(1)) as f64;
    let tables = if request.may_run(TUNED) || request.number("slack") > 0.0 {
        table_bytes(is_plain, tiles)
    } else {
        0.0
    };
    let footprint =
        Footprint::new(tiles * MAP_BYTES + queries * QUERY_BYTES, tables + scratch + 2.0 * answer);
    Ok(Footprint { effort: tiles / USUAL_TILES, ..footprint.of_size(size) })
}

/// The number of queries in the user's file, if that is known without reading them.
fn held_queries(request: &Request) -> Result<Option<usize>, Error> {
    let listed = request.file(Source::Input).map(arrays::open_queries).transpose()?.flatten();
    Ok(match (request.file(Source::Scen), listed) {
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
    })
}

/// A path between random tiles of the generated maps takes about a quarter byte for each tile of the
/// side. Weights and four directions make it turn more often.
fn path_bytes(map: &Map, is_plain: bool, tiles: f64) -> f64 {
    let turns_seldom = is_plain && map.movement().directions == Directions::Eight;
    24.0 + tiles.sqrt() * if turns_seldom { 0.25 } else { 1.0 }
}

fn thread_bytes(request: &Request, is_plain: bool) -> f64 {
    if cfg!(feature = "peers") && request.may_run("peer-pathfinding") {
        PEER_BYTES
    } else if request.may_run(TUNED) {
        if is_plain { PLAIN_TUNED_BYTES } else { WEIGHTED_TUNED_BYTES }
    } else {
        SEARCH_BYTES
    }
}

fn table_bytes(is_plain: bool, tiles: f64) -> f64 {
    let per_tile = if is_plain { PLAIN_TABLE_BYTES } else { WEIGHTED_TABLE_BYTES };
    (tiles * per_tile).min(MAX_TABLE_BYTES) + 10.0 * tiles.min(CORE_VERTICES).powi(2)
}
