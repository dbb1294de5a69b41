//! The answer of `flock`, which a recording keeps frame by frame so that it is never copied.

use std::path::Path;

use crate::{
    Checksum, Dump, Error,
    workloads::{columns, recording::Timeline},
};

/// The answer of `flock`: each agent's number of neighbours, and the sum of their offsets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tallies {
    frames: Vec<Frame>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Frame {
    count: Vec<i32>,
    /// Agent by agent, and axis by axis.
    offset: Vec<i32>,
}

impl Tallies {
    /// The answer to one frame.
    pub fn new<const D: usize>(count: Vec<i32>, offset: Vec<[i32; D]>) -> Self {
        Self { frames: vec![Frame { count, offset: offset.into_flattened() }] }
    }

    pub(super) fn join(parts: Vec<Self>) -> Self {
        Self { frames: parts.into_iter().flat_map(|part| part.frames).collect() }
    }

    /// The count and the offset of one `agent` of a `frame`, in an answer of the right lengths.
    pub(super) fn of(&self, frame: usize, agent: usize) -> (i32, &[i32]) {
        let Frame { count, offset } = &self.frames[frame];
        let axes = offset.len() / count.len();
        (count[agent], &offset[agent * axes..][..axes])
    }

    fn counts(&self) -> impl Iterator<Item = i32> {
        self.frames.iter().flat_map(|frame| &frame.count).copied()
    }

    pub(super) fn mean_count(&self) -> f64 {
        self.counts().map(i64::from).sum::<i64>() as f64 / self.counts().count().max(1) as f64
    }

    pub(super) fn checksum(&self) -> Checksum {
        let columns = self.frames.iter().flat_map(|frame| [&frame.count, &frame.offset]);
        Checksum::of_rows(columns.map(|column| columns::digest(column, |&value| value as u64).to_bits()))
    }

    /// Demands a row for each agent of `timeline`.
    pub(super) fn check_lengths(&self, timeline: &Timeline, axes: usize) -> Result<(), String> {
        if self.frames.len() != timeline.frames() {
            return Err(format!("it answers {} frames, not {}", self.frames.len(), timeline.frames()));
        }
        for (Frame { count, offset }, rows) in self.frames.iter().zip(timeline.each()) {
            if count.len() != rows.len() || offset.len() != axes * rows.len() {
                let given =
                    format!("it gives {} counts and {} components of offsets", count.len(), offset.len());
                return Err(format!("{given} for {} agents in {axes}D", rows.len()));
            }
        }
        Ok(())
    }

    /// How one `agent` of a `frame` differs from what is `expected`, if it does.
    pub(super) fn fault(
        &self,
        timeline: &Timeline,
        frame: usize,
        agent: usize,
        expected: (i32, &[i32]),
    ) -> Option<String> {
        let name = |array| timeline.row_name(array, timeline.rows_of(frame).start + agent);
        let (count, offset) = self.of(frame, agent);
        if count != expected.0 {
            return Some(format!("{} is {count}, not {}", name("count"), expected.0));
        }
        (offset != expected.1).then(|| format!("{} is {offset:?}, not {:?}", name("offset"), expected.1))
    }

    pub(super) fn dump(&self, timeline: &Timeline, axes: usize, out: &mut Dump) -> Result<(), Error> {
        out.write("count", &timeline.array_shape(&[]), self.counts())?;
        let offsets = self.frames.iter().flat_map(|frame| &frame.offset).copied();
        out.write("offset", &timeline.array_shape(&[axes]), offsets)
    }

    pub(super) fn read(timeline: &Timeline, axes: usize, folder: &Path) -> Result<Self, Error> {
        let mut count: Vec<i32> = timeline.open(folder, "count", &[])?.read()?;
        let mut offset: Vec<i32> = timeline.open(folder, "offset", &[axes])?.read()?;
        // Frames are cut off the end, so that the answer is not held twice.
        let cut = |column: &mut Vec<i32>, at: usize| {
            let tail = column.split_off(at);
            column.shrink_to_fit();
            tail
        };
        let starts = (0..timeline.frames()).rev().map(|frame| timeline.rows_of(frame).start);
        let mut frames: Vec<Frame> = starts
            .map(|start| Frame { count: cut(&mut count, start), offset: cut(&mut offset, axes * start) })
            .collect();
        frames.reverse();
        Ok(Self { frames })
    }
}
