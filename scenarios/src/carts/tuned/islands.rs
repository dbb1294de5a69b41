//! Cuts a factory into islands, whose vehicles never meet those of another.
//!
//! An island is a run of points, with the lanes, containers and vehicles that belong to them, each also a
//! run of its list. Where a layout does not list them so, the islands concerned count as one.

use std::ops::{ControlFlow, Range};

use glam::DVec2;
use rstar::{
    AABB, RTree,
    primitives::{GeomWithData, Rectangle},
};

use crate::carts::{
    area::AreaStart,
    geometry::{APPROXIMATION_ERROR, Position},
    parameters::LONGEST_PERIOD,
    routes::Routes,
    vehicle::Kind,
};

/// A vehicle's last step may take it this far past its point.
const OVERSHOOT_TILES: f64 = Kind::LARGEST.speed();

/// Vehicles on roads this far apart never notice each other, under any parameters.
const GAP_TILES: f64 = Kind::LARGEST.reach(Kind::LARGEST.body()) as f64
    + 2.0 * (LONGEST_PERIOD as f64 * Kind::LARGEST.speed() + OVERSHOOT_TILES)
    + APPROXIMATION_ERROR as f64;

#[derive(Clone, Debug)]
pub(super) struct Island {
    pub(super) start: AreaStart,
    /// The ids of the island's vehicles.
    pub(super) vehicles: Range<u32>,
}

#[derive(Debug, Default)]
pub(super) struct Islands {
    pub(super) list: Vec<Island>,
    /// The bounds of each run of joined points, with the first of them. An island has one or more.
    outlines: RTree<GeomWithData<Rectangle<[f64; 2]>, u32>>,
}

/// For each point, the last one that must be on the same island.
struct Ties(Vec<u32>);

impl Islands {
    pub(super) fn of(routes: &Routes) -> Self {
        let layout = &routes.layout;
        let mut ties = Ties((0..layout.points.len() as u32).collect());
        routes.lanes.iter().for_each(|lane| ties.tie(lane.from, lane.to));
        ties.keep_in_order(routes.lanes.iter().map(|lane| lane.from));
        ties.keep_in_order(layout.starts.iter().map(|start| start.point));

        let outline = |points: Range<u32>| {
            let places = points.clone().map(|point| routes.position(point).tiles());
            let low = places.clone().fold(DVec2::INFINITY, DVec2::min);
            let high = places.fold(DVec2::NEG_INFINITY, DVec2::max);
            GeomWithData::new(Rectangle::from_corners(low.into(), high.into()), points.start)
        };
        let mut islands =
            Self { list: Vec::new(), outlines: RTree::bulk_load(ties.runs().map(outline).collect()) };
        for outline in &islands.outlines {
            let low = DVec2::from(outline.geom().lower()) - GAP_TILES;
            let high = DVec2::from(outline.geom().upper()) + GAP_TILES;
            islands.for_outlines_in(low, high, |other| ties.tie(outline.data, other));
        }

        let vehicles_before = |point| layout.starts.partition_point(|start| start.point < point) as u32;
        let mut container = 0;
        for points in ties.runs() {
            let lane = routes.lanes.partition_point(|lane| lane.from < points.start) as u32;
            let start = AreaStart { point: points.start, lane, container };
            islands
                .list
                .push(Island { start, vehicles: vehicles_before(points.start)..vehicles_before(points.end) });
            container +=
                points.filter(|&point| layout.points[point as usize].container.is_some()).count() as u32;
        }
        islands
    }

    /// Visits each island that could have a vehicle within `radius` of `centre`, maybe more than once.
    pub(super) fn for_each_near(&self, centre: Position, radius: f32, mut visit: impl FnMut(&Island)) {
        let reach = f64::from(radius + APPROXIMATION_ERROR) + OVERSHOOT_TILES;
        self.for_outlines_in(centre.tiles() - reach, centre.tiles() + reach, |point| {
            visit(&self.list[self.list.partition_point(|island| island.start.point <= point) - 1]);
        });
    }

    /// Visits the first point of each outline that meets the box from `low` to `high`.
    fn for_outlines_in(&self, low: DVec2, high: DVec2, mut visit: impl FnMut(u32)) {
        // Unlike the iterator, this form never allocates.
        let _ = self.outlines.locate_in_envelope_intersecting_int(
            AABB::from_corners(low.into(), high.into()),
            |found| {
                visit(found.data);
                ControlFlow::<()>::Continue(())
            },
        );
    }
}

impl Ties {
    fn tie(&mut self, a: u32, b: u32) {
        let last = &mut self.0[a.min(b) as usize];
        *last = a.max(b).max(*last);
    }

    /// Makes a list run island by island, given the point of each of its items.
    fn keep_in_order(&mut self, points: impl Iterator<Item = u32> + Clone) {
        for (point, next) in points.clone().zip(points.skip(1)).filter(|(point, next)| next < point) {
            self.tie(point, next);
        }
    }

    /// The shortest runs of points that no tie leaves.
    fn runs(&self) -> impl Iterator<Item = Range<u32>> {
        let mut first = 0;
        let mut last = 0;
        (0..).zip(&self.0).filter_map(move |(point, &tied)| {
            last = tied.max(last);
            (last == point).then(|| std::mem::replace(&mut first, point + 1)..point + 1)
        })
    }
}
