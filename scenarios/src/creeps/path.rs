//! A path as a string of direction digits.

use super::tile::Direction;

/// The most steps of a path. With its two counts, a path then fills one cache line. Few ways across a
/// room are longer.
const MAX_STEPS: usize = 124;

/// A path's digits, two to a byte, of which a step consumes the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C)]
pub(super) struct Path {
    taken: u8,
    steps: u8,
    digits: [u8; MAX_STEPS / 2],
}

impl Path {
    pub(super) const EMPTY: Self = Self { taken: 0, steps: 0, digits: [0; MAX_STEPS / 2] };

    pub(super) const fn is_spent(&self) -> bool {
        self.taken == self.steps
    }

    pub(super) fn peek(&self) -> Option<Direction> {
        (!self.is_spent()).then(|| self.digit(self.taken))
    }

    pub(super) fn consume(&mut self) {
        self.taken += 1;
    }

    pub(super) const fn taken(&self) -> u8 {
        self.taken
    }

    pub(super) const fn set_taken(&mut self, taken: u8) {
        self.taken = taken;
    }

    /// The next 31 digits or more, the first in the lowest four bits. Those past the end are 0.
    #[inline]
    pub(super) fn upcoming(&self) -> u128 {
        let first = usize::from(self.taken / 2).min(self.digits.len() - size_of::<u128>());
        let bytes = self.digits[first..].first_chunk().expect("`first` leaves room for a chunk");
        u128::from_le_bytes(*bytes).unbounded_shr(4 * (u32::from(self.taken) - 2 * first as u32))
    }

    /// The digits that are left.
    pub(super) fn iter(&self) -> impl Iterator<Item = Direction> {
        (self.taken..self.steps).map(|step| self.digit(step))
    }

    fn digit(&self, step: u8) -> Direction {
        self.digits[usize::from(step / 2)] >> (step % 2 * 4) & 15
    }
}

/// Keeps as many steps as fit. A creep that has walked them plans again.
impl FromIterator<Direction> for Path {
    fn from_iter<I: IntoIterator<Item = Direction>>(directions: I) -> Self {
        let mut path = Self::EMPTY;
        for (step, direction) in directions.into_iter().take(MAX_STEPS).enumerate() {
            path.digits[step / 2] |= direction << (step % 2 * 4);
            path.steps += 1;
        }
        path
    }
}
