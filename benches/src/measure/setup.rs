//! Runs, times and weighs the work that a variant does once per map.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use swarmbench_reports::Case;

use super::{Harness, first_pass};
use crate::{
    contract::{
        Fault,
        erased::{AnyMethod, AnyVariant, Input},
    },
    host::allocator::{self, Heap},
};

/// A quick set-up is repeated for a median, this often or for this long.
const REPEATS: usize = 9;
const REPEAT_FOR: Duration = Duration::from_millis(300);

/// A variant after its set-up.
pub(crate) struct Prepared {
    pub(crate) method: Arc<dyn AnyMethod>,
    /// `None` for a variant without set-up.
    time: Option<Duration>,
    threads: usize,
    heap: Option<Heap>,
}

impl Prepared {
    /// Sets `variant` up on the most threads of the run.
    pub(crate) fn new(harness: &Harness, variant: &AnyVariant, input: &Input) -> Result<Self, Fault> {
        let threads = harness.settings.most_threads();
        let set_up = || {
            let start = Instant::now();
            variant.prepare(input).map(|method| (method, start.elapsed()))
        };
        harness.pools.on(threads, || {
            let (first, heap) = allocator::counted(set_up);
            let (mut method, mut time) = first?;
            if variant.has_setup && harness.settings.time.is_some() && !first_pass::is_untaxed(time, heap) {
                let mut times = Vec::new();
                while times.len() < REPEATS && times.iter().sum::<Duration>() < REPEAT_FOR {
                    drop(method);
                    (method, time) = set_up()?;
                    times.push(time);
                }
                times.sort_unstable();
                time = times[times.len() / 2];
            }
            Ok(Self { method, time: variant.has_setup.then_some(time), threads, heap })
        })?
    }

    /// Fills in set-up and memory, given the heap of a pass and the bytes of the input.
    pub(crate) fn record(&self, case: &mut Case, pass: Option<Heap>, input_bytes: u64) {
        case.setup_ns = Some(self.time.map_or(0, |time| time.as_nanos() as u64));
        case.setup_threads = self.time.map(|_| self.threads);
        case.setup_bytes = self.time.and(self.heap).map(|heap| heap.kept_bytes);
        let peak = |(setup, pass): (Heap, Heap)| setup.peak_bytes.max(setup.kept_bytes + pass.peak_bytes);
        case.heap_bytes = self.heap.zip(pass).map(|heaps| input_bytes + peak(heaps));
    }
}
