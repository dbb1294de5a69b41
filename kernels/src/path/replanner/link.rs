//! The links of the subgoal graph: how they are found, and which may follow which on a shortest path.
//!
//! A link's steps may be taken in any order. If some last step of one link and some first step of the
//! next could be cut short, no shortest path takes both links. That leaves 3 to 9 bearings of 16.

use glam::IVec2;

use super::units::Units;
use crate::path::{
    Directions, Map,
    leg::{DOWN, LEFT, RIGHT, UP, direction_of},
    tuned::Subgoals,
};

/// A set of the 16 *bearings*: twice a direction, or the odd number between two.
pub(super) type Bearings = u16;

/// `bearing`, and so many to either side of it.
const fn fan(bearing: usize, reach: u32) -> Bearings {
    ((2_u16 << (2 * reach)) - 1).rotate_left(bearing as u32 + 16 - reach)
}

/// The way to a subgoal.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Link {
    /// The subgoal's node in a [`LinkScan`], and its vertex in the graph.
    pub(super) to: u32,
    straight: u16,
    diagonal: u16,
    /// Its own bearing, and those of the links that may follow it.
    pub(super) bearing: Bearings,
    pub(super) onward: Bearings,
}

impl Link {
    #[inline(always)]
    pub(super) fn cost(self, units: Units) -> u64 {
        u64::from(self.straight) * units.straight + u64::from(self.diagonal) * units.diagonal
    }

    /// The bearings of all links from its far end that could cross its near end, in whole quarters.
    pub(super) fn bearings_back(self) -> Bearings {
        let back = (self.bearing.trailing_zeros() as usize + 8) % 16;
        if back.is_multiple_of(4) { fan(back, 3) } else { fan(back & !3 | 2, 1) }
    }

    /// Adds the turns of 90°, which only a straight step may take, round the corner of a wall.
    #[inline(always)]
    pub(super) fn add_turns(&mut self, map: &Map) {
        let bearing = self.bearing.trailing_zeros() as usize;
        let straight = (bearing + 1) / 4 * 2;
        let is_wall = |eighths: usize| !map.is_open(map.beside(self.to, straight + eighths));
        let clockwise = u16::from(is_wall(3) & (bearing % 4 < 2)) * (0b11 << 3);
        let back = u16::from(is_wall(5) & ((bearing + 1) % 4 < 2)) * (0b11 << 12);
        self.onward |= (clockwise | back).rotate_left(2 * straight as u32);
    }
}

/// Finds what [`Subgoals::for_each_link`] does, in chosen quarters only, and with no branch on what a scan met.
#[derive(Debug, Default)]
pub(super) struct LinkScan {
    /// Room for as many links as a tile can have, and one more.
    links: Vec<Link>,
    count: usize,
}

impl LinkScan {
    /// The links from the open `tile` that have the `wanted` bearings, which hold of each quarter's inner three
    /// all or none. With eight directions, they still lack their [turns](Link::add_turns).
    #[inline]
    pub(super) fn run(&mut self, subgoals: &Subgoals, tile: IVec2, wanted: Bearings) -> &mut [Link] {
        let map = subgoals.map();
        self.links.resize(8 * map.size().min_element() as usize + 16, Link::default());
        self.count = 0;
        if map.movement().directions == Directions::Four {
            self.run_four(subgoals, tile, wanted);
        } else {
            let reach = [
                self.straight(subgoals, tile, UP, wanted),
                self.straight(subgoals, tile, RIGHT, wanted),
                self.straight(subgoals, tile, DOWN, wanted),
                self.straight(subgoals, tile, LEFT, wanted),
            ];
            self.quarter(subgoals, tile, UP + 1, reach, wanted);
            self.quarter(subgoals, tile, RIGHT + 1, reach, wanted);
            self.quarter(subgoals, tile, DOWN + 1, reach, wanted);
            self.quarter(subgoals, tile, LEFT + 1, reach, wanted);
        }
        &mut self.links[..self.count]
    }

    /// The links of the last run.
    #[inline(always)]
    pub(super) fn links(&self) -> &[Link] {
        &self.links[..self.count]
    }

    fn run_four(&mut self, subgoals: &Subgoals, tile: IVec2, wanted: Bearings) {
        subgoals.for_each_link(tile, |to, _| {
            let offset = subgoals.map().tile(to) - tile;
            let direction = direction_of(offset);
            // Only a step back can be cut short.
            let onward = fan(2 * direction, if direction.is_multiple_of(2) { 4 } else { 2 });
            let straight = offset.abs().element_sum() as u16;
            let link = Link { to, straight, diagonal: 0, bearing: 1 << (2 * direction), onward };
            self.push_if(link.bearing & wanted != 0, link);
        });
    }

    #[inline(always)]
    fn push_if(&mut self, is_link: bool, link: Link) {
        self.links[self.count] = link;
        self.count += usize::from(is_link);
    }

    /// Scans in one straight `direction`, and gives the steps to its stop.
    #[inline(always)]
    fn straight(&mut self, subgoals: &Subgoals, tile: IVec2, direction: usize, wanted: Bearings) -> u32 {
        let map = subgoals.map();
        let lane = subgoals.lane(direction);
        let steps = lane.steps_to_stop(lane.bit(tile));
        let to = map.grid_node(tile).wrapping_add(map.beside(0, direction).wrapping_mul(steps));
        let link = Link {
            to,
            straight: steps as u16,
            diagonal: 0,
            bearing: 1 << (2 * direction),
            onward: fan(2 * direction, 2),
        };
        self.push_if(map.is_open(to) & (link.bearing & wanted != 0), link);
        steps
    }

    /// Walks a `diagonal`, and scans to both sides. Each scan must stop short of all before it.
    #[inline(always)]
    fn quarter(
        &mut self,
        subgoals: &Subgoals,
        tile: IVec2,
        diagonal: usize,
        reach: [u32; 4],
        wanted: Bearings,
    ) {
        if wanted & 1 << (2 * diagonal) == 0 {
            return;
        }
        let map = subgoals.map();
        let sides = [diagonal - 1, (diagonal + 1) % 8];
        let lanes = [subgoals.lane(sides[0]), subgoals.lane(sides[1])];
        let mut limits = [reach[sides[0] / 2], reach[sides[1] / 2]];
        let mut bits = [lanes[0].bit(tile), lanes[1].bit(tile)];
        let mut node = map.grid_node(tile);
        let mut walked = 0;
        while map.allows_diagonal(node, diagonal) {
            node = map.beside(node, diagonal);
            walked += 1;
            bits = [bits[0] + lanes[0].pitch(diagonal), bits[1] + lanes[1].pitch(diagonal)];
            if lanes[0].is_stop(bits[0]) {
                let onward = fan(2 * diagonal, 2);
                return self.push_if(
                    true,
                    Link { to: node, straight: 0, diagonal: walked, bearing: 1 << (2 * diagonal), onward },
                );
            }
            for side in 0..2 {
                if limits[side] == 1 {
                    continue;
                }
                let steps = lanes[side].steps_to_stop(bits[side]);
                let to = node.wrapping_add(map.beside(0, sides[side]).wrapping_mul(steps));
                let bearing = 2 * diagonal + 2 * side - 1;
                let link = Link {
                    to,
                    straight: steps as u16,
                    diagonal: walked,
                    bearing: 1 << bearing,
                    onward: fan(bearing, 1),
                };
                self.push_if((steps < limits[side]) & map.is_open(to), link);
                limits[side] = limits[side].min(steps);
            }
        }
    }
}
