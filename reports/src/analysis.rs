//! All that a report draws from a run, whatever its format.

use std::collections::HashSet;

use crate::{
    Run,
    contention::{Cause, Doubt, gained_nothing},
    gather::{distinct, gather},
    history::{History, histories},
    machines::Machines,
    ranking::{Group, groups},
    units,
};

pub(crate) struct Analysis<'a> {
    pub(crate) run: &'a Run,
    pub(crate) machines: Machines<'a>,
    /// The groups that no later build has run again. Verdicts come from these alone.
    pub(crate) groups: Vec<Group<'a>>,
    /// The others.
    pub(crate) earlier: Vec<Group<'a>>,
    pub(crate) histories: Vec<History<'a>>,
}

impl<'a> Analysis<'a> {
    /// `run` has been [normalised](crate::names::normalised).
    pub(crate) fn new(run: &'a Run) -> Self {
        let machines = Machines::new(run);
        let mut all = groups(&run.cases);
        spread_doubts(&mut all, &machines);
        let histories = histories(&all, &machines);
        let superseded: HashSet<usize> = histories.iter().flat_map(History::superseded_groups).collect();
        let mut groups = Vec::new();
        let mut earlier = Vec::new();
        for (index, group) in all.into_iter().enumerate() {
            if superseded.contains(&index) { &mut earlier } else { &mut groups }.push(group);
        }
        Self { run, machines, groups, earlier, histories }
    }

    /// What a reader must be told before any figure.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let mut warnings = self.machines.warnings();
        for groups in gather(&self.groups, |group| self.machines.of(group.first)) {
            let doubted = groups.iter().filter_map(|&group| Some((group, group.doubt?)));
            let by_cause = gather(doubted, |(_, doubt)| doubt.cause);
            warnings.extend(by_cause.iter().map(|doubted| self.warning(doubted, groups.len())));
        }
        warnings
    }

    /// A group's title, with what tells it from the same group of another machine, build or run.
    pub(crate) fn title(&self, group: &Group) -> String {
        self.machines.qualify(group.title(), group.first)
    }

    /// `doubted` have one machine and cause, and are some of that machine's `total` groups.
    fn warning(&self, doubted: &[(&Group, Doubt)], total: usize) -> String {
        let (first, Doubt { cause, .. }) = doubted[0];
        let threads = doubted.iter().map(|(_, doubt)| doubt.from_threads).min().unwrap_or(1);
        let cores = self.machines.entry(first.first).cores;
        let what = match cause {
            Cause::Waiting if cores > 0 && threads as u64 > cores => {
                format!("There were more threads than cores: {threads} took turns on {cores}")
            }
            Cause::Waiting if threads == 1 => "The machine was busy: threads waited for a core".to_owned(),
            Cause::Waiting => {
                "A second core was not free: the machine was busy, or put several threads on one".to_owned()
            }
            Cause::IdleLoop => format!(
                "A second core gave nothing: even a fixed loop gained little from {}",
                units::threads(threads)
            ),
            Cause::NoGain => {
                format!("A second core gave nothing: no case gained much from {}", units::threads(threads))
            }
        };
        let mut scope = Vec::new();
        if doubted.len() < total {
            let workloads = distinct(doubted.iter().map(|(group, _)| group.first.workload.as_str()));
            scope.push(format!("in {} of {total} groups: {}", doubted.len(), workloads.join(", ")));
        }
        if self.machines.count() > 1 {
            scope.push(Machines::name(self.machines.of(first.first)));
        }
        let scope = if scope.is_empty() { String::new() } else { format!(" ({})", scope.join("; ")) };
        let times = if cause == Cause::Waiting { "Times may be too long, and no" } else { "No" };
        let there = if doubted.len() < total { " there" } else { "" };
        format!("{what}{scope}. {times} conclusion is drawn about threads{there}.")
    }
}

/// Doubts every group of a build in which most are doubted, or in which no case gained from more threads. The cause
/// of that may be the machine as well as the work.
fn spread_doubts(groups: &mut [Group], machines: &Machines) {
    for own in gather(groups, |group| machines.build_of(group.first)) {
        let doubts: Vec<Doubt> = own.iter().filter_map(|group| group.doubt).collect();
        let usual = doubts
            .iter()
            .copied()
            .max_by_key(|doubt| doubt.from_threads)
            .filter(|_| 2 * doubts.len() > own.len());
        let has_no_gain = gained_nothing(own.iter().flat_map(|group| &group.rows));
        for group in own.into_iter().filter(|group| group.doubt.is_none()) {
            let second = group.by_threads().nth(1).map(|rows| rows[0].case.threads).filter(|_| has_no_gain);
            let applies =
                |doubt: &Doubt| group.rows.last().is_some_and(|row| row.case.threads >= doubt.from_threads);
            let no_gain = second.map(|from_threads| Doubt { cause: Cause::NoGain, from_threads });
            group.set_doubt(usual.filter(applies).or(no_gain));
        }
    }
}
