//! Pheromone evaporates: each cell becomes `v − ((v × rate) >> 16) − amount`, stopping at 0.
//!
//! ```
//! use swarmbench_kernels::decay::{self, Rule};
//!
//! let mut field = [10_000, 1, 0, 0];
//! let mut occupied = decay::occupied_tiles(&field, 2);
//! decay::tuned(&mut field, 2, &mut occupied, Rule::new(655, 1));
//! assert_eq!(field, [9_900, 0, 0, 0]);
//! ```
//!
//! # What bounds it
//!
//! Bandwidth, at every size. A vector of cells costs a load, three instructions and a store, so
//! [`vectors`] runs close to a pass that only flips the same bytes. On a sparse field, [`tuned`] is
//! bound by address translation instead: each row of a tile lies in a page of its own, and moves at a
//! third of the streaming rate.

mod reference;
mod tiles;
mod vectors;

pub use reference::reference;
use swarmbench_engine::Split;
pub use tiles::{TILE, occupied_tiles, tiles as tuned};
pub use vectors::vectors;

/// The fewest cells worth a job: about 20 µs of work, which is what waking a worker can cost.
const SPLIT: Split = Split::at_least(1 << 19);

/// How much evaporates in one pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rule {
    /// The share of a cell that goes, in 65,536ths.
    pub rate: u16,
    /// What goes besides.
    pub amount: u16,
}

impl Rule {
    /// Each cell loses `rate` 65,536ths of itself, then `amount`.
    pub const fn new(rate: u16, amount: u16) -> Self {
        Self { rate, amount }
    }

    #[inline(always)]
    fn apply(self, cell: u16) -> u16 {
        let share = (u32::from(cell) * u32::from(self.rate)) >> 16;
        (cell - share as u16).saturating_sub(self.amount)
    }
}
