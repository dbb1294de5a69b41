//! The parts of a counting sort.

use std::mem;

/// Turns each count into the sum of `first` and the counts before it.
#[inline(always)]
pub(crate) fn counts_to_starts(counts: &mut [u32], first: u32) {
    let mut next = first;
    for count in counts {
        next += mem::replace(count, next);
    }
}

/// The next free place of a bucket. Once all are taken, the bucket's start has become its end.
#[inline(always)]
pub(crate) fn take_place(next: &mut u32) -> usize {
    mem::replace(next, *next + 1) as usize
}

/// Resizes a buffer as large as the input, which doubling could leave half empty.
pub(crate) fn resize_exactly<T: Default>(buffer: &mut Vec<T>, length: usize) {
    buffer.reserve_exact(length.saturating_sub(buffer.len()));
    buffer.resize_with(length, T::default);
}

/// The first `length` items of a buffer that never shrinks, and so is seldom cleared.
#[inline(always)]
pub(crate) fn first_items<T: Default>(buffer: &mut Vec<T>, length: usize) -> &mut [T] {
    if buffer.len() < length {
        resize_exactly(buffer, length + length / 8);
    }
    &mut buffer[..length]
}
