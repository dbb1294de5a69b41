//! Samples plain passes over a memory-bound workload's bytes, in the same rounds as its variants.
//!
//! A limit that was measured at another time, or on another size, would not meet the same caches
//! and the same neighbours.

use std::sync::Arc;

use swarmbench_reports::{Case, Ratio};

use super::{CaseRun, Harness};
use crate::{
    contract::{BYTES_MOVED, MemoryBound, Stream},
    host::bandwidth,
    subject::{BandwidthPass, Subject},
};

/// A plain pass of each kind and thread count, to be sampled with the `runs` of one input.
pub(crate) fn passes_beside(harness: &Harness, bound: MemoryBound, runs: &[CaseRun]) -> Vec<CaseRun> {
    let running = runs.iter().filter(|run| run.is_running() && run.input.items() > 0);
    let Some(fastest) = running.min_by(|a, b| a.pass_ns.total_cmp(&b.pass_ns)) else { return Vec::new() };
    let bytes = bound.item_bytes * fastest.input.items();
    let source = Arc::new(bandwidth::buffer(bytes));
    let mut passes = Vec::new();
    for &stream in bound.streams {
        for &threads in &harness.settings.threads {
            let pass =
                BandwidthPass { stream, bytes_moved: stream.bytes_moved(bytes), source: Arc::clone(&source) };
            let mut run = CaseRun::new(Case::default(), &fastest.input);
            run.case.variant = "the bandwidth limit".to_owned();
            run.case.threads = threads;
            run.subject = Some(Subject::Bandwidth(pass));
            run.pass_ns = fastest.pass_ns;
            passes.push(run);
        }
    }
    passes
}

/// Turns the bytes that `run` says it moves into its rate, and its shares of the rates of the plain `passes`.
pub(crate) fn record_shares(run: &mut CaseRun, passes: &[CaseRun]) {
    let samples_ns = run.samples_ns();
    let moved = run.case.metrics.remove(BYTES_MOVED).and_then(|bytes| bytes.as_f64());
    let Some(moved) = moved.filter(|_| run.is_running()) else { return };
    run.case.set_samples(samples_ns.clone());
    let Some(median_ns) = run.case.median_ns else { return };
    run.case.metrics.insert("gb_per_s".to_owned(), (moved / median_ns).into());

    let is_beside =
        |plain: &&CaseRun| Arc::ptr_eq(&plain.input, &run.input) && plain.case.threads == run.case.threads;
    for plain in passes.iter().filter(is_beside) {
        let Some(Subject::Bandwidth(pass)) = &plain.subject else { continue };
        let Some(times) = Ratio::paired(&plain.samples_ns(), &samples_ns) else { continue };
        let share = times.value() * moved / pass.bytes_moved;
        match pass.stream {
            Stream::Copy => run.case.metrics.insert("copy_share".to_owned(), share.into()),
            // A variant that outruns the plain pass has shown that the limit is its own speed.
            _ => run.case.metrics.insert("bandwidth_share".to_owned(), share.min(1.0).into()),
        };
    }
}
