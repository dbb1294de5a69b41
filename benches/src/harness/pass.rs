//! One untimed pass from a new state: it gives the answer, the memory and a first idea of the time.

use std::time::Duration;

use crate::{
    Probe,
    allocator::{self, Heap},
    contract::erased::{Answer, AnyInput, AnyMethod, Metrics},
};

/// A generous bound on what counting adds to one allocation, with threads sharing the counters.
const COUNTING_NS: f64 = 100.0;

pub(crate) struct Pass {
    pub(crate) answer: Answer,
    pub(super) metrics: Metrics,
    /// The whole window.
    pub(super) time: Duration,
    pub(super) item_ns: Option<Vec<u64>>,
    pub(super) heap: Option<Heap>,
    /// Those of the window, without those of the state's start.
    pub(super) allocations: Option<u64>,
}

impl Pass {
    /// Runs one window in the current pool, timing each item if `probed`.
    pub(crate) fn run(method: &dyn AnyMethod, input: &dyn AnyInput, probed: bool) -> Self {
        let probe = Probe::new(if probed { input.items() } else { 0 });
        let ((state, time, at_start), heap) = allocator::counted(|| {
            let mut state = method.start(input, 1);
            let at_start = allocator::allocations_so_far();
            let time = method.time(input, &mut state, input.window(), &probe);
            (state, time, at_start)
        });
        let (answer, metrics) = method.finish(input, state);
        let allocations = heap.map(|heap| heap.allocations.saturating_sub(at_start));
        Self { answer, metrics, time, item_ns: probe.times_ns(), heap, allocations }
    }
}

/// Whether work that was counted may stand for uncounted work: it was long enough for a cold start
/// not to show, and counting added under 1%.
pub(super) fn is_untaxed(time: Duration, heap: Option<Heap>) -> bool {
    let tax_ns = heap.map_or(0, |heap| heap.allocations) as f64 * COUNTING_NS;
    time >= Duration::from_millis(250) && tax_ns < 0.01 * time.as_nanos() as f64
}
