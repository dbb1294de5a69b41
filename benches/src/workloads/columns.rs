//! What the workloads over plain arrays share: reading them, estimating their memory and comparing answers.

use std::{fmt::Display, path::Path};

use glam::Vec2;
use rayon::prelude::*;
use swarmbench_engine::Grid;
use swarmbench_scenarios::fields;

use crate::{
    Array, Checksum, Dump, Element, Error, Request, Source,
    contract::arrays::{Scale, round_positions},
};

/// The shape of a grid, and of a list of points.
pub(super) const GRID: [Option<usize>; 2] = [None, None];
pub(super) const POINTS: [Option<usize>; 2] = [None, Some(2)];

/// A range for lengths in tiles, all of which round to a finite `f32`.
pub(super) const LONGEST: f64 = 1e38;

/// A few units of rounding in `f32`, as a share of a value: what `--check valid` allows.
pub(super) const ROUNDING: f64 = 4.0 * f32::EPSILON as f64;

/// Opens arrays that must all have one shape.
pub(super) fn open_alike<const N: usize>(
    folder: &Path,
    names: [&str; N],
    shape: &[Option<usize>],
) -> Result<[Array; N], Error> {
    let arrays = names.iter().map(|name| Array::open(folder, name, shape)).collect::<Result<Vec<_>, _>>()?;
    if let Some(other) = arrays.iter().find(|other| other.shape() != arrays[0].shape()) {
        let first = arrays[0].path().display();
        let shape = arrays[0].shape();
        let cause = format!("its shape is {:?}, but {shape:?} is expected, as in {first}", other.shape());
        return Err(Error::in_file(other.path(), cause));
    }
    Ok(arrays.try_into().unwrap_or_else(|_| unreachable!("each name gave one array")))
}

/// The sides of a grid, as floats so that no product of them overflows.
pub(super) struct Sides {
    pub(super) width: f64,
    pub(super) height: f64,
}

/// The sides of the grid `name` if it is read, or else of the generated one.
pub(super) fn sides(request: &Request, name: &str) -> Result<Sides, Error> {
    let (width, height) = match request.file(Source::Input) {
        Some(folder) => {
            let array = Array::open(folder, name, &GRID)?;
            (array.shape()[1], array.shape()[0])
        }
        // Finding the sides of a grid that no machine holds would take long.
        None if request.size() as f64 > 1e13 => (request.size(), 1),
        None => fields::shape(request.size()),
    };
    Ok(Sides { width: width as f64, height: height as f64 })
}

/// The points in the list `name` if it is read, or else `generated`.
pub(super) fn point_count(request: &Request, name: &str, generated: usize) -> Result<f64, Error> {
    Ok(match request.file(Source::Input) {
        Some(folder) => Array::open(folder, name, &POINTS)?.shape()[0],
        None => generated,
    } as f64)
}

/// The grid `name` from `--input`, or else the one that `generate` makes of a width and a height.
pub(super) fn grid<T: Element>(
    request: &Request,
    name: &str,
    generate: impl FnOnce(usize, usize) -> Grid<T>,
) -> Result<Grid<T>, Error> {
    match request.file(Source::Input) {
        Some(folder) => read_grid(Array::open(folder, name, &GRID)?),
        None => {
            let (width, height) = fields::shape(request.size());
            Ok(generate(width, height))
        }
    }
}

pub(super) fn read_grid<T: Element>(array: Array) -> Result<Grid<T>, Error> {
    let height = array.shape()[0];
    let width = array.shape()[1];
    Ok(Grid::from_cells(width, height, array.read()?).expect("the values fill their shape"))
}

/// The grid `name` of a contestant's answer.
pub(super) fn read_grid_of<T: Element>(
    folder: &Path,
    name: &str,
    width: usize,
    height: usize,
) -> Result<Grid<T>, Error> {
    read_grid(Array::open(folder, name, &[Some(height), Some(width)])?)
}

/// Positions from a user's arrays.
pub(super) struct Positions {
    pub(super) points: Vec<Vec2>,
    /// For the input's notes, if they were moved to the origin.
    pub(super) note: Option<String>,
}

/// The most that [`read_positions`] holds for each point, beside its result.
pub(super) const READING_BYTES: f64 = 8.0;

/// The points of all `arrays`, one after another. If they are moved to the origin, they move together.
pub(super) fn read_positions<const N: usize>(
    mut arrays: [Array; N],
    scale: Scale,
) -> Result<Positions, Error> {
    for array in &arrays {
        check_point_count(array.shape()[0]).map_err(|error| Error::in_file(array.path(), error))?;
    }
    let rounded = round_positions(&mut arrays[..], scale)?;
    Ok(Positions { points: rounded.rows.into_iter().map(Vec2::from_array).collect(), note: rounded.note })
}

pub(super) fn check_point_count(count: usize) -> Result<(), Error> {
    i32::try_from(count)
        .map(drop)
        .map_err(|_| Error::new(format!("{count} points are more than int32 can index")))
}

pub(super) fn write_grid<T: Element>(out: &mut Dump, name: &str, grid: &Grid<T>) -> Result<(), Error> {
    out.write(name, &[grid.height(), grid.width()], grid.cells().iter().copied())
}

pub(super) fn write_points(out: &mut Dump, name: &str, points: &[Vec2]) -> Result<(), Error> {
    out.write(name, &[points.len(), 2], points.iter().flat_map(Vec2::to_array))
}

/// The same digest as [`Checksum::of_rows`], on all cores.
pub(super) fn digest<T: Sync>(rows: &[T], bits: impl Fn(&T) -> u64 + Sync) -> Checksum {
    rows.par_iter().enumerate().map(|(row, value)| Checksum::of_row(row as u64, bits(value))).sum()
}

pub(super) fn grid_digest<T: Copy + Into<u64> + Sync>(grid: &Grid<T>) -> Checksum {
    Checksum::of_rows([grid.width() as u64, digest(grid.cells(), |&cell| cell.into()).to_bits()])
}

pub(super) fn points_digest(lists: [&[Vec2]; 2]) -> Checksum {
    let bits = |point: &Vec2| u64::from(point.x.to_bits()) << 32 | u64::from(point.y.to_bits());
    Checksum::of_rows(lists.map(|points| digest(points, bits).to_bits()))
}

/// The first row at which two answers differ, which `name` names.
pub(super) fn difference<T: PartialEq + Display>(
    expected: &[T],
    actual: &[T],
    name: impl Fn(usize) -> String,
) -> String {
    match expected.iter().zip(actual).position(|(expected, actual)| expected != actual) {
        Some(row) => format!("{} is {}, not {}", name(row), actual[row], expected[row]),
        None => format!("it gives {} values, not {}", actual.len(), expected.len()),
    }
}

pub(super) fn grid_difference<T: PartialEq + Display>(
    name: &str,
    expected: &Grid<T>,
    actual: &Grid<T>,
) -> String {
    let width = expected.width();
    difference(expected.cells(), actual.cells(), |cell| format!("{name}[{}, {}]", cell / width, cell % width))
}

/// Up to `most` of `0..rows`, the first and the last among them, spread evenly.
pub(super) fn sampled_rows(rows: usize, most: usize) -> impl ParallelIterator<Item = usize> {
    let count = rows.min(most);
    (0..count).into_par_iter().map(move |index| index * (rows - 1) / (count - 1).max(1))
}

/// The value that goes with the word that the parameter `name` holds.
pub(super) fn chosen<T: Copy, const N: usize>(
    request: &Request,
    name: &str,
    words: [&str; N],
    values: [T; N],
) -> T {
    values[words.iter().position(|&word| word == request.choice(name)).expect("it is one of the words")]
}
