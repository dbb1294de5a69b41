//! How a run measures, and the threads that it measures on.

use std::time::Duration;

use swarmbench_reports::Case;

use crate::{
    contract::{Error, Fault, Request},
    host::{machine, pools::Pools, progress::Progress, signals},
    protocol::Cache,
    subject::Group,
};

/// A process that is stopped again and again, as by a tool that limits its share of a core, must still end.
const MOST_REPEATS: usize = 3;

/// How a run measures.
#[derive(Clone, Debug)]
pub(crate) struct Settings {
    /// Rising, and not empty.
    pub(crate) threads: Vec<usize>,
    /// The target for each case, or `None` to verify only.
    pub(crate) time: Option<Duration>,
    pub(crate) cache: Cache,
    /// The time that the p99 pass should keep to.
    pub(crate) budget: Option<Duration>,
    pub(crate) counters: bool,
    pub(crate) baseline: Option<String>,
    pub(crate) memory_bytes: u64,
    /// Whether a contestant's answer may differ by rounding or ties.
    pub(crate) admits_valid: bool,
    /// The wait for a contestant's reply, if the user chose one.
    pub(crate) timeout: Option<Duration>,
}

impl Settings {
    /// No timing, and nine tenths of the machine's memory.
    pub(crate) fn verifying(threads: Vec<usize>) -> Self {
        Self {
            threads,
            time: None,
            cache: Cache::Warm,
            budget: None,
            counters: false,
            baseline: None,
            memory_bytes: machine::memory_bytes() / 10 * 9,
            admits_valid: false,
            timeout: None,
        }
    }

    pub(crate) fn most_threads(&self) -> usize {
        self.threads[self.threads.len() - 1]
    }

    /// `--time` as a run file holds it.
    pub(crate) fn target_ns(&self) -> Option<u64> {
        self.time.map(|time| time.as_nanos() as u64)
    }

    /// `--budget` as a run file holds it.
    pub(crate) fn budget_ns(&self) -> Option<u64> {
        self.budget.map(|budget| budget.as_nanos() as u64)
    }
}

pub(crate) struct Harness {
    pub(crate) settings: Settings,
    pub(crate) pools: Pools,
    pub(crate) progress: Progress,
}

impl Harness {
    pub(crate) fn new(settings: Settings) -> Result<Self, Error> {
        Ok(Self { pools: Pools::new(&settings.threads)?, progress: Progress::new(), settings })
    }

    /// Does `work` again if the process was stopped meanwhile, as by Ctrl-Z. The pause would be in some time:
    /// a sample's, a set-up's, or that of a trial which decides whether a variant is too slow.
    pub(crate) fn unpaused<R>(&self, work: impl Fn() -> R) -> R {
        for _ in 0..MOST_REPEATS {
            let pauses = signals::pauses();
            let result = work();
            if signals::pauses() == pauses {
                return result;
            }
            self.progress.say("the run was paused, so this group starts again");
        }
        self.progress.say("the run keeps being paused, so this group's times may include pauses");
        work()
    }

    /// What is known of a case before its input is made.
    pub(crate) fn blank_case(&self, group: &Group, request: &Request, variant: &str, threads: usize) -> Case {
        let description = &group.workload.description;
        let defaults = request.params.iter().filter(|(name, value)| description.is_default(name, value));
        let mut case = Case::default();
        case.workload = description.name.to_owned();
        case.workload_version = description.version;
        case.item = Some(description.item.to_owned());
        case.variant = variant.to_owned();
        case.about = Some(description.about.to_owned());
        case.variant_about = group.workload.variant(variant).and_then(|own| own.about).map(str::to_owned);
        case.typical = group.workload.typical().map(str::to_owned);
        case.ladder = description.ladder.iter().map(|&step| step.to_owned()).collect();
        case.contestant = group.contestant(variant).map(|contestant| contestant.command.text.clone());
        case.folder = request.folder_name();
        case.size = request.size() as u64;
        case.threads = threads;
        case.seed = request.seed;
        case.params = request.params.iter().map(|(name, value)| (name.to_owned(), value.clone())).collect();
        case.defaults = defaults.map(|(name, _)| name.to_owned()).collect();
        case.input.name = request.input_name();
        case.target_ns = self.settings.target_ns();
        case.budget_ns = self.settings.budget_ns();
        case.set_cache(self.settings.cache.name());
        case.baseline = self.settings.baseline.clone();
        case.across = group.across.clone();
        case
    }

    /// Every case of `group`, marked with a `fault` that kept all from running.
    pub(crate) fn rejected_cases(&self, group: &Group, fault: &Fault) -> Vec<Case> {
        let mut cases = Vec::new();
        for request in &group.requests {
            for name in group.names() {
                let blank = |&threads: &usize| self.blank_case(group, request, name, threads);
                cases.extend(self.settings.threads.iter().map(blank));
            }
        }
        cases.iter_mut().for_each(|case| fault.mark(case));
        cases
    }
}
