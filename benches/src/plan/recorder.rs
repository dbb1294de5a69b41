//! Keeps the finished cases safe: on disk after each group, and handed over when a signal ends the run.

use std::{
    mem,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use swarmbench_reports::{Capacity, Case, Run};

use super::resume;
use crate::{
    contract::Error,
    host::{
        lock,
        output::{RunOutput, print},
        signals::{OnSignal, Stage},
    },
};

/// Each save writes the whole run. Past this cost, saves are kept to a tenth of the run's time, or a
/// sweep of many quick groups would take quadratic time.
const CHEAP_SAVE: Duration = Duration::from_millis(50);

pub(crate) struct Recorder {
    record: Arc<Mutex<Record>>,
    _on_signal: OnSignal,
}

struct Record {
    run: Run,
    /// The entry among the run's machines that new cases belong to.
    machine: usize,
    /// How many of the first cases an earlier command ran.
    resumed: usize,
    out: Option<RunOutput>,
    prints_json: bool,
    is_saved: bool,
    is_handed_over: bool,
    next_save: Instant,
}

impl Recorder {
    /// Goes on with `run`, as its machine at the index `machine`.
    pub(crate) fn start(mut run: Run, machine: usize, out: Option<RunOutput>, prints_json: bool) -> Self {
        run.machines[machine].set_finished(false);
        let record = Arc::new(Mutex::new(Record {
            resumed: run.cases.len(),
            run,
            machine,
            prints_json: prints_json && !out.as_ref().is_some_and(|out| out.output().is_stdout()),
            out,
            is_saved: true,
            is_handed_over: false,
            next_save: Instant::now(),
        }));
        let shared = Arc::clone(&record);
        let on_signal = OnSignal::new(Stage::SaveResults, move || {
            let mut record = lock(&shared);
            record.hand_over().unwrap_or_else(|error| eprintln!("error: {error}"));
            eprintln!("\ninterrupted after {} finished cases", record.cases());
            // It stays locked to the end, so that no case is added which the signal has spoiled.
            mem::forget(record);
        });
        Self { record, _on_signal: on_signal }
    }

    pub(super) fn add(&self, mut cases: Vec<Case>) -> Result<(), Error> {
        let record = &mut *lock(&self.record);
        cases.iter_mut().for_each(|case| case.machine = record.machine);
        record.resumed = resume::supersede(&mut record.run.cases, record.resumed, &cases);
        record.run.add_cases(cases);
        record.changed()
    }

    pub(crate) fn add_capacity(&self, mut capacity: Capacity) -> Result<(), Error> {
        let record = &mut *lock(&self.record);
        capacity.case.machine = record.machine;
        record.run.capacities.push(capacity);
        record.changed()
    }

    /// Ends the run, which `is_whole` if every group has run.
    pub(crate) fn finish(self, is_whole: bool) -> Result<Run, Error> {
        let mut record = lock(&self.record);
        if is_whole {
            record.run.drop_unused_pictures();
            record.run.machines.iter_mut().for_each(|machine| machine.set_finished(true));
            record.is_saved = false;
        }
        record.hand_over().map(|()| record.run.clone())
    }
}

impl Record {
    fn cases(&self) -> usize {
        self.run.cases.len() + self.run.capacities.len()
    }

    /// Saves, unless the last save was too dear and too recent.
    fn changed(&mut self) -> Result<(), Error> {
        self.is_saved = false;
        if Instant::now() >= self.next_save { self.save() } else { Ok(()) }
    }

    /// Writes a file that can be replaced, if the run has changed.
    fn save(&mut self) -> Result<(), Error> {
        let begun = Instant::now();
        if let Some(out) = self.out.as_mut().filter(|out| !out.output().is_stream() && !self.is_saved) {
            out.save(&self.run)?;
        }
        let cost = begun.elapsed();
        self.is_saved = true;
        self.next_save = if cost > CHEAP_SAVE { begun + 10 * cost } else { begun };
        Ok(())
    }

    /// Saves what is not yet, and writes to the places that take the run only once.
    fn hand_over(&mut self) -> Result<(), Error> {
        let saved = self.save();
        if mem::replace(&mut self.is_handed_over, true) || (self.cases() == 0 && !self.run.is_finished()) {
            return saved;
        }
        if let Some(stream) = self.out.as_mut().filter(|out| out.output().is_stream()) {
            stream.save(&self.run)?;
        }
        if self.prints_json { print(&self.run.to_json()).and(saved) } else { saved }
    }
}
