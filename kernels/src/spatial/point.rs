//! What the spatial kernels share: a point with an id, and the order in which points win.

use glam::Vec2;

/// A position, and the index that the caller knows it by.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(crate) struct Point {
    pub(crate) position: Vec2,
    pub(crate) id: u32,
}

impl Point {
    /// A removed point. Its rank from anywhere is NaN, which beats nothing.
    pub(crate) const REMOVED: Self = Self { position: Vec2::NAN, id: Rank::NO_ID };

    /// `positions` with ids from `first` on.
    #[inline(always)]
    pub(crate) fn numbered(
        first: usize,
        positions: impl Iterator<Item = Vec2>,
    ) -> impl Iterator<Item = Self> {
        positions.enumerate().map(move |(index, position)| Self { position, id: (first + index) as u32 })
    }

    #[inline(always)]
    pub(crate) fn rank(self, from: Vec2) -> Rank {
        let dx = self.position.x - from.x;
        let dy = self.position.y - from.y;
        Rank::new(dx * dx + dy * dy, self.id)
    }
}

/// A squared distance, then an id, in one number: the lowest rank is the nearest point with the
/// lowest id. Floats that are not negative sort as their bits do, and NaN sorts after them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank(u64);

impl Rank {
    /// The id of no point.
    pub(crate) const NO_ID: u32 = u32::MAX;
    /// The rank that every point beats.
    pub(crate) const ANYWHERE: Self = Self::limit(f32::INFINITY);
    /// A rank that never wins.
    pub(crate) const LAST: Self = Self(u64::MAX);

    #[inline(always)]
    pub(crate) const fn new(distance_squared: f32, id: u32) -> Self {
        Self((distance_squared.to_bits() as u64) << 32 | id as u64)
    }

    /// The rank that every point within `radius` beats, and no other.
    #[inline(always)]
    pub(crate) const fn limit(radius: f32) -> Self {
        Self::new(radius * radius, Self::NO_ID)
    }

    #[inline(always)]
    pub(crate) fn distance_squared(self) -> f32 {
        f32::from_bits((self.0 >> 32) as u32)
    }

    #[inline(always)]
    pub(crate) fn id(self) -> Option<u32> {
        Some(self.0 as u32).filter(|&id| id != Self::NO_ID)
    }

    /// The id as the kernels write it: −1 for no point.
    #[inline(always)]
    pub(crate) fn answer(self) -> i32 {
        self.0 as i32
    }

    /// How far along one axis a point that beats this rank can lie. The factor covers the rounding
    /// of a difference and of its square, and the term covers a square that underflows.
    #[inline(always)]
    pub(crate) fn reach(self) -> f32 {
        self.distance_squared().sqrt() * (1.0 + 4.0 * f32::EPSILON) + 1e-22
    }
}

/// Panics unless each of `count` points can be named by an `i32`.
pub(crate) fn assert_ids_fit(count: usize) {
    assert!(i32::try_from(count).is_ok(), "{count} points are more than an i32 can index");
}

/// The integer nearest to `value`, modulo 2³², for values within ±2⁵¹. The sum has no bits left
/// for a fraction. Unlike a cast, which saturates, this vectorises on every instruction set.
#[inline(always)]
pub(crate) fn round_wrapping(value: f64) -> u32 {
    (value + (3_u64 << 51) as f64).to_bits() as u32
}

/// `value` held to `low..=high`, in two instructions. NaN becomes `low`.
#[inline(always)]
pub(crate) fn confine<T: PartialOrd>(value: T, low: T, high: T) -> T {
    let value = if value > low { value } else { low };
    if value < high { value } else { high }
}
