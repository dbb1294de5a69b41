//! Finds the parallel loops in the jobs of a lone worker, and adds up what each phase needs.
//!
//! While a loop runs, the rest of it waits in the worker's queue, until the last piece is taken. So a job
//! belongs to the loop of the one before if that one saw work queued. The last piece may hold several jobs, which
//! see an empty queue and are known by their place in the source.

use std::{panic::Location, time::Duration};

/// The name under which the time between phases is counted.
const BETWEEN_PHASES: &str = "outside the phases";

/// What one phase of a tick takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PhaseTime {
    /// The name of the phase.
    pub phase: &'static str,
    /// Its time on one core.
    pub work: Duration,
    /// The least that it could take with a core for each thread of the pool.
    pub least: Duration,
}

/// The parallel loop that is running.
struct Loop {
    work: Duration,
    longest: Duration,
    last_site: &'static Location<'static>,
    last_saw_queued: bool,
}

pub(super) struct Timeline {
    threads: u32,
    last_mark: Duration,
    phase: &'static str,
    running: Option<Loop>,
    phases: Vec<PhaseTime>,
}

impl Loop {
    fn add(&mut self, time: Duration) {
        self.work += time;
        self.longest = self.longest.max(time);
    }
}

impl Timeline {
    pub(super) fn new(threads: usize, now: Duration) -> Self {
        Self {
            threads: threads as u32,
            last_mark: now,
            phase: BETWEEN_PHASES,
            running: None,
            phases: Vec::new(),
        }
    }

    pub(super) fn begin_job(&mut self, now: Duration, site: &'static Location<'static>, sees_queued: bool) {
        let gap = self.lap(now);
        match &mut self.running {
            Some(running) if running.last_saw_queued => running.add(gap),
            Some(running) if running.last_site == site && !sees_queued => self.add(gap, gap),
            _ => {
                self.end_loop();
                self.add(gap, gap);
            }
        }
        // A job that neither starts a loop nor belongs to one is serial.
        if sees_queued || self.running.is_some() {
            let (work, longest) = self.running.as_ref().map(|it| (it.work, it.longest)).unwrap_or_default();
            self.running = Some(Loop { work, longest, last_site: site, last_saw_queued: sees_queued });
        }
    }

    pub(super) fn end_job(&mut self, now: Duration) {
        let time = self.lap(now);
        match &mut self.running {
            Some(running) => running.add(time),
            None => self.add(time, time),
        }
    }

    pub(super) fn change_phase(&mut self, now: Duration, name: Option<&'static str>) {
        let gap = self.lap(now);
        self.end_loop();
        self.add(gap, gap);
        self.phase = name.unwrap_or(BETWEEN_PHASES);
    }

    pub(super) fn into_phases(self) -> Vec<PhaseTime> {
        self.phases
    }

    fn lap(&mut self, now: Duration) -> Duration {
        now.saturating_sub(std::mem::replace(&mut self.last_mark, now))
    }

    fn end_loop(&mut self) {
        if let Some(Loop { work, longest, .. }) = self.running.take() {
            self.add(work, longest.max(work / self.threads));
        }
    }

    fn add(&mut self, work: Duration, least: Duration) {
        match self.phases.iter_mut().find(|time| time.phase == self.phase) {
            Some(time) => {
                time.work += work;
                time.least += least;
            }
            None => self.phases.push(PhaseTime { phase: self.phase, work, least }),
        }
    }
}
