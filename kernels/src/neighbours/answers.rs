//! What [`Neighbours`](super::Neighbours) answers with, read by agent.

use std::{
    marker::PhantomData,
    sync::atomic::{AtomicU32, Ordering::Relaxed},
};

use super::{
    lanes::array_of,
    tree::{NO_AGENT, Rows},
};

/// A number that can be summed over neighbours: `f32`, or `i32` or `i64`, which wrap.
pub trait Term: Copy + Default + Send + Sync + 'static + sealed::Sealed {}

impl Term for f32 {}
impl Term for i32 {}
impl Term for i64 {}

mod sealed {
    /// What a sum needs of its numbers.
    pub trait Sealed {
        /// The sum of the two.
        fn plus(self, other: Self) -> Self;
        /// The number's bits, at the low end.
        fn to_u64(self) -> u64;
        /// The number with those bits.
        fn from_u64(bits: u64) -> Self;
    }

    macro_rules! number {
        ($number:ty, $bits:ty, $plus:path) => {
            impl Sealed for $number {
                #[inline(always)]
                fn plus(self, other: Self) -> Self {
                    $plus(self, other)
                }

                #[inline(always)]
                fn to_u64(self) -> u64 {
                    <$bits>::from_ne_bytes(self.to_ne_bytes()).into()
                }

                #[inline(always)]
                fn from_u64(bits: u64) -> Self {
                    Self::from_ne_bytes((bits as $bits).to_ne_bytes())
                }
            }
        };
    }

    number!(f32, u32, std::ops::Add::add);
    number!(i32, u32, i32::wrapping_add);
    number!(i64, u64, i64::wrapping_add);
}

/// Each agent's sum over its neighbours. It is fastest to read in the order of the agents.
#[derive(Debug)]
pub struct Sums<'a, T, const N: usize> {
    rows: &'a Rows,
    term: PhantomData<T>,
}

impl<'a, T: Term, const N: usize> Sums<'a, T, N> {
    const TERM_WORDS: usize = size_of::<T>() / size_of::<u32>();
    pub(super) const WORDS: usize = N * Self::TERM_WORDS;

    pub(super) fn new(rows: &'a Rows) -> Self {
        Self { rows, term: PhantomData }
    }

    #[inline(always)]
    pub(super) fn write(row: &[AtomicU32], sum: [T; N]) {
        for (index, word) in row[..Self::WORDS].iter().enumerate() {
            let bits = sum[index / Self::TERM_WORDS].to_u64() >> (index % Self::TERM_WORDS * 32);
            word.store(bits as u32, Relaxed);
        }
    }

    /// The sum of `agent`, which is its index among the positions. With no neighbours it is 0.
    ///
    /// # Panics
    ///
    /// If there is no such agent.
    #[inline]
    pub fn of(&self, agent: usize) -> [T; N] {
        let row = &self.rows.row_of(agent)[..Self::WORDS];
        array_of(|index| {
            let words = row[index * Self::TERM_WORDS..][..Self::TERM_WORDS].iter().rev();
            T::from_u64(words.fold(0, |bits, word| bits << 32 | u64::from(word.load(Relaxed))))
        })
    }
}

/// Each agent's nearest neighbours. It is fastest to read in the order of the agents.
#[derive(Debug)]
pub struct Nearest<'a> {
    pub(super) rows: &'a Rows,
}

impl Nearest<'_> {
    /// The indices of the neighbours of `agent`, nearest first. Ties go to the lowest index.
    ///
    /// # Panics
    ///
    /// If there is no such agent.
    #[inline]
    pub fn of(&self, agent: usize) -> impl Iterator<Item = usize> {
        let ids = self.rows.row_of(agent).iter().map(|word| word.load(Relaxed));
        ids.take_while(|&id| id != NO_AGENT).map(|id| id as usize)
    }
}
