//! Pollution drifts between chunks.
//!
//! A chunk holding `v ≥ threshold` gives `v / 50`, rounded down, to each of its four neighbours that
//! lies on the map, and loses what it gives. All give at once, from the old values. The net sum is
//! capped at `u32::MAX`. Then each chunk loses `absorb`, stopping at 0.
//!
//! ```
//! use swarmbench_kernels::spread::{self, Rule, Scratch};
//!
//! let mut pollution = [0, 50_000, 0];
//! spread::tuned(&mut pollution, 3, Rule::new(15_000, 20), &mut Scratch::default());
//! assert_eq!(pollution, [980, 47_980, 980]);
//! ```
//!
//! # What bounds it
//!
//! Main memory on a large map, which [`tuned`] reads and writes once. It falls short of a plain pass
//! because it also keeps two rows of outflows, which on a wide map live in L2, and reads one of them at
//! three offsets that straddle cache lines. In cache, the bound is its 20 or so vector instructions for
//! each register of chunks, a quarter of them for the division by 50.

mod in_place;
mod reference;
mod typical;

pub use in_place::{Scratch, in_place as tuned, tuned_band};
pub use reference::reference;
use swarmbench_engine::Split;
pub use typical::{TypicalScratch, typical};

/// The fewest chunks worth a job: about 30 µs of work, more than waking a worker costs.
const SPLIT: Split = Split::at_least(1 << 17);

/// A job keeps three rows of outflows, which at this height is under a fifth of its band.
const LEAST_BAND_ROWS: usize = 16;

/// When pollution moves, and how much the ground takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rule {
    /// The least that a chunk must hold to give any.
    pub threshold: u32,
    /// What every chunk loses in a pass.
    pub absorb: u32,
}

impl Rule {
    /// Chunks give from `threshold` up, and all lose `absorb`.
    pub const fn new(threshold: u32, absorb: u32) -> Self {
        Self { threshold, absorb }
    }

    /// What a chunk gives to each neighbour.
    #[inline(always)]
    fn outflow(self, held: u32) -> u32 {
        if held >= self.threshold { held / 50 } else { 0 }
    }
}
