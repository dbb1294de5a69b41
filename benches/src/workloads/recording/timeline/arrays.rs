//! The arrays of a timeline, as `dump` and contestants have them.

use std::{iter, path::Path};

use swarmbench_scenarios::recordings::Label;

use super::{Form, Timeline};
use crate::{Array, Dump, Error};

impl Timeline {
    /// The shape of an array in which each agent has a value of the shape `tail`.
    pub(crate) fn array_shape(&self, tail: &[usize]) -> Vec<usize> {
        match self.form {
            Form::Stacked => [&[self.frames(), self.mean()], tail].concat(),
            Form::Single | Form::Sightings => [&[self.rows()], tail].concat(),
        }
    }

    /// Opens the array `name` of a contestant's answer, whose shape is as for [`Self::array_shape`].
    pub(crate) fn open(&self, folder: &Path, name: &str, tail: &[usize]) -> Result<Array, Error> {
        Array::open(folder, name, &Vec::from_iter(self.array_shape(tail).into_iter().map(Some)))
    }

    /// Writes `frame` and `id`, if it has a row for each sighting.
    pub(crate) fn dump(&self, out: &mut Dump) -> Result<(), Error> {
        if self.form != Form::Sightings {
            return Ok(());
        }
        let frames = as_i32(&self.labels.frames).into_iter().zip(self.each());
        out.write(
            "frame",
            &[self.rows()],
            frames.flat_map(|(frame, rows)| iter::repeat_n(frame, rows.len())),
        )?;
        let ids = as_i32(&self.labels.ids);
        if !ids.is_empty() {
            out.write("id", &[self.rows()], self.agents().iter().map(|&agent| ids[agent as usize]))?;
        }
        Ok(())
    }
}

/// The labels themselves if all fit, or else their places.
fn as_i32(labels: &[Label]) -> Vec<i32> {
    let own: Option<_> = labels.iter().map(Label::to_i32).collect();
    own.unwrap_or_else(|| (0..).take(labels.len()).collect())
}
