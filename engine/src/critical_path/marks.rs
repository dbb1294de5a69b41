//! The marks that jobs and phases leave, on a thread that is being recorded.

use std::{
    cell::{Cell, RefCell},
    panic::Location,
    time::{Duration, Instant},
};

use super::timeline::{PhaseTime, Timeline};

struct Recording {
    clock: Box<dyn Fn() -> Duration>,
    timeline: Timeline,
}

thread_local! {
    /// False within a job too, since a job within a job is part of it.
    static TAKES_MARKS: Cell<bool> = const { Cell::new(false) };
    static RECORDING: RefCell<Option<Recording>> = const { RefCell::new(None) };
}

/// Runs `work` as one job of a parallel loop, which [`critical_path`](crate::critical_path) then counts as
/// parallel. It costs a branch. Code that has a [`Phase`](crate::Phase) calls its `job`.
#[inline]
#[track_caller]
pub fn job<R>(work: impl FnOnce() -> R) -> R {
    let is_recorded = TAKES_MARKS.get();
    if is_recorded {
        begin_job(Location::caller());
    }
    let result = work();
    if is_recorded {
        end_job();
    }
    result
}

/// Says that the phase `name` begins or, with `None`, that one ends.
#[inline]
pub(crate) fn change_phase(name: Option<&'static str>) {
    if TAKES_MARKS.get() {
        mark(|timeline, now| timeline.change_phase(now, name));
    }
}

#[cold]
fn begin_job(site: &'static Location<'static>) {
    TAKES_MARKS.set(false);
    mark(|timeline, now| timeline.begin_job(now, site, has_queued_jobs()));
}

#[cold]
fn end_job() {
    mark(|timeline, now| timeline.end_job(now));
    TAKES_MARKS.set(true);
}

fn has_queued_jobs() -> bool {
    rayon_core::current_thread_has_pending_tasks() == Some(true)
}

fn mark(event: impl FnOnce(&mut Timeline, Duration)) {
    RECORDING.with_borrow_mut(|recording| {
        if let Some(Recording { clock, timeline }) = recording {
            event(timeline, clock());
        }
    });
}

/// Times the phases of `tick`, in the order in which they first ran. Call it within [`alone`](super::alone).
pub fn record(tick: impl FnOnce()) -> Vec<PhaseTime> {
    let start = Instant::now();
    record_by(move || start.elapsed(), tick)
}

pub(super) fn record_by(clock: impl Fn() -> Duration + 'static, tick: impl FnOnce()) -> Vec<PhaseTime> {
    let timeline = Timeline::new(rayon::current_num_threads(), clock());
    RECORDING.set(Some(Recording { clock: Box::new(clock), timeline }));
    TAKES_MARKS.set(true);
    tick();
    change_phase(None);
    TAKES_MARKS.set(false);
    RECORDING.take().map(|recording| recording.timeline.into_phases()).unwrap_or_default()
}
