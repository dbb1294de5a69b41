//! The options of `run` that say what to measure. A suite's keys are these same options.

use std::{path::Path, sync::Arc, time::Duration};

use super::{
    numbers,
    select::{self, Select},
};
use crate::{
    Error,
    contract::erased::AnyWorkload,
    harness::{Plan, Settings},
    protocol::{Guest, Invitation},
};

#[derive(clap::Args, Clone, Default)]
pub(super) struct Options {
    #[command(flatten)]
    pub(super) timing: Timing,
    #[command(flatten)]
    pub(super) guests: Guests,
    #[command(flatten)]
    pub(super) select: Select,
}

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Timing")]
pub(super) struct Timing {
    /// The target time for each case; at least 5 rounds run [default: 1s]
    #[arg(long, value_parser = numbers::duration)]
    pub(super) time: Option<Duration>,
    /// The variant that speed-ups are against [default: reference, else the slowest]
    #[arg(long, value_name = "VARIANT")]
    baseline: Option<String>,
    /// Rank the values of this parameter together
    #[arg(long, value_name = "K")]
    across: Option<String>,
    /// Whether to evict caches and branch history before each pass [default: warm]
    #[arg(long, value_enum, ignore_case = true)]
    cache: Option<Cache>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Cache {
    Warm,
    Cold,
}

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Your own programs")]
pub(super) struct Guests {
    /// Enter a program that speaks the contestant protocol; no shell runs the command
    #[arg(long, value_name = "NAME=COMMAND")]
    contestant: Vec<Invitation>,
    /// How a contestant's answer is judged [default: exact]
    #[arg(long, value_enum, ignore_case = true)]
    check: Option<Check>,
    /// The wait for a contestant's reply [default: 1min, and more for slow inputs]
    #[arg(long, value_parser = numbers::duration)]
    timeout: Option<Duration>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Check {
    /// Equal to ours, bit for bit
    Exact,
    /// Right but for a few units of rounding, or another choice among ties
    Valid,
}

/// Some groups that are measured alike.
pub(super) struct Part<'a> {
    pub(super) plans: Vec<Plan<'a>>,
    pub(super) settings: Settings,
    /// Whether the thread counts depend on the machine.
    pub(super) has_default_threads: bool,
}

/// The guests of a whole run, so that each is started once.
#[derive(Default)]
pub(super) struct GuestList(Vec<Arc<Guest>>);

impl GuestList {
    fn guest(&mut self, invitation: &Invitation) -> Arc<Guest> {
        let known = self.0.iter().find(|guest| guest.invitation == *invitation).cloned();
        known.unwrap_or_else(|| Arc::clone(self.0.push_mut(Arc::new(Guest::new(invitation.clone())))))
    }
}

impl Options {
    /// The groups of `workloads`, with how to time them.
    pub(super) fn part<'a>(
        &self,
        workloads: &[&'a AnyWorkload],
        list: &mut GuestList,
    ) -> Result<Part<'a>, Error> {
        let Self { timing, guests, select } = self;
        self.check_guests(workloads)?;
        let invited: Vec<_> = guests.contestant.iter().map(|invitation| list.guest(invitation)).collect();
        let plans = select.plans_of(workloads, timing.across.as_deref(), &invited)?;
        let selected: Vec<&str> = plans.iter().flat_map(Plan::names).collect();
        if let Some(name) = timing.baseline.as_deref().filter(|name| !selected.contains(name)) {
            return Err(Error::unknown("selected variant", name, selected));
        }
        let settings = Settings {
            time: Some(timing.time.unwrap_or(Duration::from_secs(1))),
            cold: timing.cache == Some(Cache::Cold),
            baseline: timing.baseline.clone(),
            admits_valid: guests.check == Some(Check::Valid),
            timeout: guests.timeout,
            ..select.settings()
        };
        Ok(Part { plans, settings, has_default_threads: select.threads.is_empty() })
    }

    pub(super) fn guest_names(&self) -> Vec<&str> {
        self.guests.contestant.iter().map(|guest| guest.name.as_str()).collect()
    }

    /// Refuses an option that none of `workloads` and `guests` knows.
    pub(super) fn check(&self, workloads: &[&AnyWorkload], guests: &[&str]) -> Result<(), Error> {
        self.check_guests(workloads)?;
        self.select.check(workloads, guests)?;
        self.timing.across.iter().try_for_each(|name| select::check_parameter(name, workloads))?;
        let mut baseline = Select::default();
        baseline.variant.extend(self.timing.baseline.clone());
        baseline.check(workloads, guests)
    }

    fn check_guests(&self, workloads: &[&AnyWorkload]) -> Result<(), Error> {
        let names = self.guest_names();
        if !names.is_empty() && !hosts(workloads) {
            return Err(Error::new(
                "no workload selected takes --contestant, which needs a kernel with arrays",
            ));
        }
        let is_taken = |&(index, name): &(usize, &&str)| {
            names[..index].contains(name) || workloads.iter().any(|workload| workload.variant(name).is_some())
        };
        match names.iter().enumerate().find(is_taken) {
            Some((_, name)) => {
                Err(Error::new(format!("the contestant needs another name: {name:?} is taken")))
            }
            None => Ok(()),
        }
    }

    /// These options, with `under`'s wherever these give none.
    pub(super) fn over(self, under: Self) -> Self {
        let mut contestant = under.guests.contestant.clone();
        contestant.retain(|guest| !self.guest_names().contains(&guest.name.as_str()));
        contestant.extend(self.guests.contestant);
        Self {
            timing: Timing {
                time: self.timing.time.or(under.timing.time),
                baseline: self.timing.baseline.or(under.timing.baseline),
                across: self.timing.across.or(under.timing.across),
                cache: self.timing.cache.or(under.timing.cache),
            },
            guests: Guests {
                contestant,
                check: self.guests.check.or(under.guests.check),
                timeout: self.guests.timeout.or(under.guests.timeout),
            },
            select: self.select.over(under.select),
        }
    }

    /// Without what means nothing to `workloads`, or `None` if that leaves no variant. For a run
    /// of a suite, whose options were each checked where they were given.
    pub(super) fn narrowed(mut self, workloads: &[&AnyWorkload]) -> Option<Self> {
        self.guests.contestant.retain(|_| hosts(workloads));
        self.select = self.select.clone().narrowed(workloads, &self.guest_names())?;
        self.timing.across.take_if(|name| select::check_parameter(name, workloads).is_err());
        let is_selected = |name: &str| match &self.select.variant[..] {
            _ if self.guest_names().contains(&name) => true,
            [] => workloads.iter().any(|workload| workload.variant(name).is_some()),
            named => named.iter().any(|own| own.trim() == name),
        };
        self.timing.baseline = self.timing.baseline.clone().filter(|name| is_selected(name));
        Some(self)
    }

    /// Takes files and commands to be named from `folder`.
    pub(super) fn rebase(&mut self, folder: &Path) {
        self.select.rebase(folder);
        let absolute = std::path::absolute(Path::new(".").join(folder)).ok();
        self.guests.contestant.iter_mut().for_each(|guest| guest.folder.clone_from(&absolute));
    }
}

/// Whether any of `workloads` can take a guest.
fn hosts(workloads: &[&AnyWorkload]) -> bool {
    workloads.iter().any(|workload| !workload.description.answer_arrays.is_empty())
}
