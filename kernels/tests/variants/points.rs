//! The spreads of points on which spatial indexes usually break.

use glam::{Vec2, vec2};
use proptest::{prelude::*, sample::select};
use swarmbench_engine::Random;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Spread {
    Even,
    OneSpot,
    Row,
    Column,
    Diagonal,
    FarClusters,
    OneOutlier,
    PileInAField,
    /// Multiples of 0.5: many ties, many points on cell borders and at exactly a radius.
    Lattice,
    /// Every magnitude of `f32`, so that squares underflow and overflow.
    AnyMagnitude,
    Minute,
}

impl Spread {
    pub(crate) const ALL: [Self; 11] = [
        Self::Even,
        Self::OneSpot,
        Self::Row,
        Self::Column,
        Self::Diagonal,
        Self::FarClusters,
        Self::OneOutlier,
        Self::PileInAField,
        Self::Lattice,
        Self::AnyMagnitude,
        Self::Minute,
    ];

    /// `count` points around the origin, about one to four square tiles where they are not crowded.
    pub(crate) fn points(self, count: usize, seed: u64) -> Vec<Vec2> {
        let side = 2.0 * (count as f32).sqrt();
        let point = |index: usize| {
            let mut random = Random::new(seed, index as u64, 0);
            let even = (vec2(random.unit() as f32, random.unit() as f32) - 0.5) * side;
            match self {
                Self::OneSpot => vec2(-7.25, 3.0),
                Self::Row => even.with_y(-1.5),
                Self::Column => even.with_x(3.0),
                Self::Diagonal => even.with_y(even.x),
                Self::FarClusters if index % 2 == 1 => even + vec2(1e9, -1e9 * (seed % 2) as f32),
                Self::OneOutlier if index == count / 2 => Vec2::splat(-1e9),
                Self::PileInAField if index % 3 == 1 => Vec2::ONE,
                Self::Lattice => even.round() * 0.5,
                Self::AnyMagnitude => even.map(|sign| f32::from_bits(random_bits(seed, sign)).copysign(sign)),
                Self::Minute => even * 1e-23,
                _ => even,
            }
        };
        (0..count).map(point).collect()
    }

    /// As [`Self::points`], as arrays. A third coordinate makes a box of a square, and leaves a line a line.
    pub(crate) fn positions<const D: usize>(self, count: usize, seed: u64) -> Vec<[f32; D]> {
        let height = match self {
            Self::Even | Self::OneOutlier => 0.05,
            Self::Lattice => 0.125,
            _ => 1.0,
        };
        let points = self.points(count, seed).into_iter().zip(self.points(count, !seed));
        let position = |(point, other): (Vec2, Vec2)| match self {
            Self::Row | Self::Column | Self::Diagonal => [point.x, point.y, point.y],
            _ => [point.x, point.y, other.x * height],
        };
        points.map(position).map(|position| std::array::from_fn(|axis| position[axis])).collect()
    }
}

/// The bits of a finite float that is not negative.
fn random_bits(seed: u64, salt: f32) -> u32 {
    Random::new(seed, salt.to_bits().into(), 1).below(f32::INFINITY.to_bits().into()) as u32
}

pub(crate) fn spread() -> impl Strategy<Value = Spread> {
    select(&Spread::ALL[..])
}

pub(crate) fn count() -> impl Strategy<Value = usize> {
    prop_oneof![0..4_usize, 0..70_usize, 0..1200_usize]
}

/// From 0 to one whose square is infinite.
pub(crate) fn radius() -> impl Strategy<Value = f32> {
    prop_oneof![select(&[0.0, 1e-30, 0.5, 1.5, 2.5, 16.0, 1e4, 2e9, 1e19, f32::MAX][..]), 0.0..8.0_f32]
}

/// As [`radius`] without 0, and with some whose square or inverse is only just out of range.
pub(crate) fn positive_radius() -> impl Strategy<Value = f32> {
    prop_oneof![4 => radius().prop_map(|radius| radius.max(1e-44)), 1 => select(&[5e-23, 1e-20, 2e19][..])]
}
