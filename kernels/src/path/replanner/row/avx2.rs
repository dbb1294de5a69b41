//! The loops of [`Row`] in AVX2.
//!
//! Inside a search, the compiler unrolls the loops of sixteen and leaves them scalar. Written out, a
//! frame on Moving AI's maps takes a sixth less time.
#![allow(unsafe_code)]

use std::{arch::x86_64::*, mem::transmute};

use swarmbench_engine::Simd;

use super::{LANES, Row};

#[inline(always)]
fn is_available() -> bool {
    matches!(Simd::active(), Simd::Avx2 | Simd::Avx512)
}

#[inline(always)]
fn halves(row: &Row) -> [__m256i; 2] {
    // SAFETY: both types are 64 bytes, of which any are valid.
    unsafe { transmute::<[i32; LANES], [__m256i; 2]>(row.0) }
}

/// As [`Row::lower`], or `None` without AVX2.
#[inline(always)]
pub(super) fn lower(row: &mut Row, from: &Row, there: i32, back: i32) -> Option<bool> {
    if !is_available() {
        return None;
    }
    let [low, high] = halves(row);
    let [from_low, from_high] = halves(from);
    // SAFETY: `is_available` has just found AVX2, and the transmute is that of `halves`, reversed.
    unsafe {
        let costs = _mm256_set1_epi64x(i64::from(back) << 32 | i64::from(there));
        let new_low = _mm256_min_epi32(low, _mm256_add_epi32(from_low, costs));
        let new_high = _mm256_min_epi32(high, _mm256_add_epi32(from_high, costs));
        row.0 = transmute::<[__m256i; 2], [i32; LANES]>([new_low, new_high]);
        let changes = _mm256_or_si256(_mm256_xor_si256(low, new_low), _mm256_xor_si256(high, new_high));
        Some(_mm256_testz_si256(changes, changes) == 0)
    }
}

/// As [`Row::estimate`], or `None` without AVX2.
#[inline(always)]
pub(super) fn widest_gap(row: &Row, goal: &Row, is_directed: bool) -> Option<i32> {
    if !is_available() {
        return None;
    }
    let [low, high] = halves(row);
    let [goal_low, goal_high] = halves(goal);
    // SAFETY: `is_available` has just found AVX2.
    unsafe {
        let low = _mm256_sub_epi32(goal_low, low);
        let high = _mm256_sub_epi32(goal_high, high);
        let widest = if is_directed {
            let signs = _mm256_setr_epi32(1, -1, 1, -1, 1, -1, 1, -1);
            _mm256_max_epi32(_mm256_sign_epi32(low, signs), _mm256_sign_epi32(high, signs))
        } else {
            _mm256_max_epi32(_mm256_abs_epi32(low), _mm256_abs_epi32(high))
        };
        let widest = _mm_max_epi32(_mm256_castsi256_si128(widest), _mm256_extracti128_si256::<1>(widest));
        let widest = _mm_max_epi32(widest, _mm_shuffle_epi32::<0b0100_1110>(widest));
        let widest = _mm_max_epi32(widest, _mm_shuffle_epi32::<0b1011_0001>(widest));
        Some(_mm_cvtsi128_si32(widest).max(0))
    }
}
