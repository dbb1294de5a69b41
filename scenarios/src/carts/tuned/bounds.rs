//! A vehicle's bounding box in four bytes, so that a few vector instructions test a whole island.
//!
//! Coordinates are half tiles, and wrap round after 128 tiles. A wrap can make two boxes seem to overlap,
//! which costs an exact test. It never hides an overlap, because no box is 32 tiles wide.

use std::ops::Range;

use swarmbench_engine::ones;

use crate::carts::geometry::{Position, TILE_BITS};
use crate::scenario::bits::bits_where;

/// The boxes that are tested at once. A list of boxes ends in so many spare ones.
pub(super) const BLOCK: usize = 64;

const SIGNS: u32 = 0x8080_8080;

/// The least x and y, and then the greatest x and y negated.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bounds(u32);

impl Bounds {
    /// The box that holds all within `margin` of the way from `a` to `b`, in the units of a position.
    #[inline(always)]
    pub(super) fn around(a: Position, b: Position, margin: i64) -> Self {
        let low = (a.0.min(b.0) - margin) >> (TILE_BITS - 1);
        let high = (a.0.max(b.0) + margin) >> (TILE_BITS - 1);
        Self(u32::from_le_bytes([low.x, low.y, -high.x, -high.y].map(|edge| edge as u8)))
    }

    #[inline(always)]
    pub(super) fn overlaps(self, other: Self) -> bool {
        // The boxes overlap if no byte of `limits` less the same byte of `other` is negative.
        let limits = u32::from_le_bytes(self.0.rotate_left(16).to_le_bytes().map(u8::wrapping_neg));
        let low_bits = (limits | SIGNS) - (other.0 & !SIGNS);
        (low_bits ^ limits ^ !other.0) & SIGNS == 0
    }

    /// Visits each of `rows` whose box among `all` overlaps this one.
    #[inline(always)]
    pub(super) fn for_each_overlap(self, all: &[Self], rows: Range<usize>, mut visit: impl FnMut(usize)) {
        for first in rows.clone().step_by(BLOCK) {
            let block = all[first..].first_chunk().expect("the list ends in spare boxes");
            let wanted = u64::MAX >> (first + BLOCK).saturating_sub(rows.end);
            for bit in ones(bits_where(block, |other| self.overlaps(other)) & wanted) {
                visit(first + bit);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::DVec2;
    use swarmbench_engine::Random;

    use super::*;

    #[test]
    fn boxes_overlap_where_their_half_tiles_do_at_any_distance_from_the_origin() {
        let mut random = Random::new(1, 0, 0);
        for _ in 0..20_000 {
            let mut spot = |tiles: f64| DVec2::new(random.unit(), random.unit()) * tiles;
            let origin = spot(2e6) - 1e6;
            let [a, b] = [(); 2].map(|()| origin + spot(40.0));
            let [a_end, b_end] = [a, b].map(|low| low + spot(20.0));
            let is_before = |low: DVec2, high: DVec2| (2.0 * low).floor().cmple((2.0 * high).floor()).all();
            let bounds = |low, high| Bounds::around(Position::from_tiles(high), Position::from_tiles(low), 0);
            assert_eq!(
                bounds(a, a_end).overlaps(bounds(b, b_end)),
                is_before(a, b_end) && is_before(b, a_end)
            );
        }
    }
}
