//! Verifies and times one group of cases. docs/method.md gives the reasons for each step.

mod allocations;
mod capacity;
mod check;
mod counters;
pub(crate) mod duel;
mod estimate;
mod evict;
mod field;
mod forecast;
mod guests;
mod judge;
mod pass;
mod phases;
mod plain_pass;
mod plan;
#[cfg(all(feature = "profile", unix))]
mod profile;
mod rounds;
mod sample;
mod setup;
mod unpaired;
mod yardstick;

use std::{
    collections::{BTreeMap, btree_map::Entry},
    panic::{AssertUnwindSafe, catch_unwind},
};

use indicatif::{ProgressBar, ProgressStyle};
use rayon::{ThreadPool, ThreadPoolBuilder};
use swarmbench_reports::{Case, Status};

pub(crate) use self::{
    capacity::{Budget, Capacity, Limit, Tail},
    duel::Duel,
    field::{Field, Made},
    pass::Pass,
    plan::{Fit, Plan, Settings},
    sample::{Sampler, Stop, Watch},
};
use crate::{Error, Request, machine};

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
            let pool = ThreadPoolBuilder::new()
                .num_threads(threads)
                .thread_name(move |_| worker_name(threads))
                .build();
            place.insert(
                pool.map_err(|error| Error::new(format!("cannot start {threads} threads: {error}")))?,
            );
        }
        Ok(())
    }

    /// Judges from the workload's estimate, so it allocates no input.
    pub(crate) fn fit(&self, plan: &Plan) -> Result<Fit, Error> {
        Ok(self.settings.fit(plan, &plan.footprints()?).0)
    }

    /// Every case of the group, with its verdict and, unless only verifying, its times.
    pub(crate) fn run(&self, plan: &Plan, fit: &Fit, label: String) -> Result<Vec<Case>, Error> {
        self.begin(label);
        let cases = match fit {
            Fit::Whole => self.run_paired(plan),
            Fit::WithoutSnapshot => unpaired::run(self, plan),
            Fit::Not(reason) => Ok(self.all_rejected(plan, &Fault::skipped(reason))),
        };
        self.end();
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
            for variant in plan.names() {
                cases.extend(
                    self.settings.threads.iter().map(|&n| self.blank_case(plan, request, variant, n)),
                );
            }
        }
        cases.iter_mut().for_each(|case| fault.mark(case));
        cases
    }

    /// What is known of a case before its input is made.
    fn blank_case(&self, plan: &Plan, request: &Request, variant: &str, threads: usize) -> Case {
        let (description, mut case) = (&plan.workload.description, Case::default());
        case.workload = description.name.to_owned();
        case.workload_version = description.version;
        case.item = Some(description.item.to_owned());
        case.variant = variant.to_owned();
        let mut guests = plan.guests.iter().map(|guest| &guest.invitation);
        case.contestant = guests.find(|guest| guest.name == variant).map(|guest| guest.command.clone());
        case.folder.clone_from(&request.folder);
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

    /// Takes the progress bar away.
    pub(crate) fn end(&self) {
        self.progress.finish_and_clear();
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

/// The name of each thread in the pool of so many, by which a profiler tells the pools apart.
fn worker_name(threads: usize) -> String {
    format!("worker of {threads}")
}
