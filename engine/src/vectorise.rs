//! One loop body for every instruction set.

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
