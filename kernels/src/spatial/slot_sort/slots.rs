//! What points are sorted by.

use glam::Vec2;

/// How positions are put in slots, and by which threads.
#[derive(Clone, Copy)]
pub(crate) struct Slots<F> {
    /// A power of two, above every slot that `of` gives.
    pub(super) count: usize,
    pub(super) of: F,
    pub(super) is_parallel: bool,
}

impl<F: Fn(Vec2) -> u32 + Copy + Sync> Slots<F> {
    pub(crate) fn in_parallel(count: usize, of: F) -> Self {
        Self { count: count.next_power_of_two(), of, is_parallel: true }
    }

    pub(crate) fn on_this_thread(count: usize, of: F) -> Self {
        Self { is_parallel: false, ..Self::in_parallel(count, of) }
    }
}
