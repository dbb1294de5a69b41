//! One window from a new state: it gives the answer, the memory and a first idea of the time.

use std::time::Duration;

use swarmbench_engine::Checksum;

use super::{
    instruments::Allocations,
    passes::{Answered, Passes, Stop},
};
use crate::{
    contract::{
        Probe, Shape,
        erased::{Answer, AnyMethod, Input, Metrics},
    },
    host::allocator::{self, Heap},
};

/// A generous bound on what counting adds to one allocation, with threads sharing the counters.
const COUNTING_NS: f64 = 100.0;

/// From this length on, a cold start does not show in a time.
const LONG_ENOUGH: Duration = Duration::from_millis(250);

pub(crate) struct FirstPass {
    pub(crate) answer: Answer,
    /// The variant's own.
    pub(crate) metrics: Metrics,
    pub(crate) frame_checksums: Vec<Checksum>,
    /// The time of the whole window.
    pub(crate) time: Duration,
    /// The time of each item of a batch, if the variant reported all.
    pub(crate) item_ns: Option<Vec<u64>>,
    pub(crate) heap: Option<Heap>,
    /// The allocations of a pass, without those of the state's start.
    pub(crate) allocations: Option<f64>,
}

impl FirstPass {
    /// Runs in the current pool.
    pub(crate) fn run(method: &dyn AnyMethod, input: &Input) -> Self {
        Self::under(Probe::default(), true, method, input)
    }

    /// As [`Self::run`], and times each item if the input is a batch.
    pub(crate) fn timing_items(method: &dyn AnyMethod, input: &Input) -> Self {
        let items = if input.shape == Shape::Batch { input.items() } else { 0 };
        Self::under(Probe::for_items(items), true, method, input)
    }

    /// As [`Self::run`] for a sequence, but it keeps only the checksum of each frame, and the answer to the last.
    pub(crate) fn by_checksums(method: &dyn AnyMethod, input: &Input) -> Self {
        Self::under(Probe::default(), false, method, input)
    }

    fn under(probe: Probe, keeps_answers: bool, method: &dyn AnyMethod, input: &Input) -> Self {
        let passes = Passes { keeps_answers, ..Passes::plain(method, input) };
        let mut allocations = Allocations::under(probe);
        let ((times, ended), heap) = allocator::counted(|| passes.run(Stop::ONE_WINDOW, &mut allocations));
        let Answered { answer, metrics, frame_checksums } = ended.answer(method, input);
        Self {
            answer,
            metrics,
            frame_checksums,
            time: Duration::from_secs_f64(times.pass_ns * input.window as f64 / 1e9),
            item_ns: allocations.probe.times_ns(),
            heap,
            allocations: heap.map(|_| allocations.per_pass()),
        }
    }

    /// Whether its times may stand for those of a timed pass.
    pub(crate) fn is_untaxed(&self) -> bool {
        is_untaxed(self.time, self.heap)
    }
}

/// Whether work that was counted may stand for uncounted work: it was long enough for a cold start
/// not to show, and counting added under 1%.
pub(super) fn is_untaxed(time: Duration, heap: Option<Heap>) -> bool {
    let tax_ns = heap.map_or(0, |heap| heap.allocations) as f64 * COUNTING_NS;
    time >= LONG_ENOUGH && tax_ns < 0.01 * time.as_nanos() as f64
}
