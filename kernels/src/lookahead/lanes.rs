//! Sixteen probes against one candidate, in a loop that the compiler turns into one of each instruction.

use std::array;

use crate::spatial::point::{Point, Rank};

/// The probes in a group: one AVX-512 register, or two of AVX2. Groups of 8 were up to 6% faster on an
/// idle host and up to 13% slower on a busy one, and slower still with both runs of candidates in one loop.
pub(super) const LANES: usize = 16;

/// A group of probes, each with the best blocker so far.
pub(super) struct Lanes {
    x: [f32; LANES],
    y: [f32; LANES],
    vehicle: [u32; LANES],
    /// The bits of a squared distance, which compare as it does and in fewer cycles.
    least: [i32; LANES],
    pub(super) blocker: [u32; LANES],
}

impl Lanes {
    #[inline(always)]
    pub(super) fn new(group: &[Point; LANES], radius: f32) -> Self {
        Self {
            x: array::from_fn(|lane| group[lane].position.x),
            y: array::from_fn(|lane| group[lane].position.y),
            vehicle: array::from_fn(|lane| group[lane].id),
            least: [(radius * radius).to_bits() as i32; LANES],
            blocker: [Rank::NO_ID; LANES],
        }
    }

    #[inline(always)]
    pub(super) fn consider(&mut self, Point { position, id }: Point) {
        for lane in 0..LANES {
            let dx = self.x[lane] - position.x;
            let dy = self.y[lane] - position.y;
            let distance = (dx * dx + dy * dy).to_bits() as i32;
            let distance = if self.vehicle[lane] == id { i32::MAX } else { distance };
            let least = self.least[lane];
            let blocker = self.blocker[lane];
            let tied = if distance == least { blocker.min(id) } else { blocker };
            self.blocker[lane] = if distance < least { id } else { tied };
            self.least[lane] = least.min(distance);
        }
    }
}
