//! Samples the stacks of a case's passes, and of nothing around them.

use std::{
    any::type_name_of_val,
    backtrace::Backtrace,
    collections::BTreeMap,
    hint::black_box,
    time::{Duration, Instant},
};

use pprof::{Frames, ProfilerGuard, ProfilerGuardBuilder};
use rayon::ThreadPool;

use super::{
    Caller, CaseRun, Harness,
    instruments::{Instrument, Stretch},
    passes::Passes,
};
use crate::{
    contract::{Fault, Probe},
    host::pools,
};

/// A prime, so that it keeps step with no tick. Most kernels grant 250 to 1,000.
const HERTZ: i32 = 997;

/// The unwinder is not safe to enter from within these.
const UNSAFE_TO_UNWIND: [&str; 2] = ["libgcc", "vdso"];

/// Frames of other crates that hand work on. A run of them is shown as its last, which holds any inlined closure.
const PLUMBING: [&str; 5] = ["rayon", "std::", "core::ops::", "core::panic", "alloc::boxed"];

/// How often each stack, from its root on, was seen.
pub(crate) type Stacks = BTreeMap<Vec<String>, usize>;

/// Starts the profiler with the first timed pass, and marks the passes for it.
struct Profiler {
    guard: Option<pprof::Result<ProfilerGuard<'static>>>,
    /// Starting may take long, so the time counts from its end.
    started: Instant,
    time: Duration,
    /// Untimed work may hand out jobs. In a pool of its own they cannot be taken for those of a pass.
    aside: Option<ThreadPool>,
}

impl Instrument for Profiler {
    fn timed(&mut self, _: u64, stretch: Stretch) -> Duration {
        if self.guard.is_none() {
            self.guard =
                Some(ProfilerGuardBuilder::default().frequency(HERTZ).blocklist(&UNSAFE_TO_UNWIND).build());
            self.started = Instant::now();
        }
        timed_passes(stretch)
    }

    fn untimed(&mut self, work: &mut (dyn FnMut() + Send)) {
        match &self.aside {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }

    fn wants_more(&self) -> bool {
        self.started.elapsed() < self.time
    }
}

/// The stacks that were seen while `run` ran for `time`.
pub(crate) fn stacks(harness: &Harness, run: &CaseRun, time: Duration) -> Result<Stacks, Fault> {
    let threads = run.case.threads;
    let request = run.request(harness, Duration::ZERO);
    let (passes, stop) = Passes::sampling(run.method()?, &run.input, &request, Caller::Warm);
    let aside = (threads > 1).then(|| pools::start(1, "aside".into())).transpose().map_err(Fault::failed)?;
    let mut seen = Ok(Default::default());
    let workers = harness.pools.on(threads, || rayon::broadcast(|_| thread_id()))?;
    harness.pools.on(threads, || {
        let mut profiler = Profiler { guard: None, started: Instant::now(), time, aside };
        whole_loop(&mut || {
            let _ended = passes.run(stop, &mut profiler);
            let guard = profiler.guard.take().expect("the loop times at least one stretch");
            seen = guard.and_then(|guard| guard.report().build_unresolved()).map(|report| report.data);
        });
    })?;

    let mut stacks = Stacks::new();
    for (frames, count) in seen.map_err(|error| Fault::failed(format!("the profiler failed: {error}")))? {
        let frames = Frames::from(frames);
        if workers.contains(&frames.thread_id)
            && let Some(stack) = within_a_pass(&frames)
        {
            *stacks.entry(stack).or_default() += count as usize;
        }
    }
    Ok(stacks)
}

/// Whether the profiler can name this program's functions, which it cannot once they are stripped.
pub(crate) fn has_symbols() -> bool {
    let mut names = String::new();
    whole_loop(&mut || names = Backtrace::force_capture().to_string());
    names.contains(type_name_of_val(&whole_loop))
}

/// The profiler's number for this thread. It knows names only under glibc.
#[allow(unsafe_code, clippy::unnecessary_cast)]
fn thread_id() -> u64 {
    // SAFETY: it takes no argument and always succeeds.
    unsafe { libc::pthread_self() as u64 }
}

/// Its frame marks a stack as the driving thread's.
#[inline(never)]
fn whole_loop(work: &mut dyn FnMut()) {
    work();
    // Without this, the call would be a jump that leaves no frame.
    black_box(());
}

/// Its frame marks a stack as a pass's.
#[inline(never)]
fn timed_passes(stretch: Stretch) -> Duration {
    black_box(stretch(&Probe::default()))
}

/// The frames from the pass down, or `None` for a sample between passes.
fn within_a_pass(frames: &Frames) -> Option<Vec<String>> {
    let mut names: Vec<String> = frames.frames.iter().flatten().rev().map(|symbol| symbol.name()).collect();
    // The compiler gives the markers' names, so they can be renamed or moved freely.
    let find = |marker: &str| names.iter().position(|name| name.starts_with(marker));
    let root = match (find(type_name_of_val(&timed_passes)), find(type_name_of_val(&whole_loop))) {
        (Some(pass), _) => pass,
        (None, Some(_)) => return None,
        // Another worker's, which has stolen a job or is looking for one.
        (None, None) => names.iter().position(|name| name.contains("rayon"))?,
    };
    let is_plumbing =
        |name: &String| PLUMBING.iter().any(|start| name.trim_start_matches('<').starts_with(start));
    names.drain(..root);
    // Where they are not inlined, the sampler's own frames lie below the one that it interrupted.
    names.truncate(names.iter().position(|name| name.contains("pprof::")).unwrap_or(names.len()));
    let kept = names.chunk_by(|a, b| is_plumbing(a) && is_plumbing(b)).filter_map(<[_]>::last);
    Some(kept.map(|name| name.replace(';', ",")).collect())
}
