//! The options of `run` that say what to measure. A suite's keys are these same options.

use std::{path::Path, sync::Arc, time::Duration};

use clap::ValueEnum;

use super::select::{self, Select};
use crate::{
    contract::{Error, LevelOptions, erased::AnyWorkload, numbers},
    measure::Settings,
    protocol::Cache,
    subject::{Contestant, ContestantCommand, Group},
};

/// The target for each case when no `--time` is given.
const DEFAULT_TIME: Duration = Duration::from_secs(1);

#[derive(clap::Args, Clone, Default)]
pub(crate) struct Options {
    #[command(flatten)]
    pub(crate) timing: Timing,
    #[command(flatten)]
    pub(crate) contestants: ContestantOptions,
    #[command(flatten)]
    pub(crate) select: Select,
}

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Timing")]
pub(crate) struct Timing {
    /// The target time for each case; at least 5 rounds run [default: 1s]
    #[arg(long, value_parser = numbers::duration)]
    pub(crate) time: Option<Duration>,
    /// The variant that speed-ups are against [default: the one that `list` names]
    #[arg(long, value_name = "VARIANT")]
    baseline: Option<String>,
    /// Rank the values of this parameter together
    #[arg(long, value_name = "K")]
    across: Option<String>,
    /// How each pass begins [default: warm]
    #[arg(long, value_enum, ignore_case = true)]
    pub(crate) cache: Option<Cache>,
    /// Say whether each p99 pass fits this time, such as 2ms
    #[arg(long, value_name = "TIME", value_parser = numbers::budget)]
    budget: Option<Duration>,
}

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Your own programs")]
pub(crate) struct ContestantOptions {
    /// Enter a program that speaks the contestant protocol; no shell runs the command
    #[arg(long = "contestant", value_name = "NAME=COMMAND")]
    commands: Vec<ContestantCommand>,
    /// How a contestant's answer is judged [default: exact]
    #[arg(long, value_enum, ignore_case = true)]
    check: Option<Check>,
    /// The wait for a contestant's reply [default: 1min, and more for slow inputs]
    #[arg(long, value_parser = numbers::duration)]
    timeout: Option<Duration>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Check {
    /// Equal to ours, bit for bit
    Exact,
    /// Right but for a few units of rounding, or another choice among ties
    Valid,
}

/// Some groups that are measured alike.
pub(crate) struct Part<'a> {
    pub(super) groups: Vec<Group<'a>>,
    pub(super) settings: Settings,
    /// Whether the thread counts depend on the machine.
    pub(super) has_default_threads: bool,
}

/// The contestants of a whole run, so that each is started once.
#[derive(Default)]
pub(crate) struct Contestants(Vec<Arc<Contestant>>);

impl Contestants {
    fn of(&mut self, command: &ContestantCommand) -> Arc<Contestant> {
        let known = self.0.iter().find(|contestant| contestant.command == *command).cloned();
        known.unwrap_or_else(|| Arc::clone(self.0.push_mut(Arc::new(Contestant::new(command.clone())))))
    }
}

impl Options {
    /// The keys of a suite that [`Self::set`] takes.
    pub(super) fn keys() -> impl Iterator<Item = &'static str> + Clone {
        let own = ["time", "baseline", "across", "cache", "budget", "contestant", "check", "timeout"];
        own.into_iter().chain(Select::KEYS.iter().copied()).chain(LevelOptions::KEYS)
    }

    /// Gives the option `key`, which is one of [`Self::keys`], the value that a user would type as `text`.
    pub(super) fn set(&mut self, key: &str, text: &str) -> Result<(), String> {
        match key {
            "time" => self.timing.time = Some(numbers::duration(text)?),
            "baseline" => self.timing.baseline = Some(text.to_owned()),
            "across" => self.timing.across = Some(text.to_owned()),
            "cache" => self.timing.cache = Some(word(text)?),
            "budget" => self.timing.budget = Some(numbers::budget(text)?),
            "contestant" => self.contestants.commands.push(text.parse()?),
            "check" => self.contestants.check = Some(word(text)?),
            "timeout" => self.contestants.timeout = Some(numbers::duration(text)?),
            _ => self.select.set(key, text)?,
        }
        Ok(())
    }

    /// The groups of `workloads`, with how to time them.
    pub(crate) fn part<'a>(
        &self,
        workloads: &[&'a AnyWorkload],
        started: &mut Contestants,
    ) -> Result<Part<'a>, Error> {
        let Self { timing, contestants, select } = self;
        self.check_contestants(workloads)?;
        let entered: Vec<_> = contestants.commands.iter().map(|command| started.of(command)).collect();
        let groups = select.groups(workloads, timing.across.as_deref(), &entered)?;
        if let Some(name) = &timing.baseline {
            select::check_among("selected variant", name, groups.iter().flat_map(Group::names))?;
        }
        let settings = Settings {
            time: Some(timing.time.unwrap_or(DEFAULT_TIME)),
            cache: timing.cache.unwrap_or_default(),
            budget: timing.budget,
            baseline: timing.baseline.clone(),
            admits_valid: contestants.check == Some(Check::Valid),
            timeout: contestants.timeout,
            ..select.settings()
        };
        Ok(Part { groups, settings, has_default_threads: select.threads.is_empty() })
    }

    pub(super) fn contestant_names(&self) -> Vec<&str> {
        self.contestants.commands.iter().map(|command| command.name.as_str()).collect()
    }

    /// Refuses an option that none of `workloads` and `contestants` knows.
    pub(super) fn check(&self, workloads: &[&AnyWorkload], contestants: &[&str]) -> Result<(), Error> {
        self.check_contestants(workloads)?;
        self.select.check(workloads, contestants)?;
        self.timing.across.iter().try_for_each(|name| select::check_parameter(name, workloads))?;
        self.timing.baseline.iter().try_for_each(|name| select::check_variant(name, workloads, contestants))
    }

    fn check_contestants(&self, workloads: &[&AnyWorkload]) -> Result<(), Error> {
        let names = self.contestant_names();
        if !names.is_empty() && !any_takes_contestants(workloads) {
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
        let mut commands = under.contestants.commands.clone();
        commands.retain(|command| !self.contestant_names().contains(&command.name.as_str()));
        commands.extend(self.contestants.commands);
        Self {
            timing: Timing {
                time: self.timing.time.or(under.timing.time),
                baseline: self.timing.baseline.or(under.timing.baseline),
                across: self.timing.across.or(under.timing.across),
                cache: self.timing.cache.or(under.timing.cache),
                budget: self.timing.budget.or(under.timing.budget),
            },
            contestants: ContestantOptions {
                commands,
                check: self.contestants.check.or(under.contestants.check),
                timeout: self.contestants.timeout.or(under.contestants.timeout),
            },
            select: self.select.over(under.select),
        }
    }

    /// Without what means nothing to `workloads`, or `None` if that leaves no variant. For a run
    /// of a suite, whose options were each checked where they were given.
    pub(super) fn narrowed(mut self, workloads: &[&AnyWorkload]) -> Option<Self> {
        self.contestants.commands.retain(|_| any_takes_contestants(workloads));
        self.select = self.select.clone().narrowed(workloads, &self.contestant_names())?;
        self.timing.across.take_if(|name| select::check_parameter(name, workloads).is_err());
        let is_selected = |name: &str| match &self.select.variant[..] {
            _ if self.contestant_names().contains(&name) => true,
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
        self.contestants.commands.iter_mut().for_each(|command| command.folder.clone_from(&absolute));
    }
}

fn any_takes_contestants(workloads: &[&AnyWorkload]) -> bool {
    workloads.iter().any(|workload| workload.description.takes_contestants())
}

/// The value that `text` names, in any letter case.
fn word<T: ValueEnum>(text: &str) -> Result<T, String> {
    T::from_str(text, true).map_err(|_| {
        let words = T::value_variants().iter().filter_map(T::to_possible_value);
        format!("expected {}", words.map(|word| word.get_name().to_owned()).collect::<Vec<_>>().join(" or "))
    })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use clap::Args;

    use super::*;

    #[test]
    fn every_option_is_a_key_of_a_suite() {
        let command = Options::augment_args(clap::Command::new("run"));
        let options: BTreeSet<_> = command.get_arguments().filter_map(|option| option.get_long()).collect();
        assert_eq!(options, Options::keys().collect());
        // A key that `set` did not know would panic.
        Options::keys().for_each(|key| drop(Options::default().set(key, "1")));
    }
}
