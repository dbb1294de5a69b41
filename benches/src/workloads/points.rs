//! Lists of points: their extent, and the line that shows which were read.

use glam::Vec2;
use rayon::prelude::*;
use swarmbench_kernels::neighbours::distance_squared;

use super::{columns, recording::Timeline};

/// The distances that are measured for the mean, which take a few hundredths of a second. Up to 7,000
/// points, that is all of them.
const DISTANCES: usize = 50_000_000;

/// The fewest points whose neighbours are counted, however many that takes.
const LEAST_SAMPLE: usize = 100;

/// The least and the greatest coordinates of `points`, unless there are none.
pub(super) fn extent<'a>(points: impl IntoIterator<Item = &'a Vec2>) -> Option<[Vec2; 2]> {
    let boxes = points.into_iter().map(|&point| [point; 2]);
    boxes.reduce(|[least, most], [point, _]| [least.min(point), most.max(point)])
}

/// The point that an answer's `index` names, unless that is −1.
pub(super) fn at(points: &[Vec2], index: i32) -> Option<Vec2> {
    points.get(usize::try_from(index).ok()?).copied()
}

/// The number, the extent and the mean neighbours of `points`, whose frames `timeline` gives. `noun` says
/// what they are.
pub(super) fn summary<const D: usize, P: Copy + Into<[f32; D]> + Sync>(
    points: &[P],
    timeline: &Timeline,
    noun: &str,
    radius: f32,
) -> String {
    if points.is_empty() {
        return format!("0 {noun}");
    }
    let range = |axis: usize| {
        let values = points.par_iter().map(|&point| point.into()[axis]);
        let least = values.clone().reduce(|| f32::INFINITY, f32::min);
        let most = values.reduce(|| f32::NEG_INFINITY, f32::max);
        format!("{} from {} to {}", ["x", "y", "z"][axis], short(least), short(most))
    };
    let sample = (DISTANCES / timeline.largest()).max(LEAST_SAMPLE).min(points.len());
    let neighbours = |row: usize| {
        let frame = &points[timeline.rows_of(timeline.frame_of(row))];
        let is_near = |other: &&P| distance_squared(points[row].into(), (**other).into()) <= radius * radius;
        frame.iter().filter(is_near).count() - 1
    };
    let sum: usize = columns::sampled_rows(points.len(), sample).map(neighbours).sum();
    format!(
        "{}, {}, with a mean of {}{:.2} neighbours within {radius}",
        timeline.census(noun),
        (0..D).map(range).collect::<Vec<_>>().join(", "),
        if sample < points.len() { "about " } else { "" },
        sum as f64 / sample as f64,
    )
}

/// `coordinate` to five significant digits.
fn short(coordinate: f32) -> f32 {
    format!("{coordinate:.4e}").parse().unwrap_or(coordinate)
}
