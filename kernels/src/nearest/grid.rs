//! Search a grid with an occupancy hierarchy, and load the cells of later seekers meanwhile.

use glam::Vec2;

use super::{TargetIndex, assert_one_row_a_seeker};

/// Hands out `targets` from `index`, which it rebuilds first and leaves with the targets that remain.
///
/// # Panics
///
/// If `seekers` and `taken` differ in length, or there are 2³¹ targets or more.
pub fn grid(targets: &[Vec2], seekers: &[Vec2], clear: f32, taken: &mut [i32], index: &mut TargetIndex) {
    assert_one_row_a_seeker(targets, seekers, taken);
    index.rebuild(targets);
    for (turn, (&seeker, taken)) in seekers.iter().zip(taken).enumerate() {
        index.prefetch(&seekers[turn..]);
        *taken = index.nearest(seeker).map_or(-1, |(id, position)| {
            index.remove_within(position, clear, |_| {});
            id as i32
        });
    }
}
