//! A bit for each cell that has a thing nearby, so that most probes need not search for things.

use glam::I64Vec2;

use crate::carts::{
    geometry::{APPROXIMATION_ERROR, Position, TILE_BITS, units},
    parameters::LONGEST_PERIOD,
    rules::things::NOTICED_TILES,
    thing::Thing,
    vehicle::Kind,
};

/// No probe notices a thing further than this from the vehicle, in the units of a position.
const REACH: i64 =
    units(NOTICED_TILES + LONGEST_PERIOD as f32 * Kind::LARGEST.speed() as f32 + APPROXIMATION_ERROR);

/// A cell is 16 tiles wide, so the reach of a thing covers at most 2×2 of them.
const CELL_BITS: u32 = TILE_BITS + 4;
const _: () = assert!(2 * REACH <= 1 << CELL_BITS);

/// The cells by hash. There is a power of two of words.
#[derive(Debug)]
pub(super) struct Marks(Vec<u64>);

impl Marks {
    /// About a bit for each of so many `vehicles`. With the default trees, one in forty is set.
    pub(super) fn new(vehicles: usize, things: &[Thing]) -> Self {
        let mut marks = Self(vec![0; (vehicles / 64).next_power_of_two().max(64)]);
        marks.rebuild(things);
        marks
    }

    pub(super) fn rebuild(&mut self, things: &[Thing]) {
        self.0.fill(0);
        for thing in things {
            for corner in [[-REACH, -REACH], [REACH, -REACH], [-REACH, REACH], [REACH, REACH]] {
                let (word, bit) = self.word_and_bit(Position(thing.position.0 + I64Vec2::from(corner)));
                self.0[word] |= bit;
            }
        }
    }

    /// Whether a vehicle at `position` could notice a thing.
    #[inline(always)]
    pub(super) fn is_marked(&self, position: Position) -> bool {
        let (word, bit) = self.word_and_bit(position);
        self.0[word] & bit != 0
    }

    /// Cells in a row share words, as nearby probes do.
    #[inline(always)]
    fn word_and_bit(&self, position: Position) -> (usize, u64) {
        let cell = (position.0 >> CELL_BITS).as_uvec2();
        let bit = cell.y.wrapping_mul(0x9e37_79b9).wrapping_add(cell.x) as usize;
        ((bit / 64) & (self.0.len() - 1), 1 << (bit % 64))
    }
}
