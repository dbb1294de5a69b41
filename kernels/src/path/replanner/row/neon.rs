//! The loops of [`Row`] in NEON, which a compiler would unroll and leave scalar as it does for AVX2.
#![allow(unsafe_code)]

use std::{arch::aarch64::*, mem::transmute};

use swarmbench_engine::Simd;

use super::{LANES, Row};

#[inline(always)]
fn quarters(row: &Row) -> [int32x4_t; 4] {
    // SAFETY: both types are 64 bytes, of which any are valid.
    unsafe { transmute::<[i32; LANES], [int32x4_t; 4]>(row.0) }
}

/// As [`Row::lower`], or `None` if NEON is switched off.
#[inline(always)]
pub(super) fn lower(row: &mut Row, from: &Row, there: i32, back: i32) -> Option<bool> {
    if Simd::active() != Simd::Neon {
        return None;
    }
    let mut own = quarters(row);
    // SAFETY: NEON is part of aarch64, the load is of a whole array of four, and the transmute is that of
    // `quarters`, reversed.
    unsafe {
        let costs = vld1q_s32([there, back, there, back].as_ptr());
        let mut fell = vdupq_n_u32(0);
        for (own, from) in own.iter_mut().zip(quarters(from)) {
            let offered = vaddq_s32(from, costs);
            fell = vorrq_u32(fell, vcltq_s32(offered, *own));
            *own = vminq_s32(*own, offered);
        }
        row.0 = transmute::<[int32x4_t; 4], [i32; LANES]>(own);
        Some(vmaxvq_u32(fell) != 0)
    }
}

/// As [`Row::estimate`], or `None` if NEON is switched off.
#[inline(always)]
pub(super) fn widest_gap(row: &Row, goal: &Row, is_directed: bool) -> Option<i32> {
    if Simd::active() != Simd::Neon {
        return None;
    }
    // SAFETY: NEON is part of aarch64, and the load is of a whole array of four.
    unsafe {
        let signs = vld1q_s32([1, -1, 1, -1].as_ptr());
        let mut widest = vdupq_n_s32(0);
        for (own, goal) in quarters(row).into_iter().zip(quarters(goal)) {
            let gaps =
                if is_directed { vmulq_s32(vsubq_s32(goal, own), signs) } else { vabdq_s32(goal, own) };
            widest = vmaxq_s32(widest, gaps);
        }
        Some(vmaxvq_s32(widest))
    }
}
