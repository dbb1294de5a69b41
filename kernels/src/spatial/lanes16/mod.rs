//! Distances from a centre to sixteen points or boxes at once.

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#[cfg_attr(target_arch = "x86_64", path = "avx2.rs")]
#[cfg_attr(target_arch = "aarch64", path = "neon.rs")]
mod vectors;

use glam::Vec2;

use swarmbench_engine::ones;

use crate::spatial::point::{Point, Rank, confine};

pub(crate) const LANES: usize = 16;

/// A bit for every lane.
pub(crate) const ALL: u32 = (1 << LANES) - 1;

/// Boxes, each with the lowest id of the points in it.
#[derive(Clone, Debug)]
pub(crate) struct Boxes {
    pub(crate) low_x: [f32; LANES],
    pub(crate) low_y: [f32; LANES],
    pub(crate) high_x: [f32; LANES],
    pub(crate) high_y: [f32; LANES],
    pub(crate) lowest_id: [u32; LANES],
}

/// The sixteen points or boxes that are measured.
#[derive(Clone, Copy)]
pub(crate) enum Lanes16<'a> {
    Points(&'a [Point; LANES]),
    Boxes(&'a Boxes),
}

impl Lanes16<'_> {
    /// The lowest rank from `centre` among the `open` lanes, and its lane, if it beats `limit`.
    #[inline(always)]
    pub(crate) fn nearest(self, centre: Vec2, open: u32, limit: Rank) -> Option<(Rank, usize)> {
        let (distance, lanes) = self.least(centre, open);
        if distance > limit.distance_squared().to_bits() || lanes == 0 {
            return None;
        }
        let mut lane = lanes.trailing_zeros() as usize;
        for tied in ones((lanes & (lanes - 1)).into()) {
            lane = if self.id(tied) < self.id(lane) { tied } else { lane };
        }
        let rank = Rank::new(f32::from_bits(distance), self.id(lane));
        (rank < limit).then_some((rank, lane))
    }

    /// A bit for each lane whose squared distance from `centre` is at most that of `limit`.
    #[inline(always)]
    pub(crate) fn within(self, centre: Vec2, limit: Rank) -> u32 {
        #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
        if let Some(lanes) = vectors::within(self, centre, limit.distance_squared()) {
            return lanes;
        }
        lanes_where(self.distances(centre), |distance| distance <= limit.distance_squared().to_bits())
    }

    /// For a box, a rank that no point in it beats. Rounding never reverses an order, so the
    /// distance to a box, computed as the distance to a point is, needs no margin.
    #[inline(always)]
    pub(crate) fn rank(self, lane: usize, centre: Vec2) -> Rank {
        let position = match self {
            Self::Points(points) => points[lane].position,
            Self::Boxes(boxes) => Vec2::new(
                confine(centre.x, boxes.low_x[lane], boxes.high_x[lane]),
                confine(centre.y, boxes.low_y[lane], boxes.high_y[lane]),
            ),
        };
        Point { position, id: self.id(lane) }.rank(centre)
    }

    /// The bits of the least squared distance among the `open` lanes, and those of them that have it.
    #[inline(always)]
    fn least(self, centre: Vec2, open: u32) -> (u32, u32) {
        #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
        if let Some(least) = vectors::least(self, centre, open) {
            return least;
        }
        let mut distances = self.distances(centre);
        ones((ALL & !open).into()).for_each(|lane| distances[lane] = u32::MAX);
        let least = distances.into_iter().fold(u32::MAX, u32::min);
        (least, open & lanes_where(distances, |distance| distance == least))
    }

    #[inline(always)]
    fn distances(self, centre: Vec2) -> [u32; LANES] {
        let mut distances = [0; LANES];
        for (lane, distance) in distances.iter_mut().enumerate() {
            *distance = self.rank(lane, centre).distance_squared().to_bits();
        }
        distances
    }

    #[inline(always)]
    fn id(self, lane: usize) -> u32 {
        match self {
            Self::Points(points) => points[lane % LANES].id,
            Self::Boxes(boxes) => boxes.lowest_id[lane % LANES],
        }
    }
}

#[inline(always)]
fn lanes_where(distances: [u32; LANES], test: impl Fn(u32) -> bool) -> u32 {
    distances.into_iter().rev().fold(0, |lanes, distance| lanes << 1 | u32::from(test(distance)))
}
