//! Maps, edits, queries and paths as `.npy` arrays.

use std::path::Path;

use glam::IVec2;
use swarmbench_kernels::path::{Map, MapError, Paths, Query, ROOM_SIDE, Room};

use super::{PathAnswer, PathBatch};
use crate::{
    Array, Dump, Error,
    contract::{
        LevelOptions,
        arrays::{file_of, has_array},
    },
    workloads::level::{self, Level},
};

pub(super) const TERRAIN: &str = "terrain";
const ROOMS: &str = "rooms";
pub(super) const QUERIES: &str = "queries";

/// The two forms of a map. Rooms have one of their own, because their rules of movement differ.
pub(super) const MAPS: [&str; 2] = [TERRAIN, ROOMS];
pub(super) const ANSWER: [&str; 3] = ["cost", "path_offsets", "path_points"];

/// The array `name`, if the folder has such a file.
pub(super) fn optional(folder: &Path, name: &str, shape: &[Option<usize>]) -> Result<Option<Array>, Error> {
    has_array(folder, name).then(|| Array::open(folder, name, shape)).transpose()
}

pub(super) fn has_map(folder: &Path) -> bool {
    MAPS.into_iter().any(|name| has_array(folder, name))
}

pub(super) fn read_map(folder: &Path, options: &LevelOptions) -> Result<Option<Level>, Error> {
    let terrain = optional(folder, TERRAIN, &[None, None])?;
    let rooms = optional(folder, ROOMS, &[None, Some(ROOM_SIDE), Some(ROOM_SIDE)])?;
    let fault = |name| move |error: MapError| Error::in_file(&file_of(folder, name), error);
    match (terrain, rooms) {
        (None, None) => level::refuse_options(options).map(|()| None),
        (Some(_), Some(_)) => Err(Error::in_file(folder, "it holds two maps, terrain.npy and rooms.npy")),
        (Some(terrain), None) => Level::of_array(terrain, options).map(Some),
        (None, Some(rooms)) => {
            level::refuse_options(options)?;
            if rooms.shape()[0] > Map::MAX_TILES / ROOM_SIDE.pow(2) {
                return Err(fault(ROOMS)(MapError::TooLarge));
            }
            let places = read_tiles(Array::open(folder, "room_places", &[Some(rooms.shape()[0]), Some(2)])?)?;
            let weights = rooms.read::<u8>()?;
            let rooms = places.into_iter().zip(weights.as_chunks::<ROOM_SIDE>().0.as_chunks().0);
            let rooms: Vec<Room> = rooms.map(|(place, weights)| Room::new(place, weights)).collect();
            Ok(Some(Level::new(Map::rooms(&rooms).map_err(fault("room_places"))?, folder)))
        }
    }
}

fn read_tiles(array: Array) -> Result<Vec<IVec2>, Error> {
    Ok(array.read()?.as_chunks().0.iter().copied().map(IVec2::from_array).collect())
}

/// A map before and after some edits, and the tiles that they changed.
pub(super) struct Edited {
    pub(super) before: Map,
    pub(super) after: Map,
    pub(super) tiles: Vec<IVec2>,
}

/// The `count` edits that led to `map`, if the folder lists any.
pub(super) fn read_edits(folder: &Path, map: &Map, count: usize) -> Result<Option<Edited>, Error> {
    let Some(array) = optional(folder, "edits", &[None, Some(3)])? else { return Ok(None) };
    let file = array.path().to_owned();
    let held = array.shape()[0];
    if held != count.min(map.tiles().count()) {
        return Err(Error::in_file(
            &file,
            format!("it holds {held} edits, but the parameter edits is {count}"),
        ));
    }
    let edit = |(row, &[x, y, weight]): (usize, &[i32; 3])| {
        let refuse =
            |_| Error::in_file(&file, format!("row {row}: the weight {weight} is not from 0 to 255"));
        Ok((IVec2::new(x, y), u8::try_from(weight).map_err(refuse)?))
    };
    let undo = array.read()?.as_chunks().0.iter().enumerate().map(edit).collect::<Result<Vec<_>, Error>>()?;
    let before = map.edited(undo.iter().copied()).map_err(|error| Error::in_file(&file, error))?;
    Ok(Some(Edited { before, after: map.clone(), tiles: undo.into_iter().map(|(tile, _)| tile).collect() }))
}

/// `None` for a folder that holds a map and no queries.
pub(super) fn open_queries(folder: &Path) -> Result<Option<Array>, Error> {
    let is_only_a_map = has_map(folder) && !has_array(folder, QUERIES);
    (!is_only_a_map).then(|| Array::open(folder, QUERIES, &[None, Some(4)])).transpose()
}

pub(super) fn read_queries(array: Array, map: &Map) -> Result<Vec<Query>, Error> {
    let file = array.path().to_owned();
    let query = |(row, &[start, goal]): (usize, &[IVec2; 2])| {
        on_map(map, start, "start", &file, row)
            .and(on_map(map, goal, "goal", &file, row))
            .map(|()| Query { start, goal })
    };
    read_tiles(array)?.as_chunks().0.iter().enumerate().map(query).collect()
}

pub(super) fn on_map(map: &Map, tile: IVec2, name: &str, file: &Path, row: usize) -> Result<(), Error> {
    let IVec2 { x, y } = tile;
    let size = map.size();
    let cause = || format!("row {row}: the {name} ({x}, {y}) is off the map, which is {}x{}", size.x, size.y);
    if map.contains(tile) { Ok(()) } else { Err(Error::in_file(file, cause())) }
}

pub(super) fn write(batch: &PathBatch, answer: &PathAnswer, out: &mut Dump) -> Result<(), Error> {
    write_map(&batch.map, out)?;
    if !batch.edits.is_empty() {
        let undo =
            batch.edits.iter().flat_map(|&tile| [tile.x, tile.y, batch.before.terrain_at(tile).into()]);
        out.write("edits", &[batch.edits.len(), 3], undo)?;
    }
    out.write(QUERIES, &[batch.queries.len(), 4], batch.ends())?;
    write_answer(batch, answer, out)
}

pub(super) fn write_answer(batch: &PathBatch, answer: &PathAnswer, out: &mut Dump) -> Result<(), Error> {
    let paths =
        || (0..answer.len()).map(|index| answer.get(index).turning_points(batch.queries[index].start));
    let mut offsets = vec![0_i32];
    for points in paths() {
        let end = offsets[offsets.len() - 1].checked_add_unsigned(points.count() as u32);
        offsets.push(end.ok_or_else(|| Error::new("the paths have more points than int32 can index"))?);
    }
    let [cost, path_offsets, path_points] = ANSWER;
    out.write(cost, &[answer.len()], answer.costs())?;
    out.write(
        path_points,
        &[offsets[answer.len()] as usize, 2],
        paths().flatten().flat_map(|point| point.to_array()),
    )?;
    out.write(path_offsets, &[offsets.len()], offsets)
}

pub(super) fn write_map(map: &Map, out: &mut Dump) -> Result<(), Error> {
    let weights = |corner: IVec2, size: IVec2| {
        (0..size.y).flat_map(move |y| (0..size.x).map(move |x| map.terrain_at(corner + IVec2::new(x, y))))
    };
    let Some(places) = map.room_places() else {
        return out.write(
            TERRAIN,
            &[map.size().y as usize, map.size().x as usize],
            weights(IVec2::ZERO, map.size()),
        );
    };
    let room = IVec2::splat(ROOM_SIDE as i32);
    out.write(
        ROOMS,
        &[places.len(), ROOM_SIDE, ROOM_SIDE],
        places.iter().flat_map(|&place| weights(place * room, room)),
    )?;
    out.write("room_places", &[places.len(), 2], places.iter().flat_map(IVec2::to_array))
}

pub(super) fn read_answer(batch: &PathBatch, folder: &Path) -> Result<PathAnswer, Error> {
    let [cost, path_offsets, path_points] = ANSWER;
    let count = batch.queries.len();
    let costs = Array::open(folder, cost, &[Some(count)])?.read_costs()?;
    let offsets = Array::open(folder, path_offsets, &[Some(count + 1)])?.read::<u32>()?;
    let points = read_tiles(Array::open(folder, path_points, &[None, Some(2)])?)?;
    let file = file_of(folder, path_points);
    points.iter().enumerate().try_for_each(|(row, &point)| on_map(&batch.map, point, "point", &file, row))?;
    let path = |(index, cost): (usize, f64)| {
        let own = points.get(offsets[index] as usize..offsets[index + 1] as usize);
        let own = own.filter(|own| cost.is_infinite() || own.first() == Some(&batch.queries[index].start));
        let refuse =
            || Error::in_file(&file, format!("the path of query {index} does not begin at its start"));
        Ok((cost, own.ok_or_else(refuse)?.iter().copied()))
    };
    let paths = costs.into_iter().enumerate().map(path).collect::<Result<Vec<_>, Error>>()?;
    Ok(batch.answer(Paths::from_points(paths)))
}
