//! The distances of [`Lanes16`] in AVX2, which AVX-512 machines run too.
//!
//! The compiler unrolls a loop of sixteen and then leaves its strided loads and its masks scalar.
//! Written out, the searches of `nearest` take a third less time.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use glam::Vec2;
use swarmbench_engine::Simd;

use super::{LANES, Lanes16};
use crate::spatial::point::Point;

#[inline(always)]
fn is_available() -> bool {
    matches!(Simd::active(), Simd::Avx2 | Simd::Avx512)
}

/// As [`Lanes16::least`], or `None` without AVX2.
#[inline(always)]
pub(super) fn least(shapes: Lanes16<'_>, centre: Vec2, open: u32) -> Option<(u32, u32)> {
    if !is_available() {
        return None;
    }
    // SAFETY: `is_available` has just found AVX2.
    unsafe {
        let open_lanes = _mm256_set1_epi32(open as i32);
        let bits = _mm256_setr_epi32(1, 2, 4, 8, 16, 32, 64, 128);
        let closed_low = _mm256_cmpeq_epi32(_mm256_andnot_si256(open_lanes, bits), bits);
        let closed_high =
            _mm256_cmpeq_epi32(_mm256_andnot_si256(_mm256_srli_epi32::<8>(open_lanes), bits), bits);
        let [low, high] = distances(shapes, centre);
        let low = _mm256_or_si256(_mm256_castps_si256(low), closed_low);
        let high = _mm256_or_si256(_mm256_castps_si256(high), closed_high);
        let least = _mm256_min_epu32(low, high);
        let least = _mm256_min_epu32(least, _mm256_permute2x128_si256::<1>(least, least));
        let least = _mm256_min_epu32(least, _mm256_shuffle_epi32::<0b0100_1110>(least));
        let least = _mm256_min_epu32(least, _mm256_shuffle_epi32::<0b1011_0001>(least));
        let low = _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpeq_epi32(low, least)));
        let high = _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpeq_epi32(high, least)));
        Some((_mm256_cvtsi256_si32(least) as u32, open & (low | high << 8) as u32))
    }
}

/// As [`Lanes16::within`], or `None` without AVX2.
#[inline(always)]
pub(super) fn within(shapes: Lanes16<'_>, centre: Vec2, limit: f32) -> Option<u32> {
    if !is_available() {
        return None;
    }
    // SAFETY: `is_available` has just found AVX2.
    unsafe {
        let [low, high] = distances(shapes, centre);
        let low = _mm256_movemask_ps(_mm256_cmp_ps::<_CMP_LE_OQ>(low, _mm256_set1_ps(limit)));
        let high = _mm256_movemask_ps(_mm256_cmp_ps::<_CMP_LE_OQ>(high, _mm256_set1_ps(limit)));
        Some((low | high << 8) as u32)
    }
}

/// # Safety
///
/// The processor must have AVX2. The function cannot ask for it and still be inlined always.
#[inline(always)]
unsafe fn distances(shapes: Lanes16<'_>, centre: Vec2) -> [__m256; 2] {
    const { assert!(size_of::<Point>() == 12 && LANES == 16) };
    // SAFETY: the caller vouches for AVX2. Each load is half of a 16-lane array, or a sixth of 16
    // points, which are `repr(C)` triples of x, y and id with no padding, as asserted above.
    unsafe {
        let centre_x = _mm256_set1_ps(centre.x);
        let centre_y = _mm256_set1_ps(centre.y);
        let mut distances = [_mm256_setzero_ps(); 2];
        for (first, distance) in [0, 8].into_iter().zip(&mut distances) {
            let (x, y) = match shapes {
                Lanes16::Points(points) => {
                    let words = points[first..].as_ptr().cast::<f32>();
                    let a = _mm256_loadu_ps(words);
                    let b = _mm256_loadu_ps(words.add(8));
                    let c = _mm256_loadu_ps(words.add(16));
                    // Each lane holds an x in exactly one of the three, and likewise a y.
                    let x = _mm256_blend_ps::<0b0010_0100>(_mm256_blend_ps::<0b1001_0010>(a, b), c);
                    let y = _mm256_blend_ps::<0b0100_1001>(_mm256_blend_ps::<0b0010_0100>(a, b), c);
                    (
                        _mm256_permutevar8x32_ps(x, _mm256_setr_epi32(0, 3, 6, 1, 4, 7, 2, 5)),
                        _mm256_permutevar8x32_ps(y, _mm256_setr_epi32(1, 4, 7, 2, 5, 0, 3, 6)),
                    )
                }
                Lanes16::Boxes(boxes) => {
                    let x = _mm256_max_ps(centre_x, _mm256_loadu_ps(boxes.low_x[first..].as_ptr()));
                    let y = _mm256_max_ps(centre_y, _mm256_loadu_ps(boxes.low_y[first..].as_ptr()));
                    (
                        _mm256_min_ps(x, _mm256_loadu_ps(boxes.high_x[first..].as_ptr())),
                        _mm256_min_ps(y, _mm256_loadu_ps(boxes.high_y[first..].as_ptr())),
                    )
                }
            };
            let dx = _mm256_sub_ps(x, centre_x);
            let dy = _mm256_sub_ps(y, centre_y);
            *distance = _mm256_add_ps(_mm256_mul_ps(dx, dx), _mm256_mul_ps(dy, dy));
        }
        distances
    }
}
