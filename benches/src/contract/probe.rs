//! Times the items of a batch one by one.

use std::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::Instant,
};

/// Where a variant reports each item of a batch. In a timed pass it is off, and reads no clock.
#[derive(Debug, Default)]
pub struct Probe {
    item_ns: Vec<AtomicU64>,
}

impl Probe {
    /// A probe that is on for so many items.
    pub(crate) fn new(items: usize) -> Self {
        Self { item_ns: (0..items).map(|_| AtomicU64::new(0)).collect() }
    }

    /// Whether this pass is one whose items are timed.
    #[inline]
    pub fn is_on(&self) -> bool {
        !self.item_ns.is_empty()
    }

    /// Runs `work`, which is all the work of the item at `index`.
    #[inline]
    pub fn item<R>(&self, index: usize, work: impl FnOnce() -> R) -> R {
        let Some(slot) = self.item_ns.get(index) else { return work() };
        let start = Instant::now();
        let result = work();
        slot.store((start.elapsed().as_nanos() as u64).max(1), Relaxed);
        result
    }

    /// Each item's time in the last pass, if all were reported.
    pub(crate) fn times_ns(&self) -> Option<Vec<u64>> {
        let times = self.item_ns.iter().map(|slot| Some(slot.load(Relaxed)).filter(|&ns| ns > 0));
        self.is_on().then(|| times.collect())?
    }
}
