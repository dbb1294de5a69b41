//! Positions as arrays: one frame, a leading axis of frames, or a row for each sighting.

use std::{collections::HashMap, path::Path, slice};

use swarmbench_scenarios::recordings::{Labels, Order, SeenTwice};

use super::{Extent, RowOrder, Timeline, check_limits};
use crate::{
    Array, Error,
    contract::arrays::{Rounded, Scale, has_array, round_positions},
    workloads::columns::READING_BYTES,
};

/// While rows are put in order, each has its old place and a second copy of its position.
const ORDERING_BYTES: f64 = 16.0;

/// A user's arrays, with their headers read.
pub(crate) struct Arrays {
    pub(crate) position: Array,
    /// Only a row for each sighting has these.
    frame: Option<Array>,
    id: Option<Array>,
}

impl Arrays {
    /// Opens the positions in `folder`, whose number of axes must be one of `axes`.
    pub(crate) fn open(folder: &Path, axes: &[usize]) -> Result<Self, Error> {
        let position = Array::open_any(folder, "position")?;
        let (frames, agents) = match *position.shape() {
            [agents, own] if axes.contains(&own) => (None, agents),
            [frames, agents, own] if axes.contains(&own) => (Some(frames), agents),
            ref shape => {
                let axes = axes.iter().map(usize::to_string).collect::<Vec<_>>().join(" or ");
                let cause =
                    format!("its shape is {shape:?}, but [n, {axes}] is expected, or [frames, n, {axes}]");
                return Err(Error::in_file(position.path(), cause));
            }
        };
        check_limits(frames.unwrap_or(1), agents).map_err(|cause| Error::in_file(position.path(), cause))?;
        let column = |name, is_wanted: bool| {
            (is_wanted && has_array(folder, name))
                .then(|| Array::open(folder, name, &[Some(agents)]))
                .transpose()
        };
        let frame = column("frame", frames.is_none())?;
        let id = column("id", frame.is_some())?;
        Ok(Self { position, frame, id })
    }

    pub(crate) fn axes(&self) -> usize {
        self.position.shape()[self.position.shape().len() - 1]
    }

    /// It goes through the array `frame`, if there is one, but holds no column.
    pub(crate) fn extent(mut self) -> Result<Extent, Error> {
        let (frames, agents) = self.frames_and_agents();
        let mut extent = Extent::generated(frames.unwrap_or(1), agents, self.axes());
        extent.reading_bytes = READING_BYTES;
        if let Some(frame) = &mut self.frame {
            let mut rows_of_frame = HashMap::new();
            frame.visit_labels(|label| {
                if rows_of_frame.len() <= super::MAX_FRAMES {
                    *rows_of_frame.entry(label).or_insert(0) += 1;
                }
            })?;
            if rows_of_frame.len() > super::MAX_FRAMES {
                let cause =
                    format!("it has over {0} frames, and a recording has 1 to {0}", super::MAX_FRAMES);
                return Err(Error::in_file(frame.path(), cause));
            }
            extent.frames = rows_of_frame.len() as f64;
            extent.largest = rows_of_frame.into_values().max().unwrap_or(0);
            extent.has_ids = self.id.is_some();
            extent.reading_bytes = ORDERING_BYTES;
        }
        Ok(extent)
    }

    /// Reads the frames and the ids.
    pub(crate) fn order(&mut self) -> Result<RowOrder, Error> {
        let (frames, rows) = self.frames_and_agents();
        let Some(frame) = &mut self.frame else {
            let timeline = frames.map_or(Timeline::single(rows), |frames| Timeline::stacked(frames, rows));
            return Ok(RowOrder::kept(timeline));
        };
        let read = |array: &mut Array| {
            let mut labels = Labels::default();
            array.visit_labels(|label| labels.push(label)).map(|()| labels)
        };
        let ids = self.id.as_mut().map(read).transpose()?.unwrap_or_default();
        let frames = read(frame)?;
        let order = Order::new(rows, frames, ids).map_err(
            |SeenTwice { rows: [first, second], id, frame: own }| {
                let own = own.map(|own| own.to_string()).unwrap_or_default();
                let cause = format!("id {id} is twice in frame {own}: in rows {first} and {second}");
                Error::in_file(self.id.as_ref().map_or(frame.path(), Array::path), cause)
            },
        )?;
        RowOrder::new(order).map_err(|cause| Error::in_file(frame.path(), cause))
    }

    /// The first `D` axes of the positions, in the order of the file.
    pub(crate) fn read_position<const D: usize>(&mut self, scale: Scale) -> Result<Rounded<D>, Error> {
        round_positions(slice::from_mut(&mut self.position), scale)
    }

    /// The length of the leading axis of frames if there is one, and of the axis of agents.
    fn frames_and_agents(&self) -> (Option<usize>, usize) {
        let shape = self.position.shape();
        ((shape.len() == 3).then(|| shape[0]), shape[shape.len() - 2])
    }
}
