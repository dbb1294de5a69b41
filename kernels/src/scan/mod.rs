//! Where is the cloud's edge?
//!
//! A chunk is on the frontier if it is charted, is not water, and the square window of `radius`
//! chunks around it, clipped at the map's edge, holds an uncharted chunk and also a chunk that is
//! both charted and polluted.
//!
//! ```
//! use swarmbench_engine::BitGrid;
//! use swarmbench_kernels::scan::{self, Layers, Scratch};
//!
//! let [mut polluted, mut charted, water, mut frontier] = [(); 4].map(|()| BitGrid::new(5, 1));
//! (0..4).for_each(|x| charted.set(x, 0, true));
//! polluted.set(0, 0, true);
//! scan::tuned(Layers::new(&polluted, &charted, &water), 2, &mut frontier, &mut Scratch::default());
//! assert_eq!(frontier.words(), [0b00100]);
//! ```
//!
//! A game that scans a slice of the map each tick uses [`Widener`].
//!
//! # What bounds it
//!
//! Instructions. At four bits a chunk, even a large map is a small load on memory. [`tuned`] runs a
//! few short loops over each row of words, and starting and ending those loops is much of their cost.
//! The radius adds little: nothing down the columns, and one more step along the rows each time that it
//! triples.

mod bit_rows;
mod reference;
mod summed_area;
mod typical;
mod widen;

use std::ops::Range;

pub use bit_rows::{Scratch, bit_rows as tuned};
pub use reference::reference;
pub use summed_area::{SummedAreas, summed_area};
use swarmbench_engine::{Grid, Split};
pub use typical::{TypicalScratch, typical};
pub use widen::Widener;

/// The fewest chunks worth a job when each is a byte: 30 µs of work or more.
const BYTE_SPLIT: Split = Split::at_least(1 << 14);

/// The map, as grids of bytes or of bits that all have one size.
#[derive(Debug)]
#[non_exhaustive]
pub struct Layers<'a, G> {
    /// Chunks that hold pollution.
    pub polluted: &'a G,
    /// Chunks that have been seen.
    pub charted: &'a G,
    /// Chunks that cannot be walked on.
    pub water: &'a G,
}

impl<'a, G> Layers<'a, G> {
    /// The three layers of one map.
    pub const fn new(polluted: &'a G, charted: &'a G, water: &'a G) -> Self {
        Self { polluted, charted, water }
    }

    /// The width and height that the layers and `frontier` share. Panics if they share none.
    fn size(self, frontier: &G, size_of: impl Fn(&G) -> (usize, usize)) -> (usize, usize) {
        let size = size_of(frontier);
        assert_eq!(
            [self.polluted, self.charted, self.water].map(size_of),
            [size; 3],
            "layers differ in size"
        );
        size
    }
}

impl Layers<'_, Grid<bool>> {
    fn can_be_visited(self, x: usize, y: usize) -> bool {
        self.charted[(x, y)] && !self.water[(x, y)]
    }
}

impl<G> Clone for Layers<'_, G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G> Copy for Layers<'_, G> {}

/// The places in `0..length` that lie within `radius` of `centre`.
#[inline]
fn window(centre: usize, radius: usize, length: usize) -> Range<usize> {
    centre.saturating_sub(radius)..length.min(centre.saturating_add(radius).saturating_add(1))
}
