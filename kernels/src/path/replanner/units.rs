//! The integer costs of steps in landmark tables, and in the searches that read them.

use glam::IVec2;

use crate::path::{
    Directions,
    cost::{Counts, DIAGONAL, STRAIGHT},
};

/// The costs of the two kinds of step. Their ratio is a convergent of √2 from below.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Units {
    pub(super) straight: u64,
    pub(super) diagonal: u64,
}

/// Brings [`Units::FINE`] near to [`Units::EXACT`], so that one queue suits both.
const SHORT_SCALE: u64 = 1 << 15;

/// A cost in [`Units::SHORT`] below this has fewer diagonal steps than a fine straight step costs,
/// and so has every rival to it. They then order as their real values do.
const SHORT_LIMIT: u64 = SHORT_SCALE << 30;

impl Units {
    /// For a table whose distances stay under 32,000 tiles.
    pub(super) const FINE: Self = Self { straight: 33_461, diagonal: 47_321 };
    /// For a table of up to 37 million tiles.
    pub(super) const COARSE: Self = Self { straight: 29, diagonal: 41 };
    /// For a search whose estimates are a fine table's, unrounded. Equally short paths then tie, and the
    /// search follows one of them and not all.
    pub(super) const SHORT: Self =
        Self { straight: Self::FINE.straight * SHORT_SCALE, diagonal: Self::FINE.diagonal * SHORT_SCALE };
    /// For a search of any length.
    pub(super) const EXACT: Self = Self { straight: STRAIGHT, diagonal: DIAGONAL };

    /// The cost of covering `offset` on plain ground with nothing in the way.
    #[inline]
    pub(super) fn across(self, offset: IVec2, directions: Directions) -> u64 {
        let aside =
            if directions == Directions::Four { self.straight } else { self.diagonal - self.straight };
        let offset = offset.abs();
        offset.max_element() as u64 * self.straight + offset.min_element() as u64 * aside
    }

    /// The steps of a least `cost` in [`Self::SHORT`] or [`Self::EXACT`], unless it is too high to be sure of.
    #[inline]
    pub(super) fn counts(self, cost: u64) -> Option<Counts> {
        if self == Self::EXACT {
            return Some(Counts::of(cost));
        }
        (cost < SHORT_LIMIT)
            .then(|| Counts::in_units(cost / SHORT_SCALE, Self::FINE.straight, Self::FINE.diagonal))
    }
}

// Pell's equation, which `Counts::in_units` needs.
const _: () = assert!(Units::FINE.diagonal.pow(2) + 1 == 2 * Units::FINE.straight.pow(2));
// Scaled up by the ratio of straight steps, a table still never overestimates.
const _: () = assert!(STRAIGHT / Units::FINE.straight * Units::FINE.diagonal <= DIAGONAL);
const _: () = assert!(STRAIGHT / Units::COARSE.straight * Units::COARSE.diagonal <= DIAGONAL);
