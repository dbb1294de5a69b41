//! A test of 64 items as one word, in a form that compiles to vector code for every instruction set.

/// Multiplying by this gathers the lowest bits of eight bytes in the highest byte.
const GATHER: u64 = 0x0102_0408_1020_4080;

/// A bit for each of `items` that passes `test`.
#[inline(always)]
pub(crate) fn bits_where<T: Copy>(items: &[T; 64], test: impl Fn(T) -> bool) -> u64 {
    let mut flags = [0; 64];
    for (flag, &item) in flags.iter_mut().zip(items) {
        *flag = u8::from(test(item));
    }
    // Without this barrier the compiler joins the two loops, and makes scalar code of them.
    set_of(std::hint::black_box(&flags))
}

/// A bit for each of `flags`, which are 0 or 1.
#[inline(always)]
pub(crate) fn set_of(flags: &[u8; 64]) -> u64 {
    let mut bits = 0;
    for (index, &eight) in flags.as_chunks().0.iter().enumerate() {
        bits |= u64::from_le_bytes(eight).wrapping_mul(GATHER) >> 56 << (8 * index);
    }
    bits
}
