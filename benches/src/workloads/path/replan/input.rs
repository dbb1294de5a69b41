//! Where the frames come from, and the memory that they need.

use std::path::Path;

use swarmbench_kernels::path::{Edit, Map, Movement, Query};
use swarmbench_scenarios::maps::{self, Building, Frame, Gppc, Patches};

use super::{
    super::input::{layout, movement, parse, patches, read_level, read_map, thinned, with_movement},
    Recording,
    arrays::{self, ByFrame},
};
use crate::{
    Error, Footprint, Request, Source,
    contract::{TUNED, files},
    workloads::level::{self, Level},
};

/// For each tile: the map with the unit's positions, the generator's lists and a copy for checks.
const MAP_BYTES: f64 = 24.0;

/// `tuned`'s landmarks and labels, or a noisy grid's graph. A restore holds two planners for a moment.
const TABLE_BYTES: f64 = 2.0 * 90.0;

/// One thread's records and queue for each tile. A user's variant is taken to need as much.
const SEARCH_BYTES: f64 = 20.0;

/// A query with its published length, and an edit, each held twice while the frames are joined.
const QUERY_BYTES: f64 = 80.0;
const EDIT_BYTES: f64 = 36.0;

/// A frame as an input, and its answer before the answers are joined.
const FRAME_BYTES: f64 = 400.0;

/// An answer's block and row. Its path takes about one byte more for each tile of the map's side.
const PATH_BYTES: f64 = 200.0;

/// The tiles of the default map, on which estimates of time are based.
const USUAL_TILES: f64 = 256.0 * 256.0;

pub(super) fn make(request: &Request) -> Result<Recording, Error> {
    let slack = request.number("slack");
    if let Some(file) = request.file(Source::Scen) {
        return from_gppc(request, file, slack);
    }
    let seed = request.seed();
    let level = read_level(request)?;
    let mut terrain = match &level {
        Some(level) => level.map.clone(),
        None => {
            maps::generate(layout(request), request.integer("side") as usize, seed).map_err(Error::new)?
        }
    };
    if patches(request) > 0.0 {
        terrain = maps::with_patches(&terrain, patches(request), seed).map_err(Error::new)?;
    }
    let map = with_movement(&terrain, movement(request)?)?;
    let listed = Listed::read(request, &map)?;
    let mut building = Building::new(&map, seed);
    let frame = |frame: usize| {
        let edits = match &listed.edits {
            Some(listed) => {
                let edits = listed.get(frame).cloned().unwrap_or_default();
                building.apply(&edits).expect("they were tried when they were read");
                edits
            }
            None => building.edits(frame, request.integer("edits") as usize),
        };
        let queries = match &listed.queries {
            Some(listed) => thinned(listed.get(frame).cloned().unwrap_or_default(), request),
            None => building.queries(frame, request.size(), request.integer("goals") as usize),
        };
        Frame { edits, queries }
    };
    let frames = (0..listed.frame_count(request)).map(frame).collect();
    let mut recording = Recording::new(map, frames, slack);
    recording.level = level;
    recording.check_level()?;
    Ok(recording)
}

/// What the folder of `--input` lists. The rest is generated.
#[derive(Default)]
struct Listed {
    edits: Option<ByFrame<Edit>>,
    queries: Option<ByFrame<Query>>,
}

impl Listed {
    fn read(request: &Request, map: &Map) -> Result<Self, Error> {
        let Some(folder) = request.file(Source::Input) else { return Ok(Self::default()) };
        let listed =
            Self { edits: arrays::read_edits(folder, map)?, queries: arrays::read_queries(folder, map)? };
        if listed.edits.is_none() && listed.queries.is_none() && !super::path_arrays::has_map(folder) {
            return Err(Error::in_file(folder, "it holds none of terrain.npy, edits.npy and queries.npy"));
        }
        Ok(listed)
    }

    fn frame_count(&self, request: &Request) -> usize {
        let listed = self.edits.as_ref().map(Vec::len).max(self.queries.as_ref().map(Vec::len));
        listed.unwrap_or_else(|| request.integer("frames") as usize).max(1)
    }
}

fn read_gppc(request: &Request, file: &Path) -> Result<Gppc, Error> {
    let scenario = parse(file, Gppc::parse)?;
    level::refuse_options(&request.level)?;
    match [Source::Map, Source::Input].into_iter().find(|&source| request.file(source).is_some()) {
        Some(source) => {
            Err(Error::in_file(file, format!("it brings its own map, and takes no {}", source.option())))
        }
        None => Ok(scenario),
    }
}

fn gppc_frames(scenario: &Gppc, file: &Path) -> Result<Vec<Frame>, Error> {
    let patch_file = file.with_file_name(scenario.patch_file());
    let text = files::read_text(&patch_file)
        .map_err(|error| Error::at_line(file, scenario.patch_line(), format!("the patch file {error}")))?;
    let patches = Patches::parse(&text).map_err(|error| Error::at_line(&patch_file, error.line(), error))?;
    scenario.frames(&patches).map_err(|error| Error::at_line(file, error.line(), error))
}

fn from_gppc(request: &Request, file: &Path, slack: f64) -> Result<Recording, Error> {
    let scenario = read_gppc(request, file)?;
    let mut frames = gppc_frames(&scenario, file)?;
    let mut all_lengths = scenario.published();
    let mut lengths = Vec::new();
    for frame in &mut frames {
        let rows = thinned(frame.queries.drain(..).zip(&mut all_lengths).collect(), request);
        frame.queries.extend(rows.iter().map(|&(query, _)| query));
        lengths.extend(rows.iter().map(|&(_, length)| length));
    }
    let movement = movement(request)?;
    let mut recording = Recording::new(with_movement(&scenario.map(), movement)?, frames, slack);
    // The map starts all open, and the first frame lays its walls.
    recording.level = Some(Level::new(recording.map_in(0), file));
    recording.all.ignores_published = movement != Movement::default();
    recording.all.published = (movement == Movement::default()).then(|| (files::short_name(file), lengths));
    Ok(recording)
}

/// How much of everything an input holds.
struct Extent {
    tiles: f64,
    frames: f64,
    edits: f64,
    queries: f64,
    /// The queries of the frame that has the most.
    size: usize,
}

impl Extent {
    fn of(request: &Request) -> Result<Self, Error> {
        movement(request)?;
        // The queries that a file lists for each frame.
        let queries: Option<Vec<usize>>;
        let mut extent = if let Some(file) = request.file(Source::Scen) {
            let scenario = read_gppc(request, file)?;
            let frames = gppc_frames(&scenario, file)?;
            queries = Some(frames.iter().map(|frame| frame.queries.len()).collect());
            let edits = frames.iter().map(|frame| frame.edits.len() as f64).sum();
            Self::generated(request, scenario.map().node_count() as f64, frames.len(), edits)
        } else {
            let mut map = read_map(request)?;
            if map.is_none() && request.file(Source::Input).is_some() {
                return Err(Error::new("--input needs a terrain.npy in its folder, or a --map beside it"));
            }
            map = map.map(|map| with_movement(&map, movement(request)?)).transpose()?;
            let listed = map.as_ref().map(|map| Listed::read(request, map)).transpose()?.unwrap_or_default();
            let tiles = map.map_or_else(
                || (request.integer("side") as f64 + 2.0).powi(2),
                |map| map.node_count() as f64,
            );
            let frames = listed.frame_count(request);
            let edits = match &listed.edits {
                Some(edits) => edits.iter().map(|edits| edits.len() as f64).sum(),
                None => frames as f64 * request.integer("edits") as f64,
            };
            queries = listed.queries.map(|frames| frames.iter().map(Vec::len).collect());
            Self::generated(request, tiles, frames, edits)
        };
        if let Some(counts) = queries {
            let kept = counts.iter().map(|&count| count.min(request.asked_size().unwrap_or(count)));
            extent.size = kept.clone().max().unwrap_or(0);
            extent.queries = kept.sum::<usize>() as f64;
        }
        Ok(extent)
    }

    /// With as many queries as would be generated.
    fn generated(request: &Request, tiles: f64, frames: usize, edits: f64) -> Self {
        let size = request.size();
        Self { tiles, frames: frames as f64, edits, queries: frames as f64 * size as f64, size }
    }
}

pub(super) fn footprint(request: &Request) -> Result<Footprint, Error> {
    let Extent { tiles, frames, edits, queries, size } = Extent::of(request)?;
    let input = tiles * MAP_BYTES + queries * QUERY_BYTES + edits * EDIT_BYTES + frames * FRAME_BYTES;
    let has_tables = request.may_run(TUNED) || request.number("slack") > 0.0;
    let tables = if has_tables { tiles * TABLE_BYTES } else { 0.0 };
    let scratch = tiles * SEARCH_BYTES * request.threads().min(size.max(1)) as f64;
    let answers = 2.0 * queries * (PATH_BYTES + tiles.sqrt());
    let effort = queries / size.max(1) as f64 * tiles / USUAL_TILES;
    Ok(Footprint::new(input, tables + scratch + answers).of_size(size).of_effort(effort))
}
