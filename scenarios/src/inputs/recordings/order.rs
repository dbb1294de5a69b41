//! Puts a recording's rows in order of frame, then id.

use rayon::prelude::*;

use super::{Label, Labels};

/// The order of a recording's rows. Rows of one frame that have no id keep the order of the file.
#[derive(Debug)]
#[non_exhaustive]
pub struct Order {
    /// The frames, rising. Empty if the rows name none, and are then one frame.
    pub frames: Vec<Label>,
    /// The first row of each frame, and then the number of rows.
    pub starts: Vec<usize>,
    /// The different ids, rising. Empty if the rows have none.
    pub ids: Vec<Label>,
    /// The place among `ids` of each row's, in the new order.
    pub agent_of_row: Vec<u32>,
    /// Whether the file's own rows come frame by frame.
    pub is_file_by_frame: bool,
    /// The file's row for each row.
    sources: Vec<u32>,
}

/// An id that stands twice in one frame.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SeenTwice {
    /// The two rows of the file, counted from 0.
    pub rows: [usize; 2],
    /// The id.
    pub id: Label,
    /// The frame, if the rows name one.
    pub frame: Option<Label>,
}

impl Order {
    /// The order of so many `rows`, at most [`Labels::MAX_ROWS`]. Each column has that many labels, or none.
    pub fn new(rows: usize, frame: Labels, id: Labels) -> Result<Self, SeenTwice> {
        let (frames, frame_of_row) = frame.into_ranks();
        let is_file_by_frame = frame_of_row.is_sorted();
        let (starts, mut sources) = sort_by_frame(rows, frames.len(), &frame_of_row);
        drop(frame_of_row);

        let (ids, agent_of_source) = id.into_ranks();
        let mut agent_of_row = Vec::new();
        if !ids.is_empty() {
            let agent_of = |source: u32| agent_of_source[source as usize];
            let mut repeats = Vec::new();
            for (frame, ends) in starts.windows(2).enumerate() {
                let own = &mut sources[ends[0]..ends[1]];
                own.sort_unstable_by_key(|&source| (agent_of(source), source));
                let twins = own.windows(2).filter(|pair| agent_of(pair[0]) == agent_of(pair[1]));
                repeats.extend(twins.map(|pair| (pair[1], pair[0], frame)).min());
            }
            if let Some((second, first, frame)) = repeats.into_iter().min() {
                let id = ids[agent_of(first) as usize].clone();
                let rows = [first as usize, second as usize];
                return Err(SeenTwice { rows, id, frame: frames.get(frame).cloned() });
            }
            agent_of_row = sources.par_iter().map(|&source| agent_of(source)).collect();
        }
        Ok(Self { frames, starts, ids, agent_of_row, is_file_by_frame, sources })
    }

    /// A column of the file in this order.
    pub fn arrange<T: Copy + Send + Sync>(&self, column: Vec<T>) -> Vec<T> {
        if self.sources.is_sorted() {
            return column;
        }
        self.sources.par_iter().map(|&source| column[source as usize]).collect()
    }
}

/// A stable counting sort: the start of each frame with the end of the last, and the file's row for each row.
fn sort_by_frame(rows: usize, frames: usize, frame_of_row: &[u32]) -> (Vec<usize>, Vec<u32>) {
    if frames == 0 {
        return (vec![0, rows], (0..rows as u32).collect());
    }
    let mut starts = vec![0; frames + 1];
    frame_of_row.iter().for_each(|&frame| starts[frame as usize + 1] += 1);
    for frame in 0..frames {
        starts[frame + 1] += starts[frame];
    }
    let mut next = starts.clone();
    let mut sources = vec![0; rows];
    for (source, &frame) in frame_of_row.iter().enumerate() {
        sources[next[frame as usize]] = source as u32;
        next[frame as usize] += 1;
    }
    (starts, sources)
}
