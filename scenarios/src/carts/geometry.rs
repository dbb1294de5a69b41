//! Fixed-point positions, and the stretch of road that a vehicle is about to cover.

use glam::{DVec2, I64Vec2, IVec2, Vec2};

/// The units in a tile. A step is then off by at most 2⁻³³ tiles, and the fastest fits an `i32`.
const TILE: f64 = (1_u64 << TILE_BITS) as f64;
pub(super) const TILE_BITS: u32 = 32;

/// How far from the origin a position may lie along each axis, in tiles.
pub(super) const FURTHEST: f64 = 1e6;

/// What an index adds to the radius of a search, for rounding. An `f32` at [`FURTHEST`] is off by 1/32.
pub(super) const APPROXIMATION_ERROR: f32 = 0.125;

/// A length in the units of a [`Position`].
#[inline(always)]
pub(super) const fn units(tiles: f32) -> i64 {
    (tiles * TILE as f32) as i64
}

/// A place, as exact far from the origin as near it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Position(pub(super) I64Vec2);

impl Position {
    pub(super) fn from_tiles(tiles: DVec2) -> Self {
        Self((tiles * TILE).round().as_i64vec2())
    }

    pub(super) fn tiles(self) -> DVec2 {
        self.0.as_dvec2() / TILE
    }

    /// The position in tiles, good enough for an index to find candidates by.
    #[inline(always)]
    pub(super) fn approximate(self) -> Vec2 {
        (self.0 >> 22_i32).as_ivec2().as_vec2() / 1024.0
    }

    /// The way to `other` in tiles. It is rounded after the subtraction, so is the same anywhere.
    #[inline(always)]
    pub(super) fn to(self, other: Self) -> Vec2 {
        (other.0 - self.0).as_vec2() / TILE as f32
    }

    #[inline(always)]
    pub(super) fn after(self, step: Step, ticks: i64) -> Self {
        Self(self.0 + step.0.as_i64vec2() * ticks)
    }

    #[inline(always)]
    pub(super) fn halfway_to(self, other: Self) -> Self {
        Self((self.0 + other.0) >> 1_i32)
    }
}

/// What a moving vehicle adds to its position each tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Step(pub(super) IVec2);

impl Step {
    pub(super) fn from_tiles(tiles: DVec2) -> Self {
        Self((tiles * TILE).round().as_ivec2())
    }

    #[inline(always)]
    pub(super) fn tiles(self) -> Vec2 {
        self.0.as_vec2() / TILE as f32
    }
}

/// A straight piece of road, in tiles from some nearby origin.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stretch {
    pub(super) start: Vec2,
    pub(super) along: Vec2,
}

impl Stretch {
    #[inline(always)]
    pub(super) fn end(self) -> Vec2 {
        self.start + self.along
    }

    /// Whether some part of the stretch is nearer to `point` than `reach`.
    #[inline(always)]
    pub(super) fn passes(self, point: Vec2, reach: f32) -> bool {
        let offset = point - self.start;
        let share = offset.dot(self.along) / self.along.length_squared().max(f32::MIN_POSITIVE);
        (offset - self.along * share.clamp(0.0, 1.0)).length_squared() < reach * reach
    }

    /// Whether driving the stretch closes in on `point`, to within `reach`. Driving away is always allowed.
    #[inline(always)]
    pub(super) fn runs_into(self, point: Vec2, reach: f32) -> bool {
        (point - self.start).dot(self.along) > 0.0 && self.passes(point, reach)
    }
}
