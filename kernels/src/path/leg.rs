//! Directions, and straight stretches of path in two bytes each.

use glam::IVec2;

/// The eight steps, clockwise from up. An index into this is a direction; odd ones are diagonal.
pub(super) const STEPS: [IVec2; 8] = [
    IVec2::new(0, -1),
    IVec2::new(1, -1),
    IVec2::new(1, 0),
    IVec2::new(1, 1),
    IVec2::new(0, 1),
    IVec2::new(-1, 1),
    IVec2::new(-1, 0),
    IVec2::new(-1, -1),
];

pub(super) const UP: usize = 0;
pub(super) const RIGHT: usize = 2;
pub(super) const DOWN: usize = 4;
pub(super) const LEFT: usize = 6;

#[inline]
pub(super) fn opposite(direction: usize) -> usize {
    direction ^ 4
}

/// The direction with the same signs as `offset`. That of zero is `UP`.
#[inline]
pub(super) fn direction_of(offset: IVec2) -> usize {
    const BY_SIGNS: [u8; 9] = [7, 0, 1, 6, 0, 2, 5, 4, 3];
    usize::from(BY_SIGNS[(offset.y.signum() * 3 + offset.x.signum() + 4) as usize])
}

/// The way across `offset` that takes its diagonal steps first, as two (direction, steps).
#[inline]
pub(super) fn diagonal_first(offset: IVec2) -> [(usize, u32); 2] {
    let diagonal = offset.abs().min_element();
    let rest = offset - offset.signum() * diagonal;
    [(direction_of(offset), diagonal as u32), (direction_of(rest), rest.abs().max_element() as u32)]
}

/// A direction and a number of steps. Being relative, stored legs can be copied into any path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Leg(u16);

impl Leg {
    pub(super) const MAX_STEPS: u32 = (1 << 13) - 1;
    pub(super) const NONE: Self = Self(0);

    #[inline]
    pub(super) fn new(direction: usize, steps: u32) -> Self {
        debug_assert!(steps <= Self::MAX_STEPS);
        Self((direction as u16) << 13 | steps as u16)
    }

    /// This leg with one more step, unless it has the most.
    #[inline]
    pub(super) fn longer(self) -> Self {
        Self(self.0 + u16::from(self.steps() < Self::MAX_STEPS))
    }

    /// A first leg for the path that takes one step in `direction` and goes on with this leg.
    #[inline]
    pub(super) fn preceded_by(self, direction: usize) -> Self {
        if self.direction() == direction { self.longer() } else { Self::new(direction, 1) }
    }

    #[inline]
    pub(super) fn direction(self) -> usize {
        usize::from(self.0 >> 13)
    }

    #[inline]
    pub(super) fn steps(self) -> u32 {
        u32::from(self.0) & Self::MAX_STEPS
    }

    #[inline]
    pub(super) fn offset(self) -> IVec2 {
        STEPS[self.direction()] * self.steps() as i32
    }
}
