//! Fills a field on a plain grid by canonical Dijkstra (after Sturtevant and Rabin): the scans of
//! jump point search write every tile that they pass, and only jump points are queued. A scan ends
//! at the first tile that it does not improve.

use glam::IVec2;

use super::{FlowField, buckets::bucket_of};
use crate::path::{
    cost::{DIAGONAL, STRAIGHT},
    jumps::Jumps,
    leg::{DOWN, LEFT, Leg, RIGHT, STEPS, UP, opposite},
};

/// A tile with its entry in the field.
#[derive(Clone, Copy)]
struct Origin {
    tile: IVec2,
    node: u32,
    cost: u64,
    leg: Leg,
}

/// Scans on from `node`, which is the goal or was a jump point when it was queued. `FOUR` says
/// whether the map has four directions.
#[inline]
pub(super) fn expand<const FOUR: bool>(jumps: &Jumps, field: &mut FlowField, node: u32) {
    let leg = field.legs[node as usize];
    let from = Origin { tile: jumps.map.tile(node), node, cost: field.costs[node as usize], leg };
    let mut scans = Scans::<FOUR> { jumps, field };
    // Each arm is compiled for its own constant heading.
    match opposite(leg.direction()) {
        _ if leg.steps() == 0 => scans.all_around(from),
        RIGHT => scans.onward(from, RIGHT),
        LEFT => scans.onward(from, LEFT),
        UP if !FOUR => scans.onward(from, UP),
        DOWN if !FOUR => scans.onward(from, DOWN),
        // A branching scan has since passed over the tile, and has done all that follows from it.
        _ => {}
    }
}

struct Scans<'a, const FOUR: bool> {
    jumps: &'a Jumps,
    field: &'a mut FlowField,
}

impl<const FOUR: bool> Scans<'_, FOUR> {
    fn all_around(&mut self, from: Origin) {
        for side in [UP, RIGHT, DOWN, LEFT] {
            match FOUR && (side == RIGHT || side == LEFT) {
                true => self.straight(from, side),
                false => self.turn(from, side, side + 1),
            }
        }
    }

    #[inline(always)]
    fn onward(&mut self, from: Origin, heading: usize) {
        let turned = |eighths: usize| (heading + eighths) % 8;
        self.straight(from, heading);
        if self.jumps.wall_ends(from.node, turned(2), turned(3)) {
            self.turn(from, turned(2), turned(1));
        }
        if self.jumps.wall_ends(from.node, turned(6), turned(5)) {
            self.turn(from, turned(6), turned(7));
        }
    }

    /// Scans towards `side` and along the `diagonal` beside it, with two straight scans from each
    /// tile of that. With four directions, those branch from the tiles towards `side` instead.
    #[inline(always)]
    fn turn(&mut self, mut at: Origin, side: usize, diagonal: usize) {
        let map = &self.jumps.map;
        let direction = if FOUR { side } else { diagonal };
        let branches = if FOUR { [LEFT, RIGHT] } else { [diagonal - 1, (diagonal + 1) % 8] };
        if !FOUR {
            self.straight(at, side);
        }
        while if FOUR {
            map.is_open(map.beside(at.node, side))
        } else {
            map.allows_diagonal(at.node, diagonal)
        } {
            at = Origin {
                tile: at.tile + STEPS[direction],
                node: map.beside(at.node, direction),
                cost: at.cost + if FOUR { STRAIGHT } else { DIAGONAL },
                leg: at.leg.preceded_by(opposite(direction)),
            };
            if at.cost >= self.field.costs[at.node as usize] {
                return;
            }
            self.field.costs[at.node as usize] = at.cost;
            self.field.legs[at.node as usize] = at.leg;
            self.straight(at, branches[0]);
            self.straight(at, branches[1]);
        }
    }

    #[inline(always)]
    fn straight(&mut self, from: Origin, direction: usize) {
        let FlowField { costs, legs, open, .. } = self.field;
        let legs = &mut legs[..costs.len()];
        let costs = &mut costs[..];
        let pitch = self.jumps.map.beside(0, direction);
        let steps = self.jumps.steps_to_stop(from.tile, direction);
        let stops_at_jump_point = self.jumps.map.is_open(from.node.wrapping_add(pitch.wrapping_mul(steps)));
        let Origin { mut node, mut cost, .. } = from;
        let mut leg = from.leg.preceded_by(opposite(direction));
        for _ in 0..steps - u32::from(!stops_at_jump_point) {
            node = node.wrapping_add(pitch);
            cost += STRAIGHT;
            if cost >= costs[node as usize] {
                return;
            }
            costs[node as usize] = cost;
            legs[node as usize] = leg;
            leg = leg.longer();
        }
        if stops_at_jump_point {
            open.push(bucket_of(cost), node);
        }
    }
}
