//! The scans of jump point search, on bit rows (after Harabor and Grastien).
//!
//! Among equally short paths only the one that goes diagonally first is followed. It turns away
//! from a straight line only just past the corner of a wall, at a *jump point*. Set-up marks those
//! in a bit lane per direction, which makes a straight jump one load and one count of zeros.
//!
//! With four directions, steps up and down take the part of the diagonal ones.

use glam::IVec2;

use super::{
    Edit, Map, MapError, Route,
    bit_lanes::Lane,
    cost::{DIAGONAL, STRAIGHT, octile},
    leg::{DOWN, LEFT, RIGHT, STEPS, UP, diagonal_first, opposite},
};

/// An open tile, and the cost of getting there.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reached {
    pub(super) tile: IVec2,
    pub(super) node: u32,
    pub(super) cost: u64,
}

#[derive(Clone, Debug)]
pub(super) struct Jumps {
    pub(super) map: Map,
    lanes: [Lane; 4],
}

/// Every `scan` below is given where a straight scan began, its direction, and the steps to the
/// wall or jump point that stopped it. All is inlined, so that directions become constants.
impl Jumps {
    /// `None` unless `map` is a grid on which all tiles cost the same.
    pub(super) fn new(map: &Map) -> Option<Self> {
        map.is_plain_grid().then(|| {
            let lanes = Lane::all(map, |walls, word| {
                let wall_ends = |aside| walls.shifted(word, -1, aside) & !walls.shifted(word, 0, aside);
                wall_ends(-1) | wall_ends(1)
            });
            Self { map: map.clone(), lanes }
        })
    }

    pub(super) fn edit(&mut self, edit: Edit) -> Result<(), MapError> {
        Lane::edit_all(&mut self.lanes, &mut self.map, edit, |map, node, heading| {
            wall_ends(map, node, heading + 2, heading + 3) | wall_ends(map, node, heading + 6, heading + 5)
        })
    }

    /// Scans in all directions, as from the start of a path.
    #[inline(always)]
    pub(super) fn all_around(&self, from: Reached, scan: &mut impl Scan) {
        self.quarter(from, UP, UP + 1, scan);
        self.quarter(from, RIGHT, RIGHT + 1, scan);
        self.quarter(from, DOWN, DOWN + 1, scan);
        self.quarter(from, LEFT, LEFT + 1, scan);
    }

    /// Scans on from a jump point that was reached along `heading`, and round each wall that ends there.
    #[inline(always)]
    pub(super) fn onward(&self, from: Reached, heading: usize, scan: &mut impl Scan) {
        let turned = |eighths: usize| (heading + eighths) % 8;
        self.straight(from, heading, scan);
        if self.wall_ends(from.node, turned(2), turned(3)) {
            self.quarter(from, turned(2), turned(1), scan);
        }
        if self.wall_ends(from.node, turned(6), turned(5)) {
            self.quarter(from, turned(6), turned(7), scan);
        }
    }

    /// As [`Self::all_around`], with four directions.
    #[inline(always)]
    pub(super) fn all_around_four(&self, from: Reached, scan: &mut impl Scan) {
        self.straight(from, RIGHT, scan);
        self.straight(from, LEFT, scan);
        self.column(from, UP, scan);
        self.column(from, DOWN, scan);
    }

    /// As [`Self::onward`], with four directions. The heading is left or right.
    #[inline(always)]
    pub(super) fn onward_four(&self, from: Reached, heading: usize, scan: &mut impl Scan) {
        let turned = |eighths: usize| (heading + eighths) % 8;
        self.straight(from, heading, scan);
        if self.wall_ends(from.node, turned(2), turned(3)) {
            self.column(from, turned(2), scan);
        }
        if self.wall_ends(from.node, turned(6), turned(5)) {
            self.column(from, turned(6), scan);
        }
    }

    /// The tile `steps` from `from`, unless it is a wall.
    #[inline(always)]
    pub(super) fn land(&self, from: Reached, direction: usize, steps: u32) -> Option<Reached> {
        let node = from.node.wrapping_add(self.map.beside(0, direction).wrapping_mul(steps));
        let tile = from.tile + STEPS[direction] * steps as i32;
        let cost = from.cost + u64::from(steps) * STRAIGHT;
        self.map.is_open(node).then_some(Reached { tile, node, cost })
    }

    /// With eight directions, writes a free way between two open tiles that bends at most once, if
    /// there is one, and gives its cost.
    #[inline]
    pub(super) fn write_if_in_sight(&self, start: IVec2, goal: IVec2, route: &mut Route) -> Option<u64> {
        if self.in_sight(start, goal) {
            route.advance(goal - start);
        } else if self.in_sight(goal, start) {
            route.advance_straight_first(goal - start);
        } else {
            return None;
        }
        Some(octile(goal - start))
    }

    /// Whether the way between two open tiles that goes diagonally first is free.
    #[inline]
    pub(super) fn in_sight(&self, from: IVec2, to: IVec2) -> bool {
        let [(diagonal, diagonal_steps), (straight, straight_steps)] = diagonal_first(to - from);
        // From `to` backwards, because the straight part is the cheaper one to rule out.
        let lane = &self.lanes[opposite(straight) / 2];
        let mut scanned = 0;
        while scanned < straight_steps {
            scanned += lane.steps_to_stop(lane.bit(to) + scanned as i32);
            let stop = self.map.grid_node(to - STEPS[straight] * scanned as i32);
            if scanned <= straight_steps && !self.map.is_open(stop) {
                return false;
            }
        }
        let mut node = self.map.grid_node(from);
        (0..diagonal_steps).all(|_| {
            let free = self.map.allows_diagonal(node, diagonal);
            node = self.map.beside(node, diagonal);
            free
        })
    }

    /// The steps from `tile` to the next wall or jump point in a straight `direction`.
    #[inline(always)]
    pub(super) fn steps_to_stop(&self, tile: IVec2, direction: usize) -> u32 {
        let lane = &self.lanes[direction / 2];
        lane.steps_to_stop(lane.bit(tile))
    }

    /// Whether the tile `aside` of `node` is open, and the one diagonally `behind` is wall.
    #[inline(always)]
    pub(super) fn wall_ends(&self, node: u32, aside: usize, behind: usize) -> bool {
        wall_ends(&self.map, node, aside, behind)
    }

    #[inline(always)]
    fn straight(&self, from: Reached, direction: usize, scan: &mut impl Scan) {
        scan.stopped(from, direction, self.steps_to_stop(from.tile, direction));
    }

    /// Goes up or down to the next wall, with a scan to either side from each tile.
    #[inline(always)]
    fn column(&self, mut at: Reached, vertical: usize, scan: &mut impl Scan) {
        while let Some(next) = self.land(at, vertical, 1) {
            at = next;
            self.straight(at, RIGHT, scan);
            self.straight(at, LEFT, scan);
        }
    }

    /// One straight scan, then a diagonal with two straight scans from each of its tiles.
    #[inline(always)]
    fn quarter(&self, mut at: Reached, straight: usize, diagonal: usize, scan: &mut impl Scan) {
        self.straight(at, straight, scan);
        let [left, right] = [diagonal - 1, (diagonal + 1) % 8];
        let left_lane = &self.lanes[left / 2];
        let right_lane = &self.lanes[right / 2];
        let mut left_bit = left_lane.bit(at.tile);
        let mut right_bit = right_lane.bit(at.tile);
        while self.map.allows_diagonal(at.node, diagonal) {
            at = Reached {
                tile: at.tile + STEPS[diagonal],
                node: self.map.beside(at.node, diagonal),
                cost: at.cost + DIAGONAL,
            };
            left_bit += left_lane.pitch(diagonal);
            right_bit += right_lane.pitch(diagonal);
            scan.stopped(at, left, left_lane.steps_to_stop(left_bit));
            scan.stopped(at, right, right_lane.steps_to_stop(right_bit));
        }
    }
}

#[inline(always)]
fn wall_ends(map: &Map, node: u32, aside: usize, behind: usize) -> bool {
    map.is_open(map.beside(node, aside)) & !map.is_open(map.beside(node, behind))
}

/// Takes the straight scans of [`Jumps`]. A trait, because a closure cannot be told to inline.
pub(super) trait Scan {
    /// A scan from `from` met a wall or a jump point after `steps`.
    fn stopped(&mut self, from: Reached, direction: usize, steps: u32);
}
