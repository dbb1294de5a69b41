//! Times the items of a batch, or the phases of a tick or frame, one by one.

use std::{
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use swarmbench_engine::{Observer, Phases, Span};

/// Where a variant reports each item of a batch, or each phase of a tick or frame. In a timed pass it is
/// off, and reads no clock.
#[derive(Debug, Default)]
pub struct Probe {
    item_ns: Vec<AtomicU64>,
    phase_clock: Option<PhaseClock>,
}

/// The time in each phase so far, in the order in which they first ran.
#[derive(Debug, Default)]
struct PhaseClock(Mutex<Vec<(&'static str, Duration)>>);

impl Observer for PhaseClock {
    fn observe(&self, span: Span, work: &mut dyn FnMut()) {
        if span.is_job {
            return work();
        }
        let start = Instant::now();
        work();
        let time = start.elapsed();
        let mut totals = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        match totals.iter_mut().find(|(phase, _)| *phase == span.phase) {
            Some((_, total)) => *total += time,
            None => totals.push((span.phase, time)),
        }
    }
}

impl Probe {
    /// A probe that is on for so many items.
    pub(crate) fn for_items(items: usize) -> Self {
        Self { item_ns: (0..items).map(|_| AtomicU64::new(0)).collect(), phase_clock: None }
    }

    /// A probe that is on for phases.
    pub(crate) fn for_phases() -> Self {
        Self { item_ns: Vec::new(), phase_clock: Some(PhaseClock::default()) }
    }

    /// What a tick or frame runs its phases through.
    pub fn phases(&self) -> Phases<'_> {
        self.phase_clock.as_ref().map_or_else(Phases::default, |clock| Phases::observed(clock))
    }

    /// The time in each phase, over all passes.
    pub(crate) fn into_phase_times(self) -> Vec<(&'static str, Duration)> {
        self.phase_clock.unwrap_or_default().0.into_inner().unwrap_or_else(PoisonError::into_inner)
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
