//! What never changes in a run: the layout, and every lane that its links will ever form.
//!
//! A lane is the road from one point to another, whichever colours are painted on it. Lanes that
//! edits will add are there from the start, so gates and shared parts are worked out once.

use std::ops::ControlFlow;

use glam::{DVec2, Vec2};
use rayon::prelude::*;
use rstar::{
    AABB, RTree,
    primitives::{GeomWithData, Rectangle},
};
use rustc_hash::FxHashMap;

use super::{
    geometry::Position,
    layout::{Change, Layout, Link},
    vehicle::Kind,
};

/// A lane is cut into so many equal parts, so that a set of them is one word.
const PARTS: f32 = u32::BITS as f32;

/// Vehicles whose centres keep this far apart never notice each other.
const WIDEST_REACH: f64 = Kind::LARGEST.reach(Kind::LARGEST.body()) as f64 + 0.01;

/// The longest gate, as a multiple of the shortest. It serves lanes that meet at 7° or more.
const LONGEST_GATE: f64 = 8.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Lane {
    pub(super) from: u32,
    pub(super) to: u32,
    pub(super) length: f32,
    /// The tiles before the lane's end, and after its start, within which a vehicle needs that point's lease.
    pub(super) gate: f32,
    pub(super) exit: f32,
    /// The parts in which a vehicle could meet one that is neither its leader nor its follower.
    pub(super) shared: u32,
}

impl Lane {
    /// The parts that lie between `from` and `to` tiles along.
    #[inline(always)]
    pub(super) fn parts(&self, from: f32, to: f32) -> u32 {
        (u32::MAX << self.part_at(from)) & (u32::MAX >> (u32::BITS - 1 - self.part_at(to)))
    }

    /// At least the parts within `reach` of a segment, whose ends are given as tiles along and beside
    /// the lane.
    fn parts_near(&self, [a, b]: [Vec2; 2], reach: f32) -> u32 {
        let along_at = |aside: f32| a.x + (b.x - a.x) * (aside - a.y) / (b.y - a.y);
        if a.y.min(b.y) >= reach || a.y.max(b.y) <= -reach {
            return 0;
        }
        let [first, last] =
            [a, b].map(|end| if end.y.abs() > reach { along_at(reach.copysign(end.y)) } else { end.x });
        let from = first.min(last) - reach;
        let to = first.max(last) + reach;
        if to < 0.0 || from > self.length { 0 } else { self.parts(from, to) }
    }

    /// The tiles from `along` to the first of `parts` that is not behind it.
    #[inline(always)]
    pub(super) fn tiles_before(&self, parts: u32, along: f32) -> f32 {
        match parts & (u32::MAX << self.part_at(along)) {
            0 => f32::INFINITY,
            ahead => ahead.trailing_zeros() as f32 * self.length / PARTS - along,
        }
    }

    #[inline(always)]
    fn part_at(&self, along: f32) -> u32 {
        ((along * PARTS / self.length) as u32).min(u32::BITS - 1)
    }
}

/// The number of lanes that end, and that start, at a point.
#[derive(Clone, Copy, Default, PartialEq)]
struct Degree {
    incoming: u32,
    outgoing: u32,
}

#[derive(Debug)]
pub(super) struct Routes {
    pub(super) layout: Layout,
    pub(super) lanes: Vec<Lane>,
    /// Whether two or more lanes end at each point.
    pub(super) is_junction: Vec<bool>,
    /// The ids of the engineers.
    pub(super) engineers: Vec<u32>,
    lane_between: FxHashMap<(u32, u32), u32>,
    boxes: RTree<GeomWithData<Rectangle<[f64; 2]>, u32>>,
}

impl Routes {
    pub(super) fn new(layout: Layout) -> Self {
        let edited = layout.edits.iter().filter_map(|edit| match &edit.change {
            Change::Link(link) => Some(link),
            _ => None,
        });
        let place = |point: u32| layout.points[point as usize].position.tiles();
        let mut lanes = Vec::new();
        let mut lane_between = FxHashMap::default();
        let mut degrees = vec![Degree::default(); layout.points.len()];
        for &Link { from, to, .. } in layout.links.iter().chain(edited) {
            lane_between.entry((from, to)).or_insert_with(|| {
                let length = place(from).distance(place(to)) as f32;
                lanes.push(Lane { from, to, length, gate: 0.0, exit: 0.0, shared: 0 });
                degrees[to as usize].incoming += 1;
                degrees[from as usize].outgoing += 1;
                lanes.len() as u32 - 1
            });
        }
        let outline = |lane: &Lane| Rectangle::from_corners(place(lane.from).into(), place(lane.to).into());
        let boxes = (0..).zip(&lanes).map(|(index, lane)| GeomWithData::new(outline(lane), index));
        let starts = (0..).zip(&layout.starts);
        let mut routes = Self {
            boxes: RTree::bulk_load(boxes.collect()),
            is_junction: degrees.iter().map(|degree| degree.incoming > 1).collect(),
            engineers: starts.filter(|(_, start)| start.kind == Kind::Engineer).map(|(id, _)| id).collect(),
            layout,
            lanes,
            lane_between,
        };
        routes.lanes = routes.lanes.par_iter().map(|&lane| routes.with_junctions(lane, &degrees)).collect();
        routes
    }

    pub(super) fn lane_of(&self, link: Link) -> u32 {
        self.lane_between[&(link.from, link.to)]
    }

    #[inline(always)]
    pub(super) fn position(&self, point: u32) -> Position {
        self.layout.points[point as usize].position
    }

    /// The way from a lane's start to its end, in tiles.
    pub(super) fn way(&self, lane: &Lane) -> DVec2 {
        Position(self.position(lane.to).0 - self.position(lane.from).0).tiles()
    }

    /// Calls `visit` with each lane that passes within `reach` of `position`, and the parts that do.
    pub(super) fn for_parts_near(&self, position: Position, reach: f32, mut visit: impl FnMut(usize, u32)) {
        let spot = position.tiles();
        self.for_lanes_near(spot, spot, reach.into(), |index, lane| {
            if let parts @ 1.. = lane.parts_near([self.seen_from(lane, position); 2], reach) {
                visit(index, parts);
            }
        });
    }

    /// How far along `lane` a position lies, and how far to its side.
    fn seen_from(&self, lane: &Lane, position: Position) -> Vec2 {
        let offset = Position(position.0 - self.position(lane.from).0).tiles();
        let heading = self.way(lane).normalize();
        DVec2::new(heading.dot(offset), heading.perp_dot(offset)).as_vec2()
    }

    fn for_lanes_near(&self, a: DVec2, b: DVec2, reach: f64, mut visit: impl FnMut(usize, &Lane)) {
        let around = AABB::from_corners((a.min(b) - reach).into(), (a.max(b) + reach).into());
        // Unlike the iterator, this form never allocates.
        let _ = self.boxes.locate_in_envelope_intersecting_int(around, |found| {
            visit(found.data as usize, &self.lanes[found.data as usize]);
            ControlFlow::<()>::Continue(())
        });
    }

    /// `lane` with its gate, exit and shared parts. `degrees` has an entry for each point.
    fn with_junctions(&self, mut lane: Lane, degrees: &[Degree]) -> Lane {
        let start = self.position(lane.from);
        let way = self.way(&lane);
        self.for_lanes_near(start.tiles(), start.tiles() + way, WIDEST_REACH, |_, other| {
            if (other.from, other.to) == (lane.from, lane.to) {
                return;
            }
            let other_way = self.way(other);
            // A lane's own reverse is met head-on, which no lease can prevent.
            if (other.to, other.from) != (lane.from, lane.to) {
                if self.is_junction[lane.to as usize] && (other.to == lane.to || other.from == lane.to) {
                    let outward = if other.to == lane.to { -other_way } else { other_way };
                    lane.gate =
                        lane.gate.max(separation_distance(-way, outward).unwrap_or(WIDEST_REACH) as f32);
                }
                if self.is_junction[lane.from as usize] && other.to == lane.from {
                    lane.exit = lane.exit.max(separation_distance(way, -other_way).unwrap_or(0.0) as f32);
                }
            }
            // Round a lone corner of 90° or less, the nearest vehicle ahead is still the leader.
            let is_lone = |point: u32| degrees[point as usize] == Degree { incoming: 1, outgoing: 1 };
            let joins =
                (other.from == lane.to && is_lone(lane.to)) || (other.to == lane.from && is_lone(lane.from));
            if joins && way.dot(other_way) >= 0.0 {
                return;
            }
            let ends = [other.from, other.to].map(|point| self.seen_from(&lane, self.position(point)));
            lane.shared |= lane.parts_near(ends, WIDEST_REACH as f32);
        });
        // A vehicle within a gate or an exit must wake often enough to renew its lease.
        if lane.gate > 0.0 {
            lane.shared |= lane.parts(lane.length - lane.gate, lane.length);
        }
        if lane.exit > 0.0 {
            lane.shared |= lane.parts(0.0, lane.exit);
        }
        lane
    }
}

/// How far along `a` a vehicle is out of reach of `b`, if the two leave one point at an acute angle.
fn separation_distance(a: DVec2, b: DVec2) -> Option<f64> {
    let sine = a.normalize().perp_dot(b.normalize()).abs();
    (a.dot(b) > 0.0).then(|| WIDEST_REACH / sine.max(LONGEST_GATE.recip()))
}
