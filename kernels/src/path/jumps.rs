//! The scans of jump point search, on bit rows (after Harabor and Grastien).
//!
//! Among equally short paths only the one that goes diagonally first is followed. It turns away
//! from a straight line only just past the corner of a wall, at a *jump point*. Set-up marks those
//! in a bit lane per direction, which makes a straight jump one load and one count of zeros.

use glam::IVec2;

use super::{
    Map,
    bit_lanes::Lane,
    cost::{DIAGONAL, STRAIGHT},
    leg::{STEPS, diagonal_first},
};

/// An open tile, and the cost of getting there.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spot {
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

    /// Scans in all directions, as from the start of a path.
    #[inline(always)]
    pub(super) fn all_around(&self, from: Spot, scan: &mut impl Scan) {
        self.quarter(from, 0, 1, scan);
        self.quarter(from, 2, 3, scan);
        self.quarter(from, 4, 5, scan);
        self.quarter(from, 6, 7, scan);
    }

    /// Scans on from a jump point that was reached along `heading`, and round each wall that ends there.
    #[inline(always)]
    pub(super) fn onward(&self, from: Spot, heading: usize, scan: &mut impl Scan) {
        let turned = |eighths: usize| (heading + eighths) % 8;
        self.straight(from, heading, scan);
        if self.open(from.node, turned(2)) > self.open(from.node, turned(3)) {
            self.quarter(from, turned(2), turned(1), scan);
        }
        if self.open(from.node, turned(6)) > self.open(from.node, turned(5)) {
            self.quarter(from, turned(6), turned(7), scan);
        }
    }

    /// The spot `steps` from `from`, unless it is a wall.
    #[inline(always)]
    pub(super) fn land(&self, from: Spot, direction: usize, steps: u32) -> Option<Spot> {
        let node = from.node.wrapping_add(self.map.beside(0, direction).wrapping_mul(steps));
        let (tile, cost) =
            (from.tile + STEPS[direction] * steps as i32, from.cost + u64::from(steps) * STRAIGHT);
        (self.map.weight(node) != 0).then_some(Spot { tile, node, cost })
    }

    /// Whether the way between two open tiles that goes diagonally first is free.
    #[inline]
    pub(super) fn in_sight(&self, from: IVec2, to: IVec2) -> bool {
        let [(diagonal, diagonal_steps), (straight, straight_steps)] = diagonal_first(to - from);
        // From `to` backwards, because the straight part is the cheaper one to rule out.
        let lane = &self.lanes[(straight ^ 4) / 2];
        let mut scanned = 0;
        while scanned < straight_steps {
            scanned += lane.steps_to_stop(lane.bit(to) + scanned as i32);
            let stop = self.map.grid_node(to - STEPS[straight] * scanned as i32);
            if scanned <= straight_steps && self.map.weight(stop) == 0 {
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

    #[inline(always)]
    fn open(&self, node: u32, direction: usize) -> u64 {
        self.map.weight(self.map.beside(node, direction))
    }

    #[inline(always)]
    fn straight(&self, from: Spot, direction: usize, scan: &mut impl Scan) {
        let lane = &self.lanes[direction / 2];
        scan.stopped(from, direction, lane.steps_to_stop(lane.bit(from.tile)));
    }

    /// One straight scan, then a diagonal with two straight scans from each of its tiles.
    #[inline(always)]
    fn quarter(&self, mut at: Spot, straight: usize, diagonal: usize, scan: &mut impl Scan) {
        self.straight(at, straight, scan);
        let (left, right) = (diagonal - 1, (diagonal + 1) % 8);
        let (left_lane, right_lane) = (&self.lanes[left / 2], &self.lanes[right / 2]);
        let (mut left_bit, mut right_bit) = (left_lane.bit(at.tile), right_lane.bit(at.tile));
        while self.map.allows_diagonal(at.node, diagonal) {
            at = Spot {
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

/// Takes the straight scans of [`Jumps`]. A trait, because a closure cannot be told to inline.
pub(super) trait Scan {
    /// A scan from `from` met a wall or a jump point after `steps`.
    fn stopped(&mut self, from: Spot, direction: usize, steps: u32);
}
