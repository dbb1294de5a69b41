//! Counter-based random numbers.

/// 2⁶⁴ divided by the golden ratio: the counter step of SplitMix64.
const STEP: u64 = 0x9e37_79b9_7f4a_7c15;

/// One SplitMix64 step (Steele, Lea and Flood), a bijection in which every bit moves every other.
#[inline]
pub(crate) const fn mix(value: u64) -> u64 {
    let value = value.wrapping_add(STEP);
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}

/// A stream of random numbers that depends on (seed, agent, tick) alone, never on the thread.
#[derive(Clone, Debug)]
pub struct Random {
    counter: u64,
}

impl Random {
    /// The stream of one agent at one tick.
    #[inline]
    pub const fn new(seed: u64, agent: u64, tick: u64) -> Self {
        Self { counter: mix(mix(mix(seed) ^ agent) ^ tick) }
    }

    /// The next 64 random bits.
    #[inline]
    pub fn next_u64(&mut self) -> u64 {
        let bits = mix(self.counter);
        self.counter = self.counter.wrapping_add(STEP);
        bits
    }

    /// A number in `0..bound`, or 0 when `bound` is 0.
    #[inline]
    pub fn below(&mut self, bound: u64) -> u64 {
        ((u128::from(self.next_u64()) * u128::from(bound)) >> 64) as u64
    }

    /// A number in `[0, 1)`.
    #[inline]
    pub fn unit(&mut self) -> f64 {
        (self.next_u64() >> 11) as f64 / (1_u64 << 53) as f64
    }

    /// Puts `items` in random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last as u64 + 1) as usize);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn follows_the_published_splitmix64_sequence() {
        let mut random = Random { counter: 0 };
        assert_eq!(random.next_u64(), 0xe220_a839_7b1d_cdaf);
        assert_eq!(random.next_u64(), 0x6e78_9e6a_a1b9_65f4);
    }

    #[test]
    fn seed_agent_and_tick_are_not_interchangeable() {
        let mut firsts = [(1, 0, 0), (0, 1, 0), (0, 0, 1), (0, 0, 0)]
            .map(|(seed, agent, tick)| Random::new(seed, agent, tick).next_u64());
        firsts.sort_unstable();
        assert!(firsts.windows(2).all(|pair| pair[0] != pair[1]));
    }

    #[test]
    fn a_shuffle_puts_an_item_in_every_place_equally_often() {
        let mut counts = [0; 3];
        for agent in 0..30_000 {
            let mut items = [0, 1, 2];
            Random::new(1, agent, 0).shuffle(&mut items);
            counts[items[2]] += 1;
        }
        assert!(counts.iter().all(|count| (9_600..10_400).contains(count)), "{counts:?}");
    }
}
