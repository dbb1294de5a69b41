//! Loops over 64 values that the compiler makes vector code of, on any processor.

use std::{
    hint::black_box,
    ops::{Add, Mul},
};

use crate::scenario::bits::set_of;

/// The values in a run, so that a set of them is a `u64`.
pub(super) const LANES: usize = 64;

pub(super) type Lanes<T> = [T; LANES];

/// 1 in each lane for which `holds` is true, and 0 in the others.
#[inline(always)]
pub(super) fn flags(holds: impl Fn(usize) -> bool) -> Lanes<u8> {
    let mut flags = [0; LANES];
    for (lane, flag) in flags.iter_mut().enumerate() {
        *flag = u8::from(holds(lane));
    }
    // Without this barrier, the compiler merges the loop with the next one, and may leave both scalar.
    black_box(&mut flags);
    flags
}

/// The set of the lanes for which `holds` is true.
#[inline(always)]
pub(super) fn lanes_where(holds: impl Fn(usize) -> bool) -> u64 {
    set_of(&flags(holds))
}

/// Chooses by arithmetic, since a choice between two loads can be compiled to a gather or a branch.
#[inline(always)]
pub(super) fn select<T>(is_first: bool, first: T, second: T) -> T
where
    T: From<bool> + Mul<Output = T> + Add<Output = T>,
{
    T::from(is_first) * first + T::from(!is_first) * second
}
