//! Samples plain passes over a memory-bound workload's bytes, in the same rounds as its variants.
//!
//! A limit that was measured at another time, or on another size, would not meet the same caches
//! and the same neighbours. A yardstick has no answer, so it is never checked, ranked or saved.

use std::{
    hint::black_box,
    sync::Arc,
    time::{Duration, Instant},
};

use rayon::prelude::*;
use swarmbench_reports::{Case, Ratio};

use super::{Field, Harness, Plan, field::Entrant};
use crate::{
    Probe,
    bandwidth::{self, BYTES_MOVED, Line, Stream},
    contract::erased::{Answer, AnyInput, AnyMethod, Metrics, State},
};

/// The fewest lines worth a job, as in the kernels: a mebibyte.
const JOB_LINES: usize = 1 << 14;

/// Joins a yardstick to `field` for each thread count and each kind that the workload names.
pub(super) fn enter(harness: &Harness, plan: &Plan, field: &mut Field) {
    let Some((item_bytes, streams)) = plan.workload.description.memory_bound else { return };
    let bytes = item_bytes * field.input.items();
    let running = field.entrants.iter().filter(|entrant| entrant.is_running());
    let Some(pass_ns) = running.map(|entrant| entrant.pass_ns).reduce(f64::min).filter(|_| bytes > 0) else {
        return;
    };
    let source = Arc::new(bandwidth::buffer(bytes));
    for &stream in streams {
        for &threads in &harness.settings.threads {
            let mut entrant = Entrant::new(Case::default());
            (entrant.case.variant, entrant.case.threads) = ("the bandwidth limit".to_owned(), threads);
            entrant.method = Some(Arc::new(Yardstick { stream, source: Arc::clone(&source) }));
            (entrant.pass_ns, entrant.yardstick) = (pass_ns, Some((stream, stream.bytes_moved(bytes))));
            field.entrants.push(entrant);
        }
    }
}

/// Takes the yardsticks out again, and gives each timed case its rate and its shares of theirs.
pub(super) fn settle(field: &mut Field) {
    let yardsticks: Vec<_> = field.entrants.extract_if(.., |entrant| entrant.yardstick.is_some()).collect();
    for Entrant { case, .. } in &mut field.entrants {
        let moved = case.metrics.remove(BYTES_MOVED).and_then(|bytes| bytes.as_f64());
        let (Some(moved), Some(median_ns)) = (moved, case.median_ns) else { continue };
        case.metrics.insert("gb_per_s".to_owned(), (moved / median_ns).into());
        for plain in yardsticks.iter().filter(|plain| plain.case.threads == case.threads) {
            let times = Ratio::paired(&plain.case.samples_ns, &case.samples_ns);
            let (Some((stream, plain_moved)), Some(times)) = (plain.yardstick, times) else { continue };
            let share = times.value() * moved / plain_moved;
            match stream {
                Stream::Copy => case.metrics.insert("copy_share".to_owned(), share.into()),
                // A variant that outruns the plain pass has shown that the limit is its own speed.
                _ => case.metrics.insert("bandwidth_share".to_owned(), share.min(1.0).into()),
            };
        }
    }
}

struct Yardstick {
    stream: Stream,
    source: Arc<Vec<Line>>,
}

fn copies(state: &mut State) -> &mut Vec<Vec<Line>> {
    state.downcast_mut().expect("the state is the one that `start` made")
}

impl AnyMethod for Yardstick {
    /// Restoring leaves the caches as it leaves them for a variant that works in place.
    fn needs_restore(&self) -> bool {
        self.stream == Stream::InPlace
    }

    fn start(&self, _: &dyn AnyInput, copies: usize) -> State {
        Box::new((0..copies).map(|_| self.source.to_vec()).collect::<Vec<_>>())
    }

    fn start_in_place(&self, _: &mut dyn AnyInput) -> Option<State> {
        None
    }

    fn restore(&self, _: &dyn AnyInput, state: &mut State) {
        copies(state).iter_mut().for_each(|lines| lines.copy_from_slice(&self.source));
    }

    fn time(&self, _: &dyn AnyInput, state: &mut State, passes: usize, _: &Probe) -> Duration {
        let jobs = (self.source.len() / JOB_LINES).clamp(1, rayon::current_num_threads());
        let (length, copies) = (self.source.len().div_ceil(jobs), copies(state));
        let start = Instant::now();
        for lines in copies {
            for _ in 0..passes {
                let jobs = black_box(&mut *lines).par_chunks_mut(length).zip(self.source.par_chunks(length));
                jobs.for_each(|(lines, source)| self.stream.pass(lines, source));
            }
        }
        start.elapsed()
    }

    fn finish(&self, _: &dyn AnyInput, _: State) -> (Answer, Metrics) {
        (Box::new(()), Vec::new())
    }
}
