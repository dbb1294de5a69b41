//! Sixteen values at once: one AVX-512 vector, two of AVX2 or four of NEON.
//!
//! The number is the same at every level, so the order of visits is too. The compiler turns the
//! loops over lanes into vector code, and only [`mask`] names an instruction.

use glam::Vec4;

pub(super) const LANES: usize = 16;

pub(super) type Lanes<T> = [T; LANES];

/// As `array::from_fn`, which is not always inlined, and would then be compiled without vectors.
#[inline(always)]
pub(crate) fn array_of<T: Copy + Default, const N: usize>(mut item: impl FnMut(usize) -> T) -> [T; N] {
    let mut items = [T::default(); N];
    for (index, place) in items.iter_mut().enumerate() {
        *place = item(index);
    }
    items
}

/// One lane of each of `rows`.
#[inline(always)]
pub(super) fn lane_of<T: Copy + Default, const N: usize>(rows: &[Lanes<T>; N], lane: usize) -> [T; N] {
    array_of(
        #[inline(always)]
        |row| rows[row][lane],
    )
}

/// A bit for each lane that passes `test`. Built by shifts, it would stay scalar.
#[inline(always)]
#[allow(unsafe_code)]
pub(super) fn mask(test: impl Fn(usize) -> bool) -> u16 {
    let bytes: Lanes<u8> = array_of(
        #[inline(always)]
        |lane| if test(lane) { u8::MAX } else { 0 },
    );
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE2 is part of x86-64, and the load reads the 16 `bytes`.
    unsafe {
        use std::arch::x86_64::{_mm_loadu_si128, _mm_movemask_epi8};
        _mm_movemask_epi8(_mm_loadu_si128(bytes.as_ptr().cast())) as u16
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: NEON is part of every aarch64 target with `std`, and each load reads an array of 16 bytes.
    unsafe {
        use std::arch::aarch64::{vaddv_u8, vandq_u8, vget_high_u8, vget_low_u8, vld1q_u8};
        let weights: Lanes<u8> = [1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128];
        let bits = vandq_u8(vld1q_u8(bytes.as_ptr()), vld1q_u8(weights.as_ptr()));
        u16::from_le_bytes([vaddv_u8(vget_low_u8(bits)), vaddv_u8(vget_high_u8(bits))])
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    bytes.iter().rev().fold(0, |mask, byte| mask << 1 | u16::from(byte & 1))
}

/// For each byte, the places of its ones.
static ONES: [[u32; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut byte = 0;
    while byte < table.len() {
        let mut rest = byte;
        while rest != 0 {
            table[byte][(byte ^ rest).count_ones() as usize] = rest.trailing_zeros();
            rest &= rest - 1;
        }
        byte += 1;
    }
    table
};

/// Writes `first + lane` for each lane of `mask` to the start of `list`, with no branch, and returns their
/// number. `list` needs room for all lanes.
#[inline(always)]
pub(super) fn write_lanes(list: &mut [u32], first: u32, mask: u16) -> usize {
    let list = &mut list[..LANES];
    let [low, high] = mask.to_le_bytes();
    let numbered =
        |first: u32, byte: u8| -> [u32; 8] { array_of(|one| first + ONES[usize::from(byte)][one]) };
    list[..8].copy_from_slice(&numbered(first, low));
    list[low.count_ones() as usize..][..8].copy_from_slice(&numbered(first + 8, high));
    mask.count_ones() as usize
}

/// An integer that sorts as `value` does.
#[inline(always)]
pub(super) fn ordered(value: f32) -> u32 {
    let bits = value.to_bits();
    bits ^ ((bits as i32 >> 31) as u32 | 1 << 31)
}

/// The least and the greatest of `values` that are not NaN, or NaN if there is none. They are compared as
/// integers, because the compiler does not reorder a reduction of floats.
#[inline(always)]
pub(super) fn range(values: impl Iterator<Item = f32>) -> (f32, f32) {
    let bottom = ordered(f32::NEG_INFINITY);
    let top = ordered(f32::INFINITY);
    // Counted from either infinity, NaN wraps around to beyond the other one.
    let mut above_bottom = u32::MAX;
    let mut below_top = u32::MAX;
    for value in values {
        above_bottom = above_bottom.min(ordered(value).wrapping_sub(bottom));
        below_top = below_top.min(top.wrapping_sub(ordered(value)));
    }
    let float = |key: u32| f32::from_bits(if key >> 31 == 1 { key ^ 1 << 31 } else { !key });
    (float(bottom.wrapping_add(above_bottom)), float(top.wrapping_sub(below_top)))
}

/// The least of `sign` times each lane that is not NaN. The compiler would leave a loop over the lanes scalar.
#[inline(always)]
pub(super) fn least(lanes: &Lanes<f32>, sign: f32) -> f32 {
    let mut least = Vec4::INFINITY;
    for &four in lanes.as_chunks().0 {
        let four = Vec4::from_array(four) * sign;
        least = Vec4::select(four.cmplt(least), four, least);
    }
    least.min_element()
}
