//! Which process runs next?
//!
//! A process without a parent waits from the start, and any other is added when its parent runs.
//! While the cost spent is below the allowance, the waiting process of highest priority runs, and
//! ties go to the lowest index. The answer is the processes in the order that they ran, padded
//! with −1. A process that is its own ancestor never runs.
//!
//! | variant | time | what bounds it |
//! |---|---|---|
//! | [`reference()`] | a sort for each pick | the sorts |
//! | [`cached_sort`] | a sort for each pick that adds a process | the sorts |
//! | [`typical()`] | linear, and a heap for all children | a visit to each process, in the order of running |
//! | [`tuned`] | linear, and a heap for children that outrank their parents | the scatter of one counting sort |
//!
//! Each pick depends on the one before, so all are serial. Run many tables side by side.
//!
//! ```
//! use swarmbench_kernels::schedule::{self, Scratch, Table};
//!
//! let table = Table::new(&[5, 9, 7, 1], &[10, 10, 10, 10], &[-1, 0, -1, -1]);
//! let mut order = [0; 4];
//! schedule::tuned(table, 25, &mut order, &mut Scratch::default());
//! assert_eq!(order, [2, 0, 1, -1]);
//! ```

mod cached_sort;
mod ranks;
mod reference;
mod sweep;
mod typical;

pub use cached_sort::cached_sort;
pub use reference::reference;
pub use sweep::{Scratch, tuned};
pub use typical::{TypicalScratch, typical};

/// The parent of a process that waits from the start, and the padding of an order.
pub const NONE: i32 = -1;

/// An allowance that no table can spend.
pub const NO_LIMIT: u64 = u64::MAX;

/// The processes, as columns.
#[derive(Clone, Copy, Debug)]
pub struct Table<'a> {
    priority: &'a [u16],
    cost: &'a [u32],
    parent: &'a [i32],
}

impl<'a> Table<'a> {
    /// A table of these columns.
    ///
    /// Each `parent` must be [`NONE`] or a row, or the variants may panic: see [`first_invalid_parent`].
    ///
    /// # Panics
    ///
    /// If the columns differ in length, or have more rows than `i32` can index.
    pub fn new(priority: &'a [u16], cost: &'a [u32], parent: &'a [i32]) -> Self {
        assert!(priority.len() == cost.len() && cost.len() == parent.len(), "the columns differ in length");
        assert!(i32::try_from(parent.len()).is_ok(), "more processes than i32 can index");
        Self { priority, cost, parent }
    }

    /// Each process's priority. The higher runs first.
    pub fn priority(self) -> &'a [u16] {
        self.priority
    }

    /// What running each process spends.
    pub fn cost(self) -> &'a [u32] {
        self.cost
    }

    /// The process that adds each one, or [`NONE`].
    pub fn parent(self) -> &'a [i32] {
        self.parent
    }

    fn len(self) -> usize {
        self.parent.len()
    }

    /// Panics unless `order` has a place for each process.
    fn check(self, order: &[i32]) {
        assert_eq!(order.len(), self.len(), "the order needs one place for each process");
    }
}

/// The first row whose parent is neither [`NONE`] nor a row.
pub fn first_invalid_parent(parent: &[i32]) -> Option<usize> {
    parent.iter().position(|&of| of != NONE && !usize::try_from(of).is_ok_and(|row| row < parent.len()))
}
