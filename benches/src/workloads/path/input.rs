//! Where the map and the queries come from.

use std::{num::NonZeroU32, path::Path};

use swarmbench_kernels::path::{Directions, Map, Movement, Tuned};
use swarmbench_scenarios::{
    ParseError,
    maps::{self, Layout},
};

use super::{
    PathBatch,
    arrays::{self, Edited},
    costs,
};
use crate::{
    Array, Error, Request, Source,
    contract::files,
    workloads::{
        columns,
        level::{self, Level},
    },
};

pub(super) const LAYOUT_NAMES: [&str; 5] = ["rooms", "maze", "random", "screeps", "patches"];
const LAYOUTS: [Layout; 5] = [Layout::Rooms, Layout::Maze, Layout::Random, Layout::Screeps, Layout::Patches];

pub(super) const MAX_SIDE: u64 = Map::MAX_TILES.isqrt() as u64;

pub(super) fn make(request: &Request) -> Result<PathBatch, Error> {
    let seed = request.seed();
    let movement = movement(request)?;
    let level = read_level(request)?;
    let given = match &level {
        Some(level) => level.map.clone(),
        None => {
            maps::generate(layout(request), request.integer("side") as usize, seed).map_err(Error::new)?
        }
    };
    let patches = patches(request);
    let terrain = match patches > 0.0 {
        true => maps::with_patches(&given, patches, seed).map_err(Error::new)?,
        false => given.clone(),
    };

    let mut published = None;
    let queries = if let Some(file) = request.file(Source::Scen) {
        let (queries, lengths) =
            thinned(parse(file, |text| maps::parse_scen(text, &given))?, request).into_iter().unzip();
        published = Some((files::short_name(file), lengths));
        queries
    } else if let Some(array) = request.file(Source::Input).map(arrays::open_queries).transpose()?.flatten() {
        thinned(arrays::read_queries(array, &given)?, request)
    } else {
        let positions = with_movement(&terrain, movement)?;
        let mut queries = maps::random_queries(&positions, request.size(), seed);
        maps::share_goals(&positions, &mut queries, request.integer("goals") as usize, seed);
        queries
    };

    let Edited { before, after, tiles: edits } = edited(request, terrain)?;
    let map = with_movement(&after, movement)?;
    level.iter().try_for_each(|level| level.check(queries.len(), || level::pathless(&map, &queries)))?;
    let before = if edits.is_empty() { map.clone() } else { with_movement(&before, movement)?.changing() };
    let is_as_published = edits.is_empty() && patches == 0.0 && movement == Movement::default();
    let slack = request.number("slack");
    Ok(PathBatch {
        // A cost that is too high here would not go unseen, because the reference would fall below it.
        least: (slack > 0.0).then(|| costs::by(&Tuned::for_queries(&map, &queries, 0.0), &queries)),
        ignores_published: published.is_some() && !is_as_published,
        published: published.filter(|_| is_as_published),
        map,
        before,
        edits,
        queries,
        slack,
        level,
        rows: None,
    })
}

/// Arrays hold their own weights, and take no patches.
pub(super) fn patches(request: &Request) -> f64 {
    if request.file(Source::Input).is_some_and(arrays::has_map) { 0.0 } else { request.number("patches") }
}

pub(super) fn layout(request: &Request) -> Layout {
    columns::chosen(request, "layout", LAYOUT_NAMES, LAYOUTS)
}

pub(super) fn movement(request: &Request) -> Result<Movement, Error> {
    let directions = match request.integer("directions") {
        4 => Directions::Four,
        8 => Directions::Eight,
        other => return Err(Error::new(format!("directions must be 4 or 8, not {other}"))),
    };
    let unit_size = NonZeroU32::new(request.integer("unit-size") as u32).expect("its range starts at 1");
    Ok(Movement { directions, unit_size })
}

pub(super) fn with_movement(map: &Map, movement: Movement) -> Result<Map, Error> {
    map.with_movement(movement)
        .map_err(|error| Error::new(format!("directions and unit-size do not fit this map: {error}")))
}

/// The edits that a folder lists as having led to `terrain`, or else generated ones that follow it.
fn edited(request: &Request, terrain: Map) -> Result<Edited, Error> {
    let count = request.integer("edits") as usize;
    if count == 0 {
        return Ok(Edited { before: terrain.clone(), after: terrain, tiles: Vec::new() });
    }
    let folder = request.file(Source::Input).filter(|_| request.file(Source::Map).is_none());
    if let Some(listed) =
        folder.map(|folder| arrays::read_edits(folder, &terrain, count)).transpose()?.flatten()
    {
        return Ok(listed);
    }
    let edits = maps::random_edits(&terrain, count, request.seed());
    let after = terrain.edited(edits.iter().copied()).map_err(Error::new)?;
    Ok(Edited { before: terrain, after, tiles: edits.into_iter().map(|(tile, _)| tile).collect() })
}

/// The map of `--map`, or else any among the arrays of `--input`.
pub(super) fn read_map(request: &Request) -> Result<Option<Map>, Error> {
    Ok(read_level(request)?.map(|level| level.map))
}

/// As [`read_map`], with all that the input's line and its check need.
pub(super) fn read_level(request: &Request) -> Result<Option<Level>, Error> {
    match (request.file(Source::Map), request.file(Source::Input)) {
        (Some(file), _) if files::has_extension(file, "npz") => {
            Level::of_array(Array::open(file, arrays::TERRAIN, &columns::GRID)?, &request.level).map(Some)
        }
        (Some(file), _) => Level::read(file, &request.level).map(Some),
        (None, Some(folder)) => arrays::read_map(folder, &request.level),
        (None, None) => level::refuse_options(&request.level).map(|()| None),
    }
}

pub(super) fn parse<T>(file: &Path, read: impl FnOnce(&str) -> Result<T, ParseError>) -> Result<T, Error> {
    read(&files::read_text(file)?).map_err(|error| Error::at_line(file, error.line(), error))
}

/// As many rows as `--size` asks for, spread evenly, since `.scen` files are sorted by length.
pub(super) fn thinned<T: Copy>(rows: Vec<T>, request: &Request) -> Vec<T> {
    match request.asked_size().filter(|&size| size < rows.len()) {
        Some(size) => (0..size).map(|index| rows[(2 * index + 1) * rows.len() / (2 * size)]).collect(),
        None => rows,
    }
}
