//! The box around some points.

use std::hint::select_unpredictable;

use glam::Vec2;

use crate::spatial::point::{Point, Rank};

/// The tight box around some points that have not been removed, and their lowest id.
///
/// Coordinates are kept as integers that sort as the floats do. The compiler vectorises the least
/// of many integers, but not of many floats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bounds {
    low: [i32; 2],
    high: [i32; 2],
    pub(crate) lowest_id: u32,
}

impl Bounds {
    pub(crate) const EMPTY: Self = Self::new(Vec2::INFINITY, Vec2::NEG_INFINITY, Rank::NO_ID);

    #[inline(always)]
    pub(crate) const fn new(low: Vec2, high: Vec2, lowest_id: u32) -> Self {
        Self { low: [key(low.x), key(low.y)], high: [key(high.x), key(high.y)], lowest_id }
    }

    /// The box of `point` alone, which is empty unless it `counts` and has not been removed.
    #[inline(always)]
    pub(crate) fn of(point: Point, counts: bool) -> Self {
        let lowest_id = if counts { point.id } else { Rank::NO_ID };
        let side =
            |value: f32, empty: f32| select_unpredictable(lowest_id == Rank::NO_ID, key(empty), key(value));
        let corner = |empty: f32| [side(point.position.x, empty), side(point.position.y, empty)];
        Self { low: corner(f32::INFINITY), high: corner(f32::NEG_INFINITY), lowest_id }
    }

    #[inline(always)]
    pub(crate) fn around(points: impl Iterator<Item = Point>) -> Self {
        let mut bounds = Self::EMPTY;
        for point in points {
            bounds = bounds.join(Self::of(point, true));
        }
        bounds
    }

    #[inline(always)]
    pub(crate) fn join(self, other: Self) -> Self {
        Self {
            low: [self.low[0].min(other.low[0]), self.low[1].min(other.low[1])],
            high: [self.high[0].max(other.high[0]), self.high[1].max(other.high[1])],
            lowest_id: self.lowest_id.min(other.lowest_id),
        }
    }

    #[inline(always)]
    pub(crate) fn low(self) -> Vec2 {
        Vec2::new(value(self.low[0]), value(self.low[1]))
    }

    #[inline(always)]
    pub(crate) fn high(self) -> Vec2 {
        Vec2::new(value(self.high[0]), value(self.high[1]))
    }
}

#[inline(always)]
const fn key(value: f32) -> i32 {
    flip(value.to_bits() as i32)
}

#[inline(always)]
const fn value(key: i32) -> f32 {
    f32::from_bits(flip(key) as u32)
}

/// Reverses the order of the negative numbers, and undoes that.
#[inline(always)]
const fn flip(bits: i32) -> i32 {
    bits ^ ((bits >> 31) & i32::MAX)
}
