//! The distances of [`Lanes16`] in NEON, four lanes at a time.
//!
//! A compiler finds neither the load that parts x, y and id, nor a cheap way from four vectors to one mask.
#![allow(unsafe_code)]

use std::arch::aarch64::*;

use glam::Vec2;
use swarmbench_engine::Simd;

use super::{LANES, Lanes16};
use crate::spatial::point::Point;

/// The bit of each lane in a mask.
const BITS: [[u32; 4]; 4] =
    [[1, 2, 4, 8], [16, 32, 64, 128], [256, 512, 1024, 2048], [4096, 8192, 16384, 32768]];

/// As [`Lanes16::least`], or `None` if NEON is switched off.
#[inline(always)]
pub(super) fn least(shapes: Lanes16<'_>, centre: Vec2, open: u32) -> Option<(u32, u32)> {
    if Simd::active() != Simd::Neon {
        return None;
    }
    let mut quarters = distances(shapes, centre);
    // SAFETY: NEON is part of aarch64, and each load is of a whole array of four.
    unsafe {
        for (quarter, bits) in quarters.iter_mut().zip(&BITS) {
            *quarter = vornq_u32(*quarter, vtstq_u32(vdupq_n_u32(open), vld1q_u32(bits.as_ptr())));
        }
        let [a, b, c, d] = quarters;
        let least = vminvq_u32(vminq_u32(vminq_u32(a, b), vminq_u32(c, d)));
        Some((least, open & at_most(quarters, least)))
    }
}

/// As [`Lanes16::within`], or `None` if NEON is switched off.
#[inline(always)]
pub(super) fn within(shapes: Lanes16<'_>, centre: Vec2, limit: f32) -> Option<u32> {
    if Simd::active() != Simd::Neon {
        return None;
    }
    Some(at_most(distances(shapes, centre), limit.to_bits()))
}

/// A bit for each lane that is at most `limit`.
#[inline(always)]
fn at_most(quarters: [uint32x4_t; 4], limit: u32) -> u32 {
    // SAFETY: NEON is part of aarch64, and each load is of a whole array of four.
    unsafe {
        let mut mask = vdupq_n_u32(0);
        for (quarter, bits) in quarters.into_iter().zip(&BITS) {
            mask = vbslq_u32(vld1q_u32(bits.as_ptr()), vcleq_u32(quarter, vdupq_n_u32(limit)), mask);
        }
        vaddvq_u32(mask)
    }
}

/// The bits of the squared distances, which order as the distances do.
#[inline(always)]
fn distances(shapes: Lanes16<'_>, centre: Vec2) -> [uint32x4_t; 4] {
    const { assert!(size_of::<Point>() == 12 && LANES == 16) };
    // SAFETY: NEON is part of aarch64. Each load is a quarter of a 16-lane array, or of 16 points, which are
    // `repr(C)` triples of x, y and id with no padding, as asserted above.
    unsafe {
        let centre_x = vdupq_n_f32(centre.x);
        let centre_y = vdupq_n_f32(centre.y);
        let mut distances = [vdupq_n_u32(0); 4];
        for (first, distance) in [0, 4, 8, 12].into_iter().zip(&mut distances) {
            let (x, y) = match shapes {
                Lanes16::Points(points) => {
                    let parted = vld3q_f32(points[first..].as_ptr().cast());
                    (parted.0, parted.1)
                }
                Lanes16::Boxes(boxes) => {
                    let x = vmaxq_f32(centre_x, vld1q_f32(boxes.low_x[first..].as_ptr()));
                    let y = vmaxq_f32(centre_y, vld1q_f32(boxes.low_y[first..].as_ptr()));
                    (
                        vminq_f32(x, vld1q_f32(boxes.high_x[first..].as_ptr())),
                        vminq_f32(y, vld1q_f32(boxes.high_y[first..].as_ptr())),
                    )
                }
            };
            let dx = vsubq_f32(x, centre_x);
            let dy = vsubq_f32(y, centre_y);
            *distance = vreinterpretq_u32_f32(vaddq_f32(vmulq_f32(dx, dx), vmulq_f32(dy, dy)));
        }
        distances
    }
}
