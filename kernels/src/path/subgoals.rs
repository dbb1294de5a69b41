//! The subgoal graph of a grid (after Uras, Koenig and Hernández).
//!
//! A *subgoal* is an open tile diagonally beside the outer corner of a wall. Some shortest path
//! between any two tiles bends only at subgoals, and between two bends it crosses a parallelogram
//! that holds no wall and no other subgoal. Any order of steps across that is legal, so a link
//! needs to store nothing but its ends.

use glam::IVec2;

use super::{
    Map,
    bit_lanes::Lane,
    cost::{DIAGONAL, STRAIGHT},
};

#[derive(Debug)]
pub(super) struct Subgoals {
    map: Map,
    /// Scans stop at walls and at subgoals.
    lanes: [Lane; 4],
}

impl Subgoals {
    pub(super) fn new(map: &Map) -> Self {
        let lanes = Lane::all(map, |walls, word| {
            let corner = |(ahead, aside)| {
                walls.shifted(word, ahead, aside)
                    & !walls.shifted(word, ahead, 0)
                    & !walls.shifted(word, 0, aside)
            };
            [(-1, -1), (-1, 1), (1, -1), (1, 1)].into_iter().map(corner).fold(0, |all, one| all | one)
        });
        Self { map: map.clone(), lanes }
    }

    /// Whether the open `tile` is a subgoal.
    #[inline]
    pub(super) fn contains(&self, tile: IVec2) -> bool {
        self.lanes[1].is_stop(self.lanes[1].bit(tile))
    }

    /// Calls `visit` with the node and cost of each subgoal that `tile` reaches across an empty
    /// parallelogram.
    #[inline]
    pub(super) fn for_each_link(&self, tile: IVec2, mut visit: impl FnMut(u32, u64)) {
        let (map, origin) = (&self.map, self.map.grid_node(tile));
        let mut land = |node: u32, cost: u64, direction: usize, steps: u32| {
            let stop = node.wrapping_add(map.beside(0, direction).wrapping_mul(steps));
            if map.weight(stop) != 0 {
                visit(stop, cost + u64::from(steps) * STRAIGHT);
            }
        };
        let reach = [0, 1, 2, 3].map(|side| self.lanes[side].steps_to_stop(self.lanes[side].bit(tile)));
        for side in 0..4 {
            land(origin, 0, 2 * side, reach[side]);
            let (diagonal, sides) = (2 * side + 1, [side, (side + 1) % 4]);
            let mut bits = sides.map(|side| self.lanes[side].bit(tile));
            // Each scan must stop short of all before it, or its parallelogram holds their stops.
            let mut limits = sides.map(|side| reach[side]);
            let (mut node, mut cost) = (origin, 0);
            while map.allows_diagonal(node, diagonal) {
                (node, cost) = (map.beside(node, diagonal), cost + DIAGONAL);
                bits = [0, 1].map(|hand| bits[hand] + self.lanes[sides[hand]].pitch(diagonal));
                if self.lanes[side].is_stop(bits[0]) {
                    land(node, cost, 0, 0);
                    break;
                }
                for hand in [0, 1] {
                    let steps = self.lanes[sides[hand]].steps_to_stop(bits[hand]);
                    if steps < limits[hand] {
                        limits[hand] = steps;
                        land(node, cost, 2 * sides[hand], steps);
                    }
                }
            }
        }
    }
}
