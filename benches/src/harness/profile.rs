//! Samples the stacks of a case's passes, and of nothing around them.

use std::{
    collections::BTreeMap,
    hint::black_box,
    time::{Duration, Instant},
};

use pprof::{Frames, ProfilerGuardBuilder};
use rayon::ThreadPoolBuilder;

use super::{Fault, Field, Harness, worker_name};
use crate::Probe;

/// A prime, so that it keeps step with no tick. Most kernels grant 250 to 1,000.
const HERTZ: i32 = 997;

/// Passes that need no restore run this long between readings of the clock.
const BURST_NS: f64 = 1e6;

/// The unwinder is not safe to enter from within these.
const UNSAFE_TO_UNWIND: [&str; 2] = ["libgcc", "vdso"];

/// Frames that hand work on. A run of them is shown as its last, which holds any inlined closure.
const PLUMBING: [&str; 5] = ["rayon", "std::", "core::ops::", "core::panic", "alloc::boxed"];

impl Field {
    /// How often each stack, from its root on, was seen while the only entrant ran for `time`.
    pub(crate) fn profile(
        &self,
        harness: &Harness,
        time: Duration,
    ) -> Result<BTreeMap<Vec<String>, usize>, Fault> {
        let entrant = &self.entrants[0];
        entrant.fault().map_or(Ok(()), Err)?;
        let (sampler, threads) = (self.sampler(harness, entrant), entrant.case.threads);
        let (method, input, probe) = (sampler.method, sampler.input, Probe::default());
        let passes = if sampler.restores() {
            input.window()
        } else {
            (BURST_NS / entrant.pass_ns.max(1.0)) as usize + 1
        };
        // A restore may hand out jobs. In a pool of its own they cannot be taken for those of a pass.
        let aside = ThreadPoolBuilder::new()
            .num_threads(1)
            .thread_name(|_| "aside".into())
            .build()
            .map_err(Fault::failed)?;

        let report = harness.on(threads, || {
            let mut state = method.start(input, 1);
            method.time(input, &mut state, input.window(), &probe);
            let profiler =
                ProfilerGuardBuilder::default().frequency(HERTZ).blocklist(&UNSAFE_TO_UNWIND).build()?;
            let begun = Instant::now();
            loop {
                match (sampler.restores(), threads) {
                    (false, _) => {}
                    (true, 1) => unmeasured(&mut || method.restore(input, &mut state)),
                    (true, _) => unmeasured(&mut || aside.install(|| method.restore(input, &mut state))),
                }
                method.time(input, &mut state, passes, &probe);
                if begun.elapsed() >= time {
                    break unmeasured(&mut || profiler.report().build_unresolved().map(|report| report.data));
                }
            }
        })?;
        let mut stacks = BTreeMap::new();
        for (frames, count) in
            report.map_err(|error| Fault::failed(format!("the profiler failed: {error}")))?
        {
            let frames = Frames::from(frames);
            if frames.thread_name == worker_name(threads)
                && let Some(stack) = within_a_pass(&frames)
            {
                *stacks.entry(stack).or_default() += count as usize;
            }
        }
        Ok(stacks)
    }
}

/// Its frame marks a stack as none of the pass's.
#[inline(never)]
fn unmeasured<R>(work: &mut dyn FnMut() -> R) -> R {
    black_box(work())
}

/// The frames below the harness's own, or `None` for a sample between passes.
fn within_a_pass(frames: &Frames) -> Option<Vec<String>> {
    let mut names: Vec<String> = frames.frames.iter().flatten().rev().map(|symbol| symbol.name()).collect();
    let last = |part: &str| names.iter().rposition(|name| name.contains(part));
    let root = match (
        last("profile::unmeasured"),
        last("AnyMethod>::time"),
        last("Field>::profile").or(last("Harness::on")),
    ) {
        (Some(_), ..) | (None, None, Some(_)) => return None,
        (None, Some(timed), _) => timed,
        // Another worker's, which has stolen a job or is looking for one.
        (None, None, None) => names.iter().position(|name| name.contains("rayon"))?,
    };
    let is_plumbing =
        |name: &String| PLUMBING.iter().any(|start| name.trim_start_matches('<').starts_with(start));
    names.drain(..root);
    // Where they are not inlined, the sampler's own frames lie below the one that it interrupted.
    names.truncate(names.iter().position(|name| name.contains("pprof::")).unwrap_or(names.len()));
    let kept = names.chunk_by(|a, b| is_plumbing(a) && is_plumbing(b)).filter_map(<[_]>::last);
    Some(kept.map(|name| name.replace(';', ",")).collect())
}
