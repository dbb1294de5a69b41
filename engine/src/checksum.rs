//! Checksums that do not depend on storage order.

use std::{fmt, iter::Sum, ops::Add};

use crate::random::mix;

/// A sum of hashed rows. Rows may be added in any order, on any thread. Not cryptographic.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Checksum(u64);

impl Checksum {
    /// The checksum of one row: `value` under the stable identity `row`.
    #[inline]
    pub const fn of_row(row: u64, value: u64) -> Self {
        Self(mix(mix(row) ^ value))
    }

    /// The checksum of `values`, each identified by its position.
    pub fn of_rows(values: impl IntoIterator<Item = u64>) -> Self {
        (0..).zip(values).map(|(row, value)| Self::of_row(row, value)).sum()
    }

    /// The checksum as a number, to be used as a row of another.
    pub const fn to_bits(self) -> u64 {
        self.0
    }
}

impl Add for Checksum {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }
}

impl Sum for Checksum {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), Add::add)
    }
}

/// Sixteen hexadecimal digits.
impl fmt::Display for Checksum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn swapped_values_and_trailing_zeros_change_it() {
        assert_ne!(Checksum::of_rows([1, 2]), Checksum::of_rows([2, 1]));
        assert_ne!(Checksum::of_rows([1, 2]), Checksum::of_rows([1, 2, 0]));
        assert_ne!(Checksum::of_rows([]), Checksum::of_rows([0]));
    }
}
