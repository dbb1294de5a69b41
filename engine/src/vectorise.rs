//! One loop body for every instruction set, and the cache hints that the kernels need.

/// Runs `body`, compiled for the instructions that [`Simd::active`](crate::Simd::active) names.
///
/// Only code that is inlined gains, so mark the closure and the functions that hold its loops
/// `#[inline(always)]`. Call it inside a rayon job, not around one. Rust never fuses or reorders
/// float operations, so every instruction set gives the same bits.
///
/// ```
/// let mut health = [100_u16; 1000];
/// swarmbench_engine::vectorised(
///     #[inline(always)]
///     || health.iter_mut().for_each(|health| *health = health.saturating_sub(30)),
/// );
/// assert_eq!(health, [70; 1000]);
/// ```
#[inline]
#[allow(unsafe_code)]
pub fn vectorised<R>(body: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    {
        use crate::Simd;

        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn avx2<R>(body: impl FnOnce() -> R) -> R {
            body()
        }
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512bw,avx512dq,avx512vl")]
        fn avx512<R>(body: impl FnOnce() -> R) -> R {
            body()
        }
        match Simd::active() {
            // SAFETY: `Simd::detect` answers `Avx2` only after finding each feature that `avx2` enables.
            Simd::Avx2 => return unsafe { avx2(body) },
            // SAFETY: likewise for `Avx512` and `avx512`.
            Simd::Avx512 => return unsafe { avx512(body) },
            Simd::Portable | Simd::Neon => {}
        }
    }
    // NEON is part of every aarch64 target, so the plain body already uses it.
    body()
}

/// Starts loading the cache line of `items[index]`. The index may be out of bounds.
///
/// Does nothing outside x86-64, where stable Rust has no such hint.
#[inline(always)]
#[allow(unsafe_code)]
pub fn prefetch<T>(items: &[T], index: usize) {
    let address = items.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of x86-64, and a prefetch never faults, whatever the address.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// As [`prefetch`], but only as far as the level 2 cache. It suits a line that is wanted hundreds
/// of loads from now, which would be pushed out of level 1 by then.
#[inline(always)]
#[allow(unsafe_code)]
pub fn prefetch_far<T>(items: &[T], index: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: as in `prefetch`.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T1>(items.as_ptr().wrapping_add(index).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (items, index);
}
