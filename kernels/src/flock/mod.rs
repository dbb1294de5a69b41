//! Who is around me, and where?
//!
//! An agent's neighbours are the others with `dx² + dy² + dz² ≤ radius²`, in `f32` and summed from the left.
//! With `k` above 0 only the `k` nearest of those count, and ties go to the lowest index. `count` is their
//! number. `offset` is the wrapping sum over them of `(other − own) × (1024 / radius)`, each component cut
//! towards zero. Positions have two or three coordinates, and must be finite.
//!
//! ```
//! use swarmbench_kernels::{flock::{self, Rule}, neighbours::Neighbours};
//!
//! let position = [[0.0, 0.0], [1.0, 0.0], [0.0, -2.0]];
//! let mut count = [0; 3];
//! let mut offset = [[0; 2]; 3];
//! flock::tuned(&position, Rule::new(2.0, 0), &mut count, &mut offset, &mut Neighbours::default());
//! assert_eq!(count, [2, 1, 1]);
//! assert_eq!(offset, [[512, -1024], [-512, 0], [0, 1024]]);
//! ```
//!
//! # What bounds it
//!
//! [`typical`] is bound by the branch on each candidate, which the processor often guesses wrong. [`tuned`]
//! has none, and is bound by vector arithmetic and by building its tree.

mod block;
mod grid;
mod reference;

pub use block::block as tuned;
pub use grid::{ColumnsScratch, TypicalScratch, columns, typical};
use rayon::prelude::*;
pub use reference::{reference, tally_of};
use swarmbench_engine::{Split, job};

use crate::{neighbours::MOST_NEAREST, spatial::point::assert_ids_fit};

/// Who counts as a neighbour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rule {
    radius: f32,
    k: usize,
    scale: f32,
}

impl Rule {
    /// The `k` nearest within `radius`, or all of them if `k` is 0.
    ///
    /// # Panics
    ///
    /// Unless `radius` is finite and above 0, and `k` is at most [`MOST_NEAREST`].
    pub fn new(radius: f32, k: usize) -> Self {
        assert!(radius.is_finite() && radius > 0.0, "the radius is {radius}, and must be finite and above 0");
        assert!(k <= MOST_NEAREST, "k is {k}, and must be at most {MOST_NEAREST}");
        Self { radius, k, scale: 1024.0 / radius }
    }

    /// How far an agent sees.
    #[inline]
    pub fn radius(self) -> f32 {
        self.radius
    }

    /// The most neighbours that count, or 0 for all.
    #[inline]
    pub fn k(self) -> usize {
        self.k
    }

    /// The greatest squared distance of a neighbour.
    #[inline]
    pub fn limit(self) -> f32 {
        self.radius * self.radius
    }
}

/// One agent's answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tally<const D: usize> {
    /// The number of its neighbours.
    pub count: i32,
    /// The sum of their offsets, in 1,024ths of the radius.
    pub offset: [i32; D],
}

impl<const D: usize> Default for Tally<D> {
    fn default() -> Self {
        Self { count: 0, offset: [0; D] }
    }
}

impl<const D: usize> Tally<D> {
    /// Counts `other` as a neighbour of `own`.
    #[inline(always)]
    pub fn add(&mut self, rule: Rule, own: [f32; D], other: [f32; D]) {
        self.count += 1;
        for axis in 0..D {
            self.offset[axis] =
                self.offset[axis].wrapping_add(((other[axis] - own[axis]) * rule.scale) as i32);
        }
    }
}

fn assert_one_row_an_agent<const D: usize>(position: &[[f32; D]], count: &[i32], offset: &[[i32; D]]) {
    assert_eq!([count.len(), offset.len()], [position.len(); 2], "the columns differ in length");
    assert_ids_fit(position.len());
}

/// Writes each agent's `tally`, in jobs that `split` cuts.
fn write_tallies<const D: usize>(
    count: &mut [i32],
    offset: &mut [[i32; D]],
    split: Split,
    tally: impl Fn(usize) -> Tally<D> + Sync,
) {
    let length = split.length(count.len());
    let jobs = count.par_chunks_mut(length).zip(offset.par_chunks_mut(length)).enumerate();
    jobs.for_each(|(index, (count, offset))| {
        job(|| {
            for (agent, (count, offset)) in (index * length..).zip(count.iter_mut().zip(offset)) {
                Tally { count: *count, offset: *offset } = tally(agent);
            }
        });
    });
}
