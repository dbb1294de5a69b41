//! A vertex's distances to the landmarks.

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#[cfg_attr(target_arch = "x86_64", path = "avx2.rs")]
#[cfg_attr(target_arch = "aarch64", path = "neon.rs")]
mod vectors;

/// The distances fill one cache line.
pub(super) const LANES: usize = 16;

/// Longer distances, and those that no path covers, count as this. Two of them add up without overflow.
pub(super) const FARTHEST: i32 = i32::MAX / 2;

/// One distance for each landmark. On a directed graph, even lanes hold distances from a landmark, and
/// odd ones distances to it.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(super) struct Row(pub(super) [i32; LANES]);

impl Row {
    pub(super) const FAR: Self = Self([FARTHEST; LANES]);

    /// Lowers each distance to that over a link from the vertex that has the row `from`, and says whether
    /// any fell.
    #[inline(always)]
    pub(super) fn lower(&mut self, from: &Self, there: u64, back: u64) -> bool {
        let there = there.min(FARTHEST as u64) as i32;
        let back = back.min(FARTHEST as u64) as i32;
        #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
        if let Some(fell) = vectors::lower(self, from, there, back) {
            return fell;
        }
        let former = self.0;
        self.0 = std::array::from_fn(|lane| former[lane].min(from.0[lane] + [there, back][lane % 2]));
        self.0 != former
    }

    /// The most by which one of its distances exceeds that of `other`.
    #[inline(always)]
    pub(super) fn most_above(&self, other: &Self) -> i32 {
        self.0.iter().zip(&other.0).map(|(own, other)| own - other).fold(0, i32::max)
    }

    /// No more than the cost from this row's vertex to that of `goal`.
    #[inline(always)]
    pub(super) fn estimate(&self, goal: &Self, is_directed: bool) -> u64 {
        #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
        if let Some(widest) = vectors::widest_gap(self, goal, is_directed) {
            return widest as u64;
        }
        let gap = |lane: usize| {
            let gap = goal.0[lane] - self.0[lane];
            if is_directed { [gap, -gap][lane % 2] } else { gap.abs() }
        };
        (0..LANES).map(gap).fold(0, i32::max) as u64
    }
}
