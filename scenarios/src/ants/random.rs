//! The one random number that an ant uses in a tick.

use swarmbench_engine::Random;

/// The streams of [`Random`] that the world draws on. Each stream is one bit above any index.
pub(super) const WALK_STREAM: u64 = 1 << 40;
pub(super) const BIRTH_STREAM: u64 = 1 << 41;
pub(super) const PILE_STREAM: u64 = 1 << 42;
pub(super) const MEAL_STREAM: u64 = 1 << 43;

/// The rolls of all ants at one tick.
///
/// [`Random`] multiplies 64-bit numbers, which AVX2 and NEON cannot, so it only makes two keys a
/// tick. An ant's roll is a 32-bit hash of its id under them.
#[derive(Clone, Copy, Debug)]
pub(super) struct TickRandom([u32; 2]);

/// Sixteen random bits.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Roll(u16);

impl TickRandom {
    pub(super) fn new(seed: u64, tick: u64) -> Self {
        let keys = Random::new(seed, WALK_STREAM, tick).next_u64();
        Self([keys as u32, (keys >> 32) as u32])
    }

    /// The multipliers are 2³² over the golden ratio and the two of MurmurHash3's finaliser.
    #[inline(always)]
    pub(super) const fn roll(self, id: u32) -> Roll {
        let bits = (id ^ self.0[0]).wrapping_mul(0x9e37_79b1);
        let bits = (bits ^ bits >> 16).wrapping_add(self.0[1]).wrapping_mul(0x85eb_ca6b);
        Roll(((bits ^ bits >> 13).wrapping_mul(0xc2b2_ae35) >> 16) as u16)
    }
}

impl Roll {
    /// A number in `0..bound`, or 0 when `bound` is 0.
    #[inline(always)]
    pub(super) const fn below(self, bound: u16) -> u16 {
        ((self.0 as u32 * bound as u32) >> 16) as u16
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_roll_says_nothing_of_the_next_ant_or_the_next_tick() {
        let mut counts = [0; 64];
        for tick in 0..64 {
            let now = TickRandom::new(1, tick);
            let next = TickRandom::new(1, tick + 1);
            for id in 0..4000 {
                let rolls = [now.roll(id), now.roll(id + 1), next.roll(id)];
                counts[rolls.iter().fold(0, |cell, roll| cell * 4 + usize::from(roll.below(4)))] += 1;
            }
        }
        // Four standard deviations either side of 4,000.
        assert!(counts.iter().all(|count| (3750..4250).contains(count)), "{counts:?}");
    }
}
