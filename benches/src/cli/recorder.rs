//! Keeps the finished cases safe: on disk after each group, and handed over on Ctrl-C.

use std::{
    sync::{Arc, Mutex, Once, PoisonError, Weak},
    time::{Duration, Instant},
};

use swarmbench_reports::{Case, Run};

use super::{print, resume};
use crate::{Error, files::Output, protocol};

/// The shell's status for a command that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

/// Each save writes the whole run. Past this cost, saves are kept to a tenth of the run's time, or a
/// sweep of many quick groups would take quadratic time.
const CHEAP_SAVE: Duration = Duration::from_millis(50);

/// The run in progress, for the handler of Ctrl-C, which can be set only once.
static CURRENT: Mutex<Weak<Mutex<Record>>> = Mutex::new(Weak::new());

pub(super) struct Recorder(Arc<Mutex<Record>>);

struct Record {
    run: Run,
    /// The entry among the run's machines that new cases belong to.
    machine: usize,
    /// How many of the first cases an earlier command ran.
    resumed: usize,
    out: Option<Output>,
    json: bool,
    is_saved: bool,
    next_save: Instant,
}

fn lock<T>(mutex: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Recorder {
    /// Goes on with `run`, as its machine at the index `machine`.
    pub(super) fn start(run: Run, machine: usize, out: Option<Output>, json: bool) -> Self {
        static HANDLER: Once = Once::new();
        // A program that embeds us may have a handler of its own; the saves after each group remain.
        HANDLER.call_once(|| drop(ctrlc::set_handler(interrupt)));
        let (resumed, next_save) = (run.cases.len(), Instant::now());
        let record =
            Arc::new(Mutex::new(Record { run, machine, resumed, out, json, is_saved: true, next_save }));
        *lock(&CURRENT) = Arc::downgrade(&record);
        Self(record)
    }

    pub(super) fn add(&self, mut cases: Vec<Case>) -> Result<(), Error> {
        let record = &mut *lock(&self.0);
        cases.iter_mut().for_each(|case| case.machine = record.machine);
        record.resumed = resume::supersede(&mut record.run.cases, record.resumed, &cases);
        record.run.cases.extend(cases);
        record.is_saved = false;
        if Instant::now() >= record.next_save { record.save() } else { Ok(()) }
    }

    /// Ends the run, which `is_whole` if every group has run.
    pub(super) fn finish(self, is_whole: bool) -> Result<Run, Error> {
        *lock(&CURRENT) = Weak::new();
        let record = &mut *lock(&self.0);
        if let Some(shard) = record.run.machines[record.machine].shard.as_mut().filter(|_| is_whole) {
            (shard.finished, record.is_saved) = (true, false);
        }
        record.hand_over(is_whole).map(|()| record.run.clone())
    }
}

impl Record {
    fn save(&mut self) -> Result<(), Error> {
        let begun = Instant::now();
        if let Some(out) = self.out.as_ref().filter(|out| !out.is_stream() && !self.is_saved) {
            out.save(&self.run.to_json())?;
        }
        let cost = begun.elapsed();
        (self.is_saved, self.next_save) = (true, if cost > CHEAP_SAVE { begun + 10 * cost } else { begun });
        Ok(())
    }

    /// Saves what is not yet, and writes to the places that take the run only once.
    fn hand_over(&mut self, is_whole: bool) -> Result<(), Error> {
        let saved = self.save();
        if self.run.cases.is_empty() && !is_whole {
            return saved;
        }
        self.out.iter().filter(|out| out.is_stream()).try_for_each(|out| out.save(&self.run.to_json()))?;
        if self.json { print(&self.run.to_json()).and(saved) } else { saved }
    }
}

fn interrupt() {
    let current = lock(&CURRENT).upgrade();
    // Held to the end, so that no save is cut short.
    let mut record = current.as_deref().map(lock);
    if let Some(record) = &mut record {
        record.hand_over(false).unwrap_or_else(|error| eprintln!("error: {error}"));
        eprintln!("\ninterrupted after {} finished cases", record.run.cases.len());
        protocol::kill_descendants(std::process::id());
    }
    std::process::exit(INTERRUPTED);
}
