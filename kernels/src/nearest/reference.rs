//! The definition: each seeker looks at every target that is left.

use glam::Vec2;

use super::assert_one_row_a_seeker;
use crate::spatial::point::Point;

/// Hands out `targets` by linear search.
///
/// # Panics
///
/// If `seekers` and `taken` differ in length, or there are 2³¹ targets or more.
pub fn reference(targets: &[Vec2], seekers: &[Vec2], clear: f32, taken: &mut [i32]) {
    assert_one_row_a_seeker(targets, seekers, taken);
    let mut left: Vec<Point> = Point::numbered(0, targets.iter().copied()).collect();
    for (&seeker, taken) in seekers.iter().zip(taken) {
        let Some(&(mut nearest)) = left.first() else {
            *taken = -1;
            continue;
        };
        let mut least = nearest.position.distance_squared(seeker);
        for &target in &left {
            let distance = target.position.distance_squared(seeker);
            if distance < least {
                nearest = target;
                least = distance;
            }
        }
        *taken = nearest.id as i32;
        left.retain(|target| target.position.distance_squared(nearest.position) > clear * clear);
    }
}
