//! What the lists of the nearest are sorted by.

use crate::neighbours::tree::NO_AGENT;

/// A place in a list, made from the bits of a squared distance and an id.
pub(crate) trait Key: Copy + Default + PartialOrd {
    /// Whether it holds the id, and so settles ties.
    const HAS_ID: bool;

    fn new(distance_bits: u32, id: u32) -> Self;
    fn distance_bits(self) -> u32;
    fn id(self) -> u32;
}

/// The distance alone, which is several times faster to sort.
impl Key for u32 {
    const HAS_ID: bool = false;

    #[inline(always)]
    fn new(distance_bits: u32, _: u32) -> Self {
        distance_bits
    }

    #[inline(always)]
    fn distance_bits(self) -> u32 {
        self
    }

    #[inline(always)]
    fn id(self) -> u32 {
        NO_AGENT
    }
}

/// Added to the bits of a distance, it keeps a key from being subnormal.
const BIAS: u32 = 1 << 20;

/// The distance and then the id, as the bits of a positive float. Floats have a minimum and a maximum
/// instruction at every vector level, and 64-bit integers have none in AVX2 or NEON.
impl Key for f64 {
    const HAS_ID: bool = true;

    #[inline(always)]
    fn new(distance_bits: u32, id: u32) -> Self {
        Self::from_bits(u64::from(distance_bits + BIAS) << 32 | u64::from(id))
    }

    #[inline(always)]
    fn distance_bits(self) -> u32 {
        (self.to_bits() >> 32) as u32 - BIAS
    }

    #[inline(always)]
    fn id(self) -> u32 {
        self.to_bits() as u32
    }
}
