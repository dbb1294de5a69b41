//! Keeps the finished cases safe: on disk after each group, and handed over on Ctrl-C.

use std::sync::{Arc, Mutex, Once, PoisonError, Weak};

use swarmbench_reports::{Case, Run};

use super::print;
use crate::{Error, files::Output};

/// The shell's status for a command that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

/// The run in progress, for the handler of Ctrl-C, which can be set only once.
static CURRENT: Mutex<Weak<Mutex<Record>>> = Mutex::new(Weak::new());

pub(super) struct Recorder(Arc<Mutex<Record>>);

struct Record {
    run: Run,
    out: Option<Output>,
    json: bool,
}

fn lock<T>(mutex: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Recorder {
    pub(super) fn start(run: Run, out: Option<Output>, json: bool) -> Self {
        static HANDLER: Once = Once::new();
        // A program that embeds us may have a handler of its own; the saves after each group remain.
        HANDLER.call_once(|| drop(ctrlc::set_handler(interrupt)));
        let record = Arc::new(Mutex::new(Record { run, out, json }));
        *lock(&CURRENT) = Arc::downgrade(&record);
        Self(record)
    }

    pub(super) fn add(&self, cases: Vec<Case>) -> Result<(), Error> {
        let record = &mut *lock(&self.0);
        record.run.cases.extend(cases);
        record.out.iter().filter(|out| !out.is_stream()).try_for_each(|out| out.save(&record.run.to_json()))
    }

    pub(super) fn finish(self) -> Result<Run, Error> {
        *lock(&CURRENT) = Weak::new();
        let record = lock(&self.0);
        record.hand_over().map(|()| record.run.clone())
    }
}

impl Record {
    /// Writes to the places that take the run only once.
    fn hand_over(&self) -> Result<(), Error> {
        if self.run.cases.is_empty() {
            return Ok(());
        }
        self.out.iter().filter(|out| out.is_stream()).try_for_each(|out| out.save(&self.run.to_json()))?;
        if self.json { print(&self.run.to_json()) } else { Ok(()) }
    }
}

fn interrupt() {
    let current = lock(&CURRENT).upgrade();
    // Held to the end, so that no save is cut short.
    let record = current.as_deref().map(lock);
    if let Some(record) = &record {
        record.hand_over().unwrap_or_else(|error| eprintln!("error: {error}"));
        eprintln!("\ninterrupted after {} finished cases", record.run.cases.len());
    }
    std::process::exit(INTERRUPTED);
}
