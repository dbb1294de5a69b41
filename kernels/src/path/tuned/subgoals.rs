//! The subgoal graph of a grid (after Uras, Koenig and Hernández).
//!
//! A *subgoal* is an open tile diagonally beside the outer corner of a wall. Some shortest path
//! between any two tiles bends only at subgoals, and between two bends it crosses a parallelogram
//! that holds no wall and no other subgoal. Any order of steps across that is legal, so a link
//! needs to store nothing but its ends. With four directions, the parallelograms are rectangles.

use glam::IVec2;

use crate::path::{
    Directions, Edit, Map, MapError,
    bit_lanes::Lane,
    cost::{DIAGONAL, STRAIGHT},
    leg::{DOWN, LEFT, RIGHT, STEPS, UP, diagonal_first},
};

#[derive(Debug)]
pub(in crate::path) struct Subgoals {
    map: Map,
    /// Scans stop at walls and at subgoals.
    lanes: [Lane; 4],
}

impl Subgoals {
    pub(in crate::path) fn new(map: &Map) -> Self {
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

    pub(in crate::path) fn map(&self) -> &Map {
        &self.map
    }

    /// The lane of a straight `direction`.
    #[inline(always)]
    pub(in crate::path) fn lane(&self, direction: usize) -> &Lane {
        &self.lanes[direction / 2]
    }

    pub(in crate::path) fn edit(&mut self, edit: Edit) -> Result<(), MapError> {
        Lane::edit_all(&mut self.lanes, &mut self.map, edit, |map, node, _| {
            let is_open = |direction| map.is_open(map.beside(node, direction));
            [1, 3, 5, 7]
                .into_iter()
                .any(|corner| !is_open(corner) && is_open(corner - 1) && is_open(corner + 1))
        })
    }

    /// Whether the way between two open tiles that goes diagonally first, or with four directions up or
    /// down first, is free. It may say no to one that passes a subgoal.
    #[inline]
    pub(in crate::path) fn is_clear(&self, from: IVec2, to: IVec2) -> bool {
        if self.map.movement().directions == Directions::Four {
            return self.is_clear_vertical_first(from, to);
        }
        let [(diagonal, diagonal_steps), (straight, straight_steps)] = diagonal_first(to - from);
        let after = |steps: u32| from + STEPS[diagonal] * steps as i32;
        self.steps_to_stop(after(diagonal_steps), straight) >= straight_steps
            && (0..diagonal_steps)
                .all(|steps| self.map.allows_diagonal(self.map.grid_node(after(steps)), diagonal))
    }

    /// Whether the open `tile` is a subgoal.
    #[inline]
    pub(in crate::path) fn contains(&self, tile: IVec2) -> bool {
        self.lanes[1].is_stop(self.lanes[1].bit(tile))
    }

    /// Whether the way between two open tiles that goes up or down and then across is free. It may
    /// say no to one that passes a subgoal.
    #[inline]
    pub(in crate::path) fn is_clear_vertical_first(&self, from: IVec2, to: IVec2) -> bool {
        let corner = IVec2::new(from.x, to.y);
        self.map.is_open(self.map.grid_node(corner))
            && self.steps_to_stop(from, if to.y < from.y { UP } else { DOWN }) >= from.y.abs_diff(to.y)
            && self.steps_to_stop(corner, if to.x < from.x { LEFT } else { RIGHT }) >= from.x.abs_diff(to.x)
    }

    /// Calls `visit` with the node and cost of each subgoal that `tile` reaches across an empty
    /// parallelogram.
    #[inline]
    pub(in crate::path) fn for_each_link(&self, tile: IVec2, mut visit: impl FnMut(u32, u64)) {
        let mut land = |stop: IVec2, cost: u64| {
            let node = self.map.grid_node(stop);
            if self.map.is_open(node) {
                visit(node, cost);
            }
        };
        let reach = [UP, RIGHT, DOWN, LEFT].map(|direction| {
            let steps = self.steps_to_stop(tile, direction);
            land(tile + STEPS[direction] * steps as i32, u64::from(steps) * STRAIGHT);
            steps
        });
        // Each scan must stop short of all before it, or its parallelogram holds their stops.
        let mut scan_aside = |from: IVec2, cost: u64, direction: usize, limit: &mut u32| {
            let steps = self.steps_to_stop(from, direction);
            if steps < *limit {
                *limit = steps;
                land(from + STEPS[direction] * steps as i32, cost + u64::from(steps) * STRAIGHT);
            }
        };
        if self.map.movement().directions == Directions::Four {
            for (vertical, across) in [(UP, LEFT), (UP, RIGHT), (DOWN, LEFT), (DOWN, RIGHT)] {
                let mut limit = reach[across / 2];
                for steps in 1..reach[vertical / 2] {
                    if limit == 1 {
                        break;
                    }
                    scan_aside(
                        tile + STEPS[vertical] * steps as i32,
                        u64::from(steps) * STRAIGHT,
                        across,
                        &mut limit,
                    );
                }
            }
            return;
        }
        let mut diagonal_stops = [None; 4];
        for (stop, diagonal) in diagonal_stops.iter_mut().zip([1, 3, 5, 7]) {
            let sides = [diagonal - 1, (diagonal + 1) % 8];
            let mut limits = sides.map(|side| reach[side / 2]);
            let mut at = tile;
            let mut cost = 0;
            while self.map.allows_diagonal(self.map.grid_node(at), diagonal) {
                at += STEPS[diagonal];
                cost += DIAGONAL;
                if self.contains(at) {
                    *stop = Some((at, cost));
                    break;
                }
                scan_aside(at, cost, sides[0], &mut limits[0]);
                scan_aside(at, cost, sides[1], &mut limits[1]);
            }
        }
        diagonal_stops.into_iter().flatten().for_each(|(stop, cost)| land(stop, cost));
    }

    #[inline]
    fn steps_to_stop(&self, tile: IVec2, direction: usize) -> u32 {
        let lane = &self.lanes[direction / 2];
        lane.steps_to_stop(lane.bit(tile))
    }
}
