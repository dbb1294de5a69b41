//! Which rows of an input's columns make each frame.

mod arrays;
mod row_order;

use std::{ops::Range, sync::Arc};

use rayon::prelude::*;
use swarmbench_reports::units;
use swarmbench_scenarios::recordings::Label;

pub(crate) use self::row_order::RowOrder;
use crate::{Checksum, Shape, SpotCheck, workloads::columns};

/// Each sampled agent is tested against all of its frame, so with a million they take about half a second.
const SPOT_AGENTS: usize = 500;

/// The sample is shared among the frames of a recording, but each frame gets at least so many.
const SPOT_AGENTS_IN_FRAME: usize = 16;

/// The frames of some columns, whose rows are in order of frame and then id.
pub(crate) struct Timeline {
    form: Form,
    /// The first row of each frame, and then the end of the last. They start above 0 only for one frame
    /// of a recording, which shares its columns.
    starts: Vec<usize>,
    labels: Arc<Labelling>,
}

/// The shape of an input's arrays.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    /// One frame, which is no sequence.
    Single,
    /// A leading axis of frames.
    Stacked,
    /// A row for each sighting.
    Sightings,
}

/// What a recording calls its frames and agents, as its `Order` has them. Each is empty if it names none.
#[derive(Default)]
struct Labelling {
    frames: Vec<Label>,
    ids: Vec<Label>,
    agent_of_row: Vec<u32>,
}

impl Timeline {
    pub(crate) fn single(agents: usize) -> Self {
        Self { form: Form::Single, ..Self::stacked(1, agents) }
    }

    pub(crate) fn stacked(frames: usize, agents: usize) -> Self {
        let starts = (0..=frames).map(|frame| frame * agents).collect();
        Self { form: Form::Stacked, starts, labels: Arc::default() }
    }

    /// One `frame` as an input of its own.
    pub(crate) fn only(&self, frame: usize) -> Self {
        Self {
            form: Form::Single,
            starts: self.starts[frame..][..2].to_vec(),
            labels: Arc::clone(&self.labels),
        }
    }

    /// The same frames with `size` agents in the largest, and the rows that it keeps. They are taken evenly,
    /// so that a pile among them stays a pile.
    pub(crate) fn thinned(&self, size: usize) -> (Self, Vec<usize>) {
        let largest = self.largest().max(1);
        let mut starts = vec![0];
        let mut rows = Vec::new();
        for frame in self.each() {
            let kept = columns::sampled_rows(frame.len(), (frame.len() * size).div_ceil(largest));
            rows.par_extend(kept.map(|row| frame.start + row));
            starts.push(rows.len());
        }
        let labels = Labelling { frames: self.labels.frames.clone(), ..Labelling::default() };
        (Self { form: self.form, starts, labels: Arc::new(labels) }, rows)
    }

    pub(crate) fn shape(&self) -> Shape {
        if self.form == Form::Single { Shape::Single } else { Shape::Sequence }
    }

    pub(crate) fn frames(&self) -> usize {
        self.starts.len() - 1
    }

    /// Its rows within the shared columns. All other rows count from the first of these.
    pub(crate) fn span(&self) -> Range<usize> {
        self.starts[0]..self.starts[self.frames()]
    }

    pub(crate) fn rows(&self) -> usize {
        self.span().len()
    }

    pub(crate) fn rows_of(&self, frame: usize) -> Range<usize> {
        self.starts[frame] - self.starts[0]..self.starts[frame + 1] - self.starts[0]
    }

    /// The rows of each frame.
    pub(crate) fn each(&self) -> impl Iterator<Item = Range<usize>> {
        (0..self.frames()).map(|frame| self.rows_of(frame))
    }

    pub(crate) fn frame_of(&self, row: usize) -> usize {
        self.starts.partition_point(|&start| start <= self.starts[0] + row) - 1
    }

    /// The first of the frames with the most agents.
    pub(crate) fn fullest(&self) -> usize {
        (0..self.frames()).rev().max_by_key(|&frame| self.rows_of(frame).len()).unwrap_or(0)
    }

    /// The agents of that frame.
    pub(crate) fn largest(&self) -> usize {
        self.rows_of(self.fullest()).len()
    }

    /// The agents of the mean frame.
    pub(crate) fn mean(&self) -> usize {
        (self.rows() + self.frames() / 2) / self.frames()
    }

    /// For each row, a number that its agent has in every frame. Empty if the recording has no ids.
    pub(crate) fn agents(&self) -> &[u32] {
        self.labels.agent_of_row.get(self.span()).unwrap_or_default()
    }

    /// The recording's own number for each frame, if all are numbers.
    pub(crate) fn numbers(&self) -> Vec<f64> {
        self.labels.frames.iter().map(Label::to_f64).collect::<Option<_>>().unwrap_or_default()
    }

    /// What a message calls a `row` of the array `name`.
    pub(crate) fn row_name(&self, name: &str, row: usize) -> String {
        let frame = self.frame_of(row);
        match self.form {
            Form::Single => format!("{name}[{row}]"),
            Form::Stacked => format!("in frame {frame}, {name}[{}]", row - self.rows_of(frame).start),
            Form::Sightings => format!("in frame {}, {name}[{row}]", self.labels.frames[frame]),
        }
    }

    /// How many there are in how many frames. `noun` says of what.
    pub(crate) fn census(&self, noun: &str) -> String {
        let [mean, largest, frames] =
            [self.mean(), self.largest(), self.frames()].map(|n| units::count(n as u64));
        match self.frames() {
            1 => format!("{largest} {noun}"),
            all if all * self.largest() == self.rows() => {
                format!("{largest} {noun} in each of {frames} frames")
            }
            _ => format!("{frames} frames with a mean of {mean} {noun} and at most {largest}"),
        }
    }

    /// The digest of an input whose columns have the digest `columns`.
    pub(crate) fn digest(&self, columns: Checksum) -> Checksum {
        let frames = match self.form {
            Form::Single => return columns,
            Form::Stacked => self.frames() as u64,
            Form::Sightings => {
                let starts = columns::digest(&self.starts, |&start| start as u64);
                let agents = columns::digest(self.agents(), |&agent| agent.into());
                Checksum::of_rows([starts.to_bits(), agents.to_bits()]).to_bits()
            }
        };
        Checksum::of_rows([frames, columns.to_bits()])
    }

    /// Asks `fault` about some agents of every frame. It is given a frame, and an agent's index within it.
    pub(crate) fn spot_check(&self, fault: impl Fn(usize, usize) -> Option<String> + Sync) -> SpotCheck {
        let in_frame = (SPOT_AGENTS / self.frames()).max(SPOT_AGENTS_IN_FRAME);
        let wrong = (0..self.frames()).into_par_iter().find_map_first(|frame| {
            columns::sampled_rows(self.rows_of(frame).len(), in_frame)
                .find_map_first(|agent| fault(frame, agent))
        });
        wrong.map_or(SpotCheck::Sampled, SpotCheck::Wrong)
    }
}
