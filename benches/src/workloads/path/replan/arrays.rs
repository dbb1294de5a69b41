//! Frames of edits and queries as `.npy` arrays.

use std::path::Path;

use glam::IVec2;
use swarmbench_kernels::path::{Edit, Map, Query};

use super::{
    super::{
        PathAnswer,
        arrays::{QUERIES, on_map, optional, write_answer, write_map},
    },
    MAX_FRAMES, Recording,
};
use crate::{Dump, Error};

pub(super) const EDITS: &str = "edits";

/// The items of each frame, up to the last frame that has any.
pub(super) type ByFrame<T> = Vec<Vec<T>>;

/// The edits that the folder lists, if it does. `map` accepts them all, in their order.
pub(super) fn read_edits(folder: &Path, map: &Map) -> Result<Option<ByFrame<Edit>>, Error> {
    let mut map = map.clone();
    read_by_frame(folder, EDITS, |[_, x, y, weight], file, row| {
        let refuse = |cause: String| Error::in_file(file, format!("row {row}: {cause}"));
        let tile = IVec2::new(x, y);
        on_map(&map, tile, "tile", file, row)?;
        let weight =
            u8::try_from(weight).map_err(|_| refuse(format!("the weight {weight} is not from 0 to 255")))?;
        map.set(tile, weight).map_err(|error| refuse(error.to_string()))?;
        Ok(Edit { tile, weight })
    })
}

/// The queries that the folder lists, if it does.
pub(super) fn read_queries(folder: &Path, map: &Map) -> Result<Option<ByFrame<Query>>, Error> {
    read_by_frame(folder, QUERIES, |[_, start_x, start_y, goal_x, goal_y], file, row| {
        let query = Query { start: IVec2::new(start_x, start_y), goal: IVec2::new(goal_x, goal_y) };
        on_map(map, query.start, "start", file, row)?;
        on_map(map, query.goal, "goal", file, row)?;
        Ok(query)
    })
}

/// The array `name`, whose first column is the frame. `item` is given a row, the file and the row's number.
fn read_by_frame<T, const COLUMNS: usize>(
    folder: &Path,
    name: &str,
    mut item: impl FnMut([i32; COLUMNS], &Path, usize) -> Result<T, Error>,
) -> Result<Option<ByFrame<T>>, Error> {
    let Some(array) = optional(folder, name, &[None, Some(COLUMNS)])? else { return Ok(None) };
    let file = array.path().to_owned();
    let mut frames: ByFrame<T> = Vec::new();
    for (row, &values) in array.read::<i32>()?.as_chunks::<COLUMNS>().0.iter().enumerate() {
        let refuse = |cause: String| Error::in_file(&file, format!("row {row}: frame {} {cause}", values[0]));
        let frame = usize::try_from(values[0]).ok().filter(|&frame| frame < MAX_FRAMES);
        let frame = frame.ok_or_else(|| refuse(format!("is not from 0 to {}", MAX_FRAMES - 1)))?;
        if frame + 1 < frames.len() {
            return Err(refuse(format!("is out of order: it follows frame {}", frames.len() - 1)));
        }
        frames.resize_with(frame + 1, Vec::new);
        frames[frame].push(item(values, &file, row)?);
    }
    Ok(Some(frames))
}

pub(super) fn write(recording: &Recording, answer: &PathAnswer, out: &mut Dump) -> Result<(), Error> {
    let all = &recording.all;
    write_map(&all.map, out)?;
    out.write(EDITS, &[recording.edits(0..recording.frame_count()).len(), 4], recording.edit_table())?;
    out.write(QUERIES, &[all.queries.len(), 5], recording.query_table())?;
    write_answer(all, answer, out)
}
