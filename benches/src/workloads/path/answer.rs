//! The paths of a batch, as the harness compares and slices them.

use std::{ops::Range, sync::Arc};

use swarmbench_kernels::path::{Path, Paths};

use super::{PathBatch, row};
use crate::Slice;

/// The answer of `path`, which [`PathBatch::answer`] makes.
pub struct PathAnswer {
    paths: Arc<Paths>,
    /// The answers that count, if this is a slice.
    rows: Option<Vec<usize>>,
    has_slack: bool,
}

impl PathBatch {
    /// `paths`, one for each query, as the answer to this batch.
    pub fn answer(&self, paths: Paths) -> PathAnswer {
        PathAnswer { paths: Arc::new(paths), rows: None, has_slack: self.least.is_some() }
    }
}

impl PathAnswer {
    pub(super) fn len(&self) -> usize {
        self.rows.as_ref().map_or(self.paths.len(), Vec::len)
    }

    pub(super) fn get(&self, index: usize) -> Path<'_> {
        self.paths.get(row(&self.rows, index))
    }

    pub(super) fn costs(&self) -> impl Iterator<Item = f64> {
        (0..self.len()).map(|index| self.get(index).cost())
    }

    /// What all variants must agree on: each cost or, under some slack, only whether it is finite.
    pub(super) fn agreed(&self) -> impl Iterator<Item = f64> {
        self.costs().map(|cost| if self.has_slack && cost.is_finite() { 0.0 } else { cost })
    }

    pub(super) fn slice(&self, slice: Slice) -> Self {
        self.picked(slice.pick(0..self.len()))
    }

    pub(super) fn part(&self, indices: Range<usize>) -> Self {
        self.picked(indices)
    }

    fn picked(&self, indices: impl Iterator<Item = usize>) -> Self {
        let rows = indices.map(|index| row(&self.rows, index));
        Self { paths: Arc::clone(&self.paths), rows: Some(rows.collect()), has_slack: self.has_slack }
    }
}
