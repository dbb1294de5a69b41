//! The definition: each vehicle looks at every other.

use glam::Vec2;
use rayon::prelude::*;

use super::{Rule, assert_one_row_a_vehicle};

/// Finds each vehicle's blocker by testing all pairs.
///
/// # Panics
///
/// If the three slices differ in length, or hold 2³¹ vehicles or more.
pub fn reference(position: &[Vec2], heading: &[Vec2], rule: Rule, blocker: &mut [i32]) {
    assert_one_row_a_vehicle(position, heading, blocker);
    blocker.par_iter_mut().enumerate().for_each(|(vehicle, blocker)| {
        *blocker = blocker_of(vehicle, position, heading, rule);
    });
}

/// One row of [`reference()`], to spot-check an answer where all pairs would take too long.
///
/// # Panics
///
/// If there is no such vehicle.
pub fn blocker_of(vehicle: usize, position: &[Vec2], heading: &[Vec2], rule: Rule) -> i32 {
    let probe = rule.probe(position[vehicle], heading[vehicle]);
    let mut blocker = -1;
    let mut least = rule.radius * rule.radius;
    for (other, place) in position.iter().enumerate() {
        let distance = place.distance_squared(probe);
        if distance <= least && other != vehicle && (distance < least || blocker == -1) {
            blocker = other as i32;
            least = distance;
        }
    }
    blocker
}
