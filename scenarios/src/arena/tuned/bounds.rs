//! Boxes around points.

use glam::Vec2;

/// A box, as the bits of its corners.
///
/// Floats from 0 up sort as their bits do. [`GONE`](crate::arena::body::GONE) is above them all as a
/// `u32` and below them all as an `i32`, so it never counts.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds {
    low: [u32; 2],
    high: [i32; 2],
}

impl Bounds {
    pub(super) const EMPTY: Self = Self { low: [f32::INFINITY.to_bits(); 2], high: [0; 2] };

    #[inline(always)]
    pub(super) fn of(points: impl Iterator<Item = Vec2>) -> Self {
        let mut bounds = Self::EMPTY;
        points.for_each(|point| bounds.cover(point));
        bounds
    }

    #[inline(always)]
    pub(super) fn cover(&mut self, point: Vec2) {
        for (axis, bits) in [point.x.to_bits(), point.y.to_bits()].into_iter().enumerate() {
            self.low[axis] = self.low[axis].min(bits);
            self.high[axis] = self.high[axis].max(bits as i32);
        }
    }

    #[inline(always)]
    pub(super) fn joined(self, other: Self) -> Self {
        Self {
            low: [0, 1].map(|axis| self.low[axis].min(other.low[axis])),
            high: [0, 1].map(|axis| self.high[axis].max(other.high[axis])),
        }
    }

    /// The box with a `margin` all round, as far as that is not below 0.
    pub(super) fn widened(self, margin: f32) -> Self {
        Self {
            low: self.low.map(|bits| (f32::from_bits(bits) - margin).max(0.0).to_bits()),
            high: self.high.map(|bits| (f32::from_bits(bits as u32) + margin).to_bits() as i32),
        }
    }

    #[inline(always)]
    pub(super) fn meets(self, other: Self) -> bool {
        let on = |axis: usize| {
            (self.low[axis] as i32 <= other.high[axis]) & (other.low[axis] as i32 <= self.high[axis])
        };
        on(0) & on(1)
    }

    #[inline(always)]
    pub(super) fn holds(self, point: Vec2) -> bool {
        let on = |axis: usize, bits: i32| (self.low[axis] as i32 <= bits) & (bits <= self.high[axis]);
        on(0, point.x.to_bits() as i32) & on(1, point.y.to_bits() as i32)
    }
}
