//! Numbers the cells of a box along a Hilbert curve. The curve never jumps, so agents that follow each
//! other on it are close together.

use std::{array, sync::LazyLock};

use crate::{neighbours::lanes::range, spatial::point::confine};

const SQUARE_BITS: usize = 7;
const CUBE_BITS: usize = 5;

pub(super) const MOST_CELLS: usize = 1 << (3 * CUBE_BITS);

/// A side that is so many times shorter than the longest is no thicker than a leaf, and is ignored.
const FLAT: f64 = 12.0;

static SQUARE: LazyLock<[u16; 1 << (2 * SQUARE_BITS)]> =
    LazyLock::new(|| array::from_fn(|cell| step_of::<2>(cell, SQUARE_BITS)));
static CUBE: LazyLock<[u16; MOST_CELLS]> =
    LazyLock::new(|| array::from_fn(|cell| step_of::<3>(cell, CUBE_BITS)));

/// Writes the cell of each of some agents, whose `coordinates` on an axis are given. Returns the number of
/// cells, which is about that of the agents, or `None` if all are on one spot.
#[inline(always)]
pub(super) fn find_cells<const D: usize, I: Iterator<Item = f32>>(
    coordinates: impl Fn(usize) -> I,
    cells: &mut [u16],
) -> Option<usize> {
    let mut low = [0.0; D];
    let mut extent = [0.0; D];
    for axis in 0..D {
        let (least, greatest) = range(coordinates(axis));
        low[axis] = least;
        extent[axis] = f64::from(greatest) - f64::from(least);
    }
    let longest = extent.into_iter().fold(0.0, f64::max);
    if longest == 0.0 {
        return None;
    }
    let flat_axis = (0..D).find(|&axis| D == 3 && extent[axis] * FLAT < longest);
    let (curve, bits): (&[u16], usize) =
        if D == 2 || flat_axis.is_some() { (&*SQUARE, SQUARE_BITS) } else { (&*CUBE, CUBE_BITS) };
    let side = (1 << bits) as f32;
    cells.fill(0);
    for axis in (0..D).filter(|&axis| Some(axis) != flat_axis) {
        // A curve that is stretched a little makes better leaves than one that leaves the box and comes back.
        let scale = (f64::from(side) / extent[axis].max(longest / 2.0)).min(f32::MAX.into()) as f32;
        for (cell, coordinate) in cells.iter_mut().zip(coordinates(axis)) {
            let column = confine((coordinate - low[axis]) * scale - 0.5, 0.0, side - 1.0);
            // The sum has no bits left for a fraction. Unlike a cast, this vectorises.
            *cell = *cell << bits | (column + (1 << 23) as f32).to_bits() as u16;
        }
    }
    let count = cells.len().next_power_of_two().min(curve.len());
    let coarser = (curve.len() / count).ilog2();
    for cell in cells {
        *cell = curve[usize::from(*cell)] >> coarser;
    }
    Some(count)
}

/// How far along the curve `cell` lies, which holds `bits` for each of its coordinates.
fn step_of<const D: usize>(cell: usize, bits: usize) -> u16 {
    let mut point: [usize; D] = array::from_fn(|axis| cell >> (axis * bits) & ((1 << bits) - 1));
    let mut step = 0;
    for level in (0..bits).rev() {
        let finer = (1 << level) - 1;
        for axis in 0..D {
            // The coordinates' bits are the step's Gray code, once each finer level is mirrored or turned.
            let bit = point[axis] >> level & 1;
            step = step << 1 | (bit ^ step & 1);
            if bit == 1 {
                point[0] ^= finer;
            } else {
                let differing = (point[0] ^ point[axis]) & finer;
                point[0] ^= differing;
                point[axis] ^= differing;
            }
        }
    }
    step as u16
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_step_of_a_curve_goes_to_a_cell_next_door() {
        for (curve, bits) in [(&SQUARE[..], SQUARE_BITS), (&CUBE[..], CUBE_BITS)] {
            let mut cells: Vec<usize> = (0..curve.len()).collect();
            cells.sort_by_key(|&cell| curve[cell]);
            let along = |cell: usize, axis: usize| cell >> (axis * bits) & ((1 << bits) - 1);
            for step in cells.windows(2) {
                let moved: usize =
                    (0..3).map(|axis| along(step[0], axis).abs_diff(along(step[1], axis))).sum();
                assert_eq!(moved, 1);
            }
        }
    }
}
