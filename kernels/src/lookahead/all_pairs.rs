//! Put each vehicle to a group of probes at once. Nothing is sorted, which suits a few vehicles.

use std::hint::select_unpredictable;

use glam::Vec2;

use super::Rule;

/// Up to this many vehicles, all pairs take less time than a sort.
pub(super) const MOST_VEHICLES: usize = 160;

/// The probes in a group.
const LANES: usize = 16;

#[inline(always)]
pub(super) fn answer(position: &[Vec2], heading: &[Vec2], rule: Rule, blocker: &mut [i32]) {
    for (first, blocker) in (0..).step_by(LANES).zip(blocker.chunks_mut(LANES)) {
        let mut x = [0.0; LANES];
        let mut y = [0.0; LANES];
        let mut ids = [0; LANES];
        for lane in 0..blocker.len() {
            ids[lane] = (first + lane) as i32;
            [x[lane], y[lane]] = rule.probe(position[first + lane], heading[first + lane]).to_array();
        }
        let mut least = [rule.radius * rule.radius; LANES];
        let mut nearest = [-1; LANES];
        // Ids fall, so the lowest wins a tie.
        for (other, at) in position.iter().enumerate().rev() {
            for lane in 0..LANES {
                let dx = x[lane] - at.x;
                let dy = y[lane] - at.y;
                let distance = dx * dx + dy * dy;
                let is_nearer = (distance <= least[lane]) & (ids[lane] != other as i32);
                nearest[lane] = select_unpredictable(is_nearer, other as i32, nearest[lane]);
                least[lane] = select_unpredictable(is_nearer, distance, least[lane]);
            }
        }
        blocker.copy_from_slice(&nearest[..blocker.len()]);
    }
}
