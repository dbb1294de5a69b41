//! A few targets in a list on the stack, which is read sooner than a vector scan gets going.

use std::hint;

use arrayvec::ArrayVec;
use glam::{Vec2, Vec4, Vec4Swizzles};

use crate::spatial::point::Point;

/// Past this many targets, scans in vectors are faster.
pub(super) const MOST_TARGETS: usize = 48;

/// Hands out up to [`MOST_TARGETS`] targets. One walk along the list removes what the last turn cleared and
/// finds the nearest of the rest, and one vector holds both distances.
pub(super) fn serve(targets: &[Vec2], seekers: &[Vec2], clear: f32, taken: &mut [i32]) {
    let mut list: ArrayVec<Point, MOST_TARGETS> = Point::numbered(0, targets.iter().copied()).collect();
    let mut left = &mut list[..];
    // No distance from NaN is within `clear`.
    let mut cleared = Vec2::NAN;
    taken.fill(-1);
    for (&seeker, taken) in seekers.iter().zip(taken) {
        let centres = Vec4::new(seeker.x, seeker.y, cleared.x, cleared.y);
        let mut least = f32::INFINITY;
        let mut nearest = 0;
        let mut kept = 0;
        for index in 0..left.len() {
            let target = left[index];
            let offsets = Vec4::from((target.position, target.position)) - centres;
            let squares = offsets * offsets;
            let distances = squares + squares.yxwz();
            if distances.z <= clear * clear {
                hint::cold_path();
                continue;
            }
            // A branch, which is seldom taken, frees each comparison from the one before.
            if distances.x < least {
                hint::cold_path();
                nearest = kept;
                least = distances.x;
            }
            left[kept] = target;
            kept += 1;
        }
        left = &mut left[..kept];
        let Some(target) = left.get(nearest) else { return };
        *taken = target.id as i32;
        cleared = target.position;
    }
}
