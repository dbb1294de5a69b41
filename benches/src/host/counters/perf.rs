//! Linux's perf events, opened on every worker of a pool.

use std::{fs, io, path::Path};

use perf_event::{
    Builder, CountAndTime, Counter, ReadFormat,
    events::{Event, Hardware},
};

const EVENTS: [(&str, Hardware); 4] = [
    ("cycles", Hardware::CPU_CYCLES),
    ("instructions", Hardware::INSTRUCTIONS),
    ("cache_misses", Hardware::CACHE_MISSES),
    ("branch_misses", Hardware::BRANCH_MISSES),
];

/// An event that was counted for less of a worker's time is left out, since the rest would be a guess.
const LEAST_COVERAGE: f64 = 0.98;

/// Where the number of a kind of core goes in a hardware event, as `linux/perf_event.h` defines it.
const KIND_SHIFT: u32 = 32;

/// A worker's counters of one event: one for each kind of core, which runs only while the worker is on that kind.
type WorkerCounters = Vec<Counter>;

/// They count in user mode only, which needs no privilege up to a `perf_event_paranoid` of 2.
pub(crate) struct Counters {
    /// Events stand alone, since a virtual machine may offer only some.
    open: Vec<(&'static str, Vec<WorkerCounters>)>,
    refused: Vec<(&'static str, io::Error)>,
}

impl Counters {
    /// On the workers of the current pool, and switched off.
    pub(super) fn open() -> Self {
        Self::of(&EVENTS, &kinds_of_core("/sys/bus/event_source/devices".as_ref()))
    }

    fn of(events: &[(&'static str, impl Event + Copy + Sync)], kinds: &[u64]) -> Self {
        let mut counters = Self { open: Vec::new(), refused: Vec::new() };
        for &(name, ref event) in events {
            let times = ReadFormat::TOTAL_TIME_ENABLED | ReadFormat::TOTAL_TIME_RUNNING;
            let on_kind = |kind: &u64| {
                let mut builder = Builder::new(*event);
                builder.attrs_mut().config |= kind << KIND_SHIFT;
                builder.observe_self().any_cpu().read_format(times).build()
            };
            let own = |_: rayon::BroadcastContext| kinds.iter().map(on_kind).collect::<io::Result<_>>();
            match rayon::broadcast(own).into_iter().collect() {
                Ok(all) => counters.open.push((name, all)),
                Err(error) => counters.refused.push((name, error)),
            }
        }
        counters
    }

    pub(super) fn refusal(&self) -> Option<String> {
        let (_, error) = self.refused.first()?;
        let names: Vec<&str> = self.refused.iter().map(|&(name, _)| name).collect();
        let hint = match error.kind() {
            io::ErrorKind::PermissionDenied => {
                "kernel.perf_event_paranoid must be 2 or less, and a container must allow perf_event_open"
            }
            _ => "many virtual machines have none",
        };
        Some(format!("the kernel refuses the counters {}: {error} ({hint})", names.join(", ")))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.open.is_empty()
    }

    /// Counts while `work` runs. An event that cannot be switched is dropped.
    pub(crate) fn during<R>(&mut self, work: impl FnOnce() -> R) -> R {
        self.open.retain_mut(|(_, all)| all.iter_mut().flatten().try_for_each(Counter::enable).is_ok());
        let result = work();
        self.open.retain_mut(|(_, all)| all.iter_mut().flatten().try_for_each(Counter::disable).is_ok());
        result
    }

    /// Each event's count over all workers, or `None` if it was not counted all the time.
    pub(super) fn totals(self) -> impl Iterator<Item = (&'static str, Option<f64>)> {
        let of_worker = |counters: WorkerCounters| {
            let readings = counters.into_iter().map(|mut counter| counter.read_count_and_time().ok());
            whole_count(&readings.collect::<Option<Vec<_>>>()?)
        };
        self.open.into_iter().map(move |(name, all)| (name, all.into_iter().map(of_worker).sum()))
    }
}

/// The sum of one worker's counts on each kind of core, if together they ran all the time.
fn whole_count(readings: &[CountAndTime]) -> Option<f64> {
    let enabled = readings.iter().map(|reading| reading.time_enabled).min()?;
    let running: u64 = readings.iter().map(|reading| reading.time_running).sum();
    let count: u64 = readings.iter().map(|reading| reading.count).sum();
    (running as f64 >= LEAST_COVERAGE * enabled as f64).then_some(count as f64)
}

/// The number of each kind of core among the kernel's `sources` of events, or 0 alone if there is one kind.
fn kinds_of_core(sources: &Path) -> Vec<u64> {
    let sources = fs::read_dir(sources).into_iter().flatten().flatten().map(|entry| entry.path());
    let of_cores = sources.filter(|source| source.join("cpus").exists());
    let number = |source: &Path| fs::read_to_string(source.join("type")).ok()?.trim().parse().ok();
    let kinds: Vec<u64> = of_cores.filter_map(|source| number(&source)).collect();
    if kinds.len() > 1 { kinds } else { vec![0] }
}

#[cfg(test)]
mod tests {
    use std::hint::black_box;

    use perf_event::events::Software;

    use super::*;

    #[test]
    fn two_kinds_of_core_are_added_and_a_part_is_never_scaled_up() {
        let reading = |count, time_running| CountAndTime { count, time_enabled: 1000, time_running };
        assert_eq!(whole_count(&[reading(900, 600), reading(200, 400)]), Some(1100.0));
        assert_eq!(whole_count(&[reading(900, 600)]), None);
    }

    #[test]
    fn the_kinds_of_core_are_the_sources_that_list_cpus() {
        let folder = tempfile::tempdir().unwrap();
        let add = |source: &str, number: &str, file: &str| {
            let source = folder.path().join(source);
            fs::create_dir(&source).unwrap();
            fs::write(source.join("type"), number).unwrap();
            fs::write(source.join(file), "0-3\n").unwrap();
            let mut kinds = kinds_of_core(folder.path());
            kinds.sort_unstable();
            kinds
        };
        assert_eq!(add("cpu_core", "4\n", "cpus"), [0]);
        assert_eq!(add("uncore_imc", "12\n", "cpumask"), [0]);
        assert_eq!(add("cpu_atom", "10\n", "cpus"), [4, 10]);
    }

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
            let mut counters = Counters::of(&[("faults", Software::PAGE_FAULTS)], &[0]);
            if let Some(refusal) = counters.refusal() {
                return eprintln!("SKIPPED: {refusal}");
            }
            (0..3).for_each(|_| touch());
            counters.during(touch);
            (0..3).for_each(|_| touch());
            let (name, faults) = counters.totals().next().unwrap();
            assert!(name == "faults" && (48.0..96.0).contains(&faults.unwrap()), "{faults:?}");
        });
    }
}
