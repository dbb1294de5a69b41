//! Verifies and times one group of cases. docs/method.md gives the reasons for each step.

mod capacity;
mod check;
pub(crate) mod duel;
mod evict;
mod field;
mod forecast;
mod judge;
mod pass;
mod phases;
mod plain_pass;
mod rounds;
mod sample;
mod setup;
mod unpaired;
mod yardstick;

use std::{
    collections::{BTreeMap, btree_map::Entry},
    panic::{AssertUnwindSafe, catch_unwind},
    time::Duration,
};

use indicatif::{ProgressBar, ProgressStyle};
use rayon::{ThreadPool, ThreadPoolBuilder};
use swarmbench_reports::{Case, Status, units};

pub(crate) use self::{
    capacity::{Budget, Capacity, Limit, Tail},
    duel::Duel,
    field::{Field, Made},
    pass::Pass,
    sample::{Sampler, Stop, Watch},
};
use crate::{
    Error, Request,
    contract::erased::{AnyVariant, AnyWorkload},
    machine,
};

/// The cases of one group.
#[derive(Clone)]
pub(crate) struct Plan<'a> {
    pub(crate) workload: &'a AnyWorkload,
    pub(crate) variants: Vec<&'a AnyVariant>,
    /// Whether `--variant` named them, so that none is skipped for being slow.
    pub(crate) named: bool,
    /// One, or one for each value of `across`.
    pub(crate) requests: Vec<Request>,
    pub(crate) across: Option<String>,
}

/// How a run measures.
#[derive(Clone, Debug)]
pub(crate) struct Settings {
    /// Rising, and not empty.
    pub(crate) threads: Vec<usize>,
    /// The target for each case, or `None` to verify only.
    pub(crate) time: Option<Duration>,
    pub(crate) cold: bool,
    pub(crate) baseline: Option<String>,
    pub(crate) memory_bytes: u64,
}

impl Settings {
    /// No timing, and nine tenths of the machine's memory.
    pub(crate) fn verifying(threads: Vec<usize>) -> Self {
        Self {
            threads,
            time: None,
            cold: false,
            baseline: None,
            memory_bytes: machine::memory_bytes() / 10 * 9,
        }
    }
}

pub(crate) struct Harness {
    pub(crate) settings: Settings,
    pools: BTreeMap<usize, ThreadPool>,
    /// The size of the pool for untimed work.
    cores: usize,
    progress: ProgressBar,
}

/// Why a case has no time.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub(crate) status: Status,
    pub(crate) reason: String,
}

impl Fault {
    pub(crate) fn wrong(reason: impl Into<String>) -> Self {
        Self { status: Status::Wrong, reason: reason.into() }
    }

    pub(crate) fn skipped(reason: impl ToString) -> Self {
        Self { status: Status::Skipped, reason: reason.to_string() }
    }

    pub(crate) fn failed(reason: impl ToString) -> Self {
        Self { status: Status::Failed, reason: reason.to_string() }
    }

    fn mark(&self, case: &mut Case) {
        case.reject(self.status, &self.reason);
    }
}

/// Whether a group fits in memory.
pub(crate) enum Fit {
    Whole,
    /// One world does, but not its snapshot too.
    WithoutSnapshot,
    Not(String),
}

impl Harness {
    pub(crate) fn new(settings: Settings) -> Result<Self, Error> {
        // It is redrawn between steps only: a ticking thread would disturb the samples.
        let style = ProgressStyle::with_template("{prefix} {bar:24} {wide_msg}").expect("a valid template");
        let (cores, progress) = (machine::cores(), ProgressBar::new(1).with_style(style));
        let counts: Vec<usize> = settings.threads.iter().copied().chain([cores]).collect();
        let mut harness = Self { settings, pools: BTreeMap::new(), cores, progress };
        counts.into_iter().try_for_each(|threads| harness.add_pool(threads))?;
        Ok(harness)
    }

    /// Makes sure that [`Self::on`] has a pool of so many threads.
    pub(crate) fn add_pool(&mut self, threads: usize) -> Result<(), Error> {
        if let Entry::Vacant(place) = self.pools.entry(threads) {
            let pool = ThreadPoolBuilder::new().num_threads(threads).build();
            place.insert(
                pool.map_err(|error| Error::new(format!("cannot start {threads} threads: {error}")))?,
            );
        }
        Ok(())
    }

    /// Judges from the workload's estimate, so it allocates no input.
    pub(crate) fn fit(&self, plan: &Plan) -> Result<Fit, Error> {
        let (mut inputs, mut working) = (0.0, 0.0_f64);
        for request in &plan.requests {
            let footprint = (plan.workload.footprint)(request)?;
            (inputs, working) = (inputs + footprint.input_bytes, working.max(footprint.working_bytes));
        }
        let limit = self.settings.memory_bytes;
        Ok(if inputs + working <= limit as f64 {
            Fit::Whole
        } else if plan.workload.description.is_scenario && working <= limit as f64 {
            Fit::WithoutSnapshot
        } else {
            let (needed, limit) = (units::bytes((inputs + working) as u64), units::bytes(limit));
            Fit::Not(format!("it needs about {needed} of memory, and the limit is {limit}"))
        })
    }

    /// Every case of the group, with its verdict and, unless only verifying, its times.
    pub(crate) fn run(&self, plan: &Plan, fit: &Fit, label: String) -> Result<Vec<Case>, Error> {
        self.begin(label);
        let cases = match fit {
            Fit::Whole => self.run_paired(plan),
            Fit::WithoutSnapshot => unpaired::run(self, plan),
            Fit::Not(reason) => Ok(self.all_rejected(plan, &Fault::skipped(reason))),
        };
        self.progress.finish_and_clear();
        cases
    }

    fn run_paired(&self, plan: &Plan) -> Result<Vec<Case>, Error> {
        let mut fields = Vec::new();
        for request in &plan.requests {
            match Field::checked(self, plan, request)? {
                Ok(field) => fields.push(field),
                Err(fault) => return Ok(self.all_rejected(plan, &fault)),
            }
        }
        if let Some(time) = self.settings.time {
            fields.iter_mut().for_each(|field| plain_pass::enter(self, plan, field));
            rounds::run(self, &mut fields, time);
        }
        fields.iter_mut().for_each(plain_pass::settle);
        Ok(fields.into_iter().flat_map(Field::into_cases).collect())
    }

    fn all_rejected(&self, plan: &Plan, fault: &Fault) -> Vec<Case> {
        let mut cases = Vec::new();
        for request in &plan.requests {
            for variant in &plan.variants {
                cases.extend(
                    self.settings.threads.iter().map(|&n| self.blank_case(plan, request, variant, n)),
                );
            }
        }
        cases.iter_mut().for_each(|case| fault.mark(case));
        cases
    }

    /// What is known of a case before its input is made.
    fn blank_case(&self, plan: &Plan, request: &Request, variant: &AnyVariant, threads: usize) -> Case {
        let (description, mut case) = (&plan.workload.description, Case::default());
        case.workload = description.name.to_owned();
        case.workload_version = description.version;
        case.item = Some(description.item.to_owned());
        case.variant = variant.name.to_owned();
        case.size = request.size() as u64;
        case.threads = threads;
        case.seed = request.seed;
        case.params = request.params.clone();
        case.input.name = request.input_name();
        case.cold = self.settings.cold;
        case.baseline = self.settings.baseline.clone();
        case.across = plan.across.clone();
        case
    }

    /// Runs `work` in the pool of so many threads, and turns a panic into a failure.
    pub(crate) fn on<R: Send>(&self, threads: usize, work: impl FnOnce() -> R + Send) -> Result<R, Fault> {
        catch_unwind(AssertUnwindSafe(|| self.pools[&threads].install(work))).map_err(|panic| {
            let owned = panic.downcast_ref::<String>().map(String::as_str);
            let text = owned.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
            Fault::failed(format!("it panicked: {text}"))
        })
    }

    /// As [`Self::on`], on all cores.
    pub(crate) fn untimed<R: Send>(&self, work: impl FnOnce() -> R + Send) -> Result<R, Fault> {
        self.on(self.cores, work)
    }

    pub(crate) fn most_threads(&self) -> usize {
        self.settings.threads[self.settings.threads.len() - 1]
    }

    fn begin(&self, label: String) {
        self.progress.reset();
        self.progress.set_prefix(label);
    }

    fn show(&self, done: usize, total: usize, doing: String) {
        self.progress.set_length(total as u64);
        self.progress.set_position(done as u64);
        self.progress.set_message(doing);
        self.progress.force_draw();
    }

    /// Says why the bar is about to stand still. Logs get the line too.
    fn warn_of_wait(&self, seconds: f64, doing: &str) {
        if seconds > 10.0 {
            self.progress.suspend(|| eprintln!("{doing} takes about {seconds:.0} s"));
        }
    }
}
