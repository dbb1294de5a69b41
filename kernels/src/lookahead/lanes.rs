//! Sixteen probes against one candidate, in a loop that the compiler turns into one of each instruction.

use std::array;

use crate::point::{Point, Rank};

/// The probes in a group: one AVX-512 register, or two of AVX2.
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
            blocker: [Rank::NOBODY; LANES],
        }
    }

    #[inline(always)]
    pub(super) fn meet(&mut self, Point { position, id }: Point) {
        for lane in 0..LANES {
            let (dx, dy) = (self.x[lane] - position.x, self.y[lane] - position.y);
            let distance = (dx * dx + dy * dy).to_bits() as i32;
            let distance = if self.vehicle[lane] == id { i32::MAX } else { distance };
            let (least, blocker) = (self.least[lane], self.blocker[lane]);
            let tied = if distance == least { blocker.min(id) } else { blocker };
            self.blocker[lane] = if distance < least { id } else { tied };
            self.least[lane] = least.min(distance);
        }
    }
}
