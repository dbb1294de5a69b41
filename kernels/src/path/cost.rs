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

/// The one formula by which counts of steps become a float.
#[inline]
pub(super) fn length_of_counts(straight: u64, diagonal: u64) -> f64 {
    straight as f64 + diagonal as f64 * SQRT_2
}

/// Recovers the two counts from an integer cost, and gives their length.
#[inline]
pub(super) fn length(cost: u64) -> f64 {
    let diagonal = cost % STRAIGHT * (2 * STRAIGHT - DIAGONAL) % STRAIGHT;
    length_of_counts((cost - diagonal * DIAGONAL) / STRAIGHT, diagonal)
}

/// The cost of covering `offset` with nothing in the way.
#[inline]
pub(super) fn octile(offset: IVec2) -> u64 {
    let offset = offset.abs();
    offset.max_element() as u64 * STRAIGHT + offset.min_element() as u64 * (DIAGONAL - STRAIGHT)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_survive_the_round_trip() {
        for (straight, diagonal) in [(0, 0), (1, 0), (0, 1), (7, 5), (1 << 29, 3), (3, 1 << 28)] {
            let cost = straight * STRAIGHT + diagonal * DIAGONAL;
            assert_eq!(length(cost), length_of_counts(straight, diagonal));
        }
    }

    #[test]
    fn the_closest_calls_order_as_real_numbers_do() {
        let (mut straight, mut diagonal) = (1_u64, 1_u64);
        while diagonal < STRAIGHT {
            let exact = (straight * straight).cmp(&(2 * diagonal * diagonal));
            assert_eq!((straight * STRAIGHT).cmp(&(diagonal * DIAGONAL)), exact);
            (straight, diagonal) = (straight + 2 * diagonal, straight + diagonal);
        }
    }
}
