//! A user's positions with no digit lost, which are handed on one by one and never held.

use std::{fmt, path::Path};

use super::Array;
use crate::contract::Error;

/// A finite number from a file with no digit lost, which an `f64` cannot promise for an integer.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub(crate) struct Coordinate {
    nearest: f64,
    /// What the number has beyond `nearest`. It is 0 but for integers past 2⁵³.
    rest: f64,
}

impl From<f64> for Coordinate {
    fn from(nearest: f64) -> Self {
        Self { nearest, rest: 0.0 }
    }
}

impl From<i128> for Coordinate {
    fn from(number: i128) -> Self {
        let nearest = number as f64;
        Self { nearest, rest: (number - nearest as i128) as f64 }
    }
}

impl Coordinate {
    #[inline]
    pub(super) fn minus(self, other: Self) -> f64 {
        (self.nearest - other.nearest) + (self.rest - other.rest)
    }

    /// Its distance from `origin` in `f32`, and what the rounding has lost.
    #[inline]
    pub(super) fn rounded_from(self, origin: Self) -> (f32, f64) {
        let rounded = self.minus(origin) as f32;
        // `rest` comes last, or it would be lost beside a large `nearest`.
        (rounded, (self.nearest - origin.nearest - f64::from(rounded)) + (self.rest - origin.rest))
    }

    /// The whole number nearest to the middle of `self` and `other`. A half goes to the even one.
    pub(super) fn whole_middle(self, other: Self) -> Self {
        let rough = Self::from(self.nearest.midpoint(other.nearest).round_ties_even());
        Self { rest: self.minus(rough).midpoint(other.minus(rough)).round_ties_even(), ..rough }
    }
}

/// For whole numbers.
impl fmt::Display for Coordinate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.nearest.abs() < 1e20 {
            write!(f, "{}", self.nearest as i128 + self.rest as i128)
        } else {
            write!(f, "{:e}", self.nearest)
        }
    }
}

/// Rows of coordinates that can be gone through more than once.
pub(crate) trait Coordinates {
    /// The files, for messages.
    fn files(&self) -> String;

    /// How many rows. The error is for a file that cannot hold as many numbers as it says.
    fn rows(&self) -> Result<usize, Error>;

    /// Whether each row is done before the next begins.
    fn is_by_row(&self) -> bool;

    /// Hands on each coordinate with its row and its axis. Those of one row come by rising axis.
    fn visit(&mut self, take: impl FnMut(usize, usize, Coordinate)) -> Result<(), Error>;
}

/// The rows of one array after those of the one before. The last axis of each is that of space.
impl Coordinates for [Array] {
    fn files(&self) -> String {
        self.iter().map(|array| array.path().display().to_string()).collect::<Vec<_>>().join(" and ")
    }

    fn rows(&self) -> Result<usize, Error> {
        self.iter().map(|array| array.readable("float32").map(|_| rows_and_axes(array).0)).sum()
    }

    fn is_by_row(&self) -> bool {
        !self.iter().any(Array::is_fortran_order)
    }

    fn visit(&mut self, mut take: impl FnMut(usize, usize, Coordinate)) -> Result<(), Error> {
        let mut first = 0;
        for array in self {
            let (rows, axes) = rows_and_axes(array);
            array.visit_coordinates(|place, value| take(first + place / axes, place % axes, value))?;
            first += rows;
        }
        Ok(())
    }
}

fn rows_and_axes(array: &Array) -> (usize, usize) {
    let (&axes, others) = array.shape().split_last().expect("positions have an axis of space");
    (others.iter().product(), axes)
}

/// The positions of a table, row after row.
pub(crate) struct TableCoordinates<'a> {
    pub(crate) file: &'a Path,
    pub(crate) axes: usize,
    pub(crate) values: Vec<f64>,
}

impl Coordinates for TableCoordinates<'_> {
    fn files(&self) -> String {
        self.file.display().to_string()
    }

    fn rows(&self) -> Result<usize, Error> {
        Ok(self.values.len() / self.axes)
    }

    fn is_by_row(&self) -> bool {
        true
    }

    fn visit(&mut self, mut take: impl FnMut(usize, usize, Coordinate)) -> Result<(), Error> {
        for (row, values) in self.values.chunks_exact(self.axes).enumerate() {
            values.iter().enumerate().for_each(|(axis, &value)| take(row, axis, value.into()));
        }
        Ok(())
    }
}
