//! Linux's perf events, opened on every worker of a pool.

use std::io;

use perf_event::{
    Builder, Counter, ReadFormat,
    events::{Event, Hardware},
};

const EVENTS: [(&str, Hardware); 4] = [
    ("cycles", Hardware::CPU_CYCLES),
    ("instructions", Hardware::INSTRUCTIONS),
    ("cache_misses", Hardware::CACHE_MISSES),
    ("branch_misses", Hardware::BRANCH_MISSES),
];

/// They count in user mode only, which needs no privilege up to a `perf_event_paranoid` of 2.
pub(crate) struct Counters {
    /// A counter for each worker. Events stand alone, since a virtual machine may offer only some.
    open: Vec<(&'static str, Vec<Counter>)>,
    refused: Vec<(&'static str, io::Error)>,
}

impl Counters {
    /// On the workers of the current pool, and switched off.
    pub(super) fn open() -> Self {
        Self::of(&EVENTS)
    }

    fn of(events: &[(&'static str, impl Event + Copy + Sync)]) -> Self {
        let mut counters = Self { open: Vec::new(), refused: Vec::new() };
        for &(name, ref event) in events {
            let times = ReadFormat::TOTAL_TIME_ENABLED | ReadFormat::TOTAL_TIME_RUNNING;
            let own = |_: rayon::BroadcastContext| {
                Builder::new(*event).observe_self().any_cpu().read_format(times).build()
            };
            match rayon::broadcast(own).into_iter().collect() {
                Ok(all) => counters.open.push((name, all)),
                Err(error) => counters.refused.push((name, error)),
            }
        }
        counters
    }

    pub(super) fn refusal(&self) -> Option<String> {
        let error = &self.refused.first()?.1;
        let names: Vec<&str> = self.refused.iter().map(|refused| refused.0).collect();
        let hint = match error.kind() {
            io::ErrorKind::PermissionDenied => {
                "kernel.perf_event_paranoid must be 2 or less, and a container must allow perf_event_open"
            }
            _ => "many virtual machines have none",
        };
        Some(format!("the kernel refuses the counters {}: {error} ({hint})", names.join(", ")))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.open.is_empty()
    }

    /// Counts while `work` runs. An event that cannot be switched is dropped.
    pub(crate) fn during<R>(&mut self, work: impl FnOnce() -> R) -> R {
        self.open.retain_mut(|(_, all)| all.iter_mut().try_for_each(Counter::enable).is_ok());
        let result = work();
        self.open.retain_mut(|(_, all)| all.iter_mut().try_for_each(Counter::disable).is_ok());
        result
    }

    /// Scaled up where the kernel let events take turns. One that never had its turn is left out.
    pub(super) fn totals(self) -> impl Iterator<Item = (&'static str, f64)> {
        let scaled = |mut counter: Counter| {
            let read = counter.read_count_and_time().ok()?;
            match (read.time_enabled, read.time_running) {
                (0, _) => Some(0.0),
                (_, 0) => None,
                (enabled, running) => Some(read.count as f64 * enabled as f64 / running as f64),
            }
        };
        self.open
            .into_iter()
            .filter_map(move |(name, all)| Some((name, all.into_iter().map(scaled).sum::<Option<f64>>()?)))
    }
}

#[cfg(test)]
mod tests {
    use std::hint::black_box;

    use perf_event::events::Software;

    use super::*;

    /// Page faults stand in for the processor's events, which a virtual machine may lack.
    #[test]
    fn every_worker_is_counted_and_only_while_the_work_runs() {
        /// Past the most that glibc serves from memory that it has used before.
        const BYTES: usize = 40 << 20;
        let touch = || {
            drop(rayon::broadcast(|_| {
                let mut fresh = black_box(vec![0_u8; BYTES]);
                fresh.iter_mut().step_by(BYTES / 16).for_each(|byte| *byte = 1);
                black_box(fresh).len()
            }))
        };
        rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap().install(|| {
            let mut counters = Counters::of(&[("faults", Software::PAGE_FAULTS)]);
            if let Some(refusal) = counters.refusal() {
                return eprintln!("SKIPPED: {refusal}");
            }
            (0..3).for_each(|_| touch());
            counters.during(touch);
            (0..3).for_each(|_| touch());
            let (name, faults) = counters.totals().next().unwrap();
            assert!(name == "faults" && (48.0..96.0).contains(&faults), "{faults}");
        });
    }
}
