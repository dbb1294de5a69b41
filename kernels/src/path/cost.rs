//! Costs of the form `straight + diagonal × √2` as integers that compare exactly.
//!
//! `DIAGONAL / STRAIGHT` is a convergent of √2, so no fraction with a smaller denominator lies
//! between the two. Two costs therefore order as their real values do while their diagonal counts
//! differ by less than `STRAIGHT`, which is more than a map's weights may add up to.

use std::f64::consts::SQRT_2;

use glam::IVec2;

pub(super) const STRAIGHT: u64 = 1_311_738_121;
pub(super) const DIAGONAL: u64 = 1_855_077_841;

/// No path. Three of these still add up without overflow.
pub(super) const NEVER: u64 = 1 << 62;

// Pell's equation, which also makes DIAGONAL the negative of its own inverse modulo STRAIGHT.
const _: () = assert!(DIAGONAL * DIAGONAL + 1 == 2 * STRAIGHT * STRAIGHT);

/// The straight and the diagonal steps of a path, each counted as often as its weight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Counts {
    pub(super) straight: u64,
    pub(super) diagonal: u64,
}

impl Counts {
    /// Recovers the two counts from an integer cost.
    #[inline]
    pub(super) fn of(cost: u64) -> Self {
        Self::in_units(cost, STRAIGHT, DIAGONAL)
    }

    /// As [`Self::of`], for any two costs of a step that solve the same equation.
    #[inline(always)]
    pub(super) fn in_units(cost: u64, straight_cost: u64, diagonal_cost: u64) -> Self {
        let diagonal = cost % straight_cost * (2 * straight_cost - diagonal_cost) % straight_cost;
        Self { straight: (cost - diagonal * diagonal_cost) / straight_cost, diagonal }
    }

    #[inline]
    pub(super) fn times(self, weight: u8) -> Self {
        Self { straight: self.straight * u64::from(weight), diagonal: self.diagonal * u64::from(weight) }
    }

    /// The one formula by which counts of steps become a float.
    #[inline]
    pub(super) fn length(self) -> f64 {
        self.straight as f64 + self.diagonal as f64 * SQRT_2
    }
}

/// The cost of covering an offset on plain ground with nothing in the way.
#[derive(Clone, Copy, Debug)]
pub(super) struct Metric {
    /// What each tile along the offset's longer axis adds, and each along its shorter one.
    ahead: u64,
    aside: u64,
}

impl Metric {
    pub(super) const OCTILE: Self = Self { ahead: STRAIGHT, aside: DIAGONAL - STRAIGHT };
    pub(super) const MANHATTAN: Self = Self { ahead: STRAIGHT, aside: STRAIGHT };
    pub(super) const CHEBYSHEV: Self = Self { ahead: STRAIGHT, aside: 0 };

    pub(super) fn times(self, factor: u64) -> Self {
        Self { ahead: self.ahead * factor, aside: self.aside * factor }
    }

    #[inline]
    pub(super) fn cost(self, offset: IVec2) -> u64 {
        let offset = offset.abs();
        offset.max_element() as u64 * self.ahead + offset.min_element() as u64 * self.aside
    }
}

#[inline]
pub(super) fn octile(offset: IVec2) -> u64 {
    Metric::OCTILE.cost(offset)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_survive_the_round_trip() {
        for (straight, diagonal) in [(0, 0), (1, 0), (0, 1), (7, 5), (1 << 29, 3), (3, 1 << 28)] {
            let cost = straight * STRAIGHT + diagonal * DIAGONAL;
            assert_eq!(Counts::of(cost), Counts { straight, diagonal });
        }
    }

    #[test]
    fn the_closest_calls_order_as_real_numbers_do() {
        let mut straight = 1_u64;
        let mut diagonal = 1_u64;
        while diagonal < STRAIGHT {
            let exact = (straight * straight).cmp(&(2 * diagonal * diagonal));
            assert_eq!((straight * STRAIGHT).cmp(&(diagonal * DIAGONAL)), exact);
            (straight, diagonal) = (straight + 2 * diagonal, straight + diagonal);
        }
    }
}
