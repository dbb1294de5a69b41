//! Hints that start loading a cache line, on x86-64 and Arm. Elsewhere they do nothing.
#![allow(unsafe_code)]

/// Starts loading the cache line of `items[index]`. The index may be out of bounds.
#[inline(always)]
pub fn prefetch<T>(items: &[T], index: usize) {
    hint::<1>(items.as_ptr().wrapping_add(index).cast());
}

/// As [`prefetch`], but only as far as the level 2 cache. It suits a line that is wanted hundreds
/// of loads from now, which would be pushed out of level 1 by then.
#[inline(always)]
pub fn prefetch_far<T>(items: &[T], index: usize) {
    hint::<2>(items.as_ptr().wrapping_add(index).cast());
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn hint<const LEVEL: u8>(address: *const i8) {
    use std::arch::x86_64::{_MM_HINT_T0, _MM_HINT_T1, _mm_prefetch};

    // SAFETY: SSE is part of x86-64, and a prefetch never faults, whatever the address.
    unsafe {
        if LEVEL == 1 { _mm_prefetch::<_MM_HINT_T0>(address) } else { _mm_prefetch::<_MM_HINT_T1>(address) }
    }
}

/// Stable Rust has no intrinsic for it.
#[cfg(target_arch = "aarch64")]
#[inline(always)]
fn hint<const LEVEL: u8>(address: *const i8) {
    // SAFETY: a prefetch never faults, whatever the address, and changes neither memory, registers nor flags.
    unsafe {
        std::arch::asm!(
            "prfm pldl{level}keep, [{address}]",
            level = const LEVEL,
            address = in(reg) address.addr(),
            options(nomem, nostack, preserves_flags),
        );
    }
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
#[inline(always)]
fn hint<const LEVEL: u8>(_: *const i8) {}
