//! Tells apart the machines of a run, the builds that each ran, and the copies of a case that one build ran more
//! than once. Entries that differ only in when they ran and with what command, as shards do, are one build.

mod facts;

use std::{collections::HashMap, time::SystemTime};

use crate::{Case, Machine, Run, Shard, gather::gather, units};

/// What a run file holds in place of a commit or digest that could not be found.
const UNKNOWN: &str = "unknown";

/// The digits of an executable's digest that name a build without a label or commit.
const BUILD_DIGITS: usize = 8;

/// The machines of a run, numbered by when they started, so that the order of merging does not matter.
pub(crate) struct Machines<'a> {
    run: &'a Run,
    /// By machine, and then by when they started.
    builds: Vec<Build<'a>>,
    /// For each entry in the run file, the number of its build, from 0.
    numbers: Vec<usize>,
    /// Which copy each group is, from 1, by its entry and group number.
    copies: HashMap<(usize, usize), usize>,
}

/// One build under one label on one machine.
struct Build<'a> {
    machine: usize,
    /// No other build of the machine has it.
    name: String,
    /// Whether the machine ran no other.
    is_alone: bool,
    /// Its entries in the run file.
    entries: Vec<&'a Machine>,
}

impl<'a> Machines<'a> {
    pub(crate) fn new(run: &'a Run) -> Self {
        let entry = |&index: &usize| &run.machines[index];
        let mut order: Vec<usize> = (0..run.machines.len()).collect();
        order.sort_by_cached_key(|index| {
            (started(entry(index)), entry(index).hardware(), identity(entry(index)))
        });
        let mut builds = Vec::new();
        let mut numbers = vec![0; run.machines.len()];
        for (machine, indices) in gather(order, |index| entry(index).hardware()).into_iter().enumerate() {
            let own = gather(indices, |index| identity(entry(index)));
            let mut namesakes = HashMap::new();
            for same in &own {
                same.iter().for_each(|&index| numbers[index] = builds.len());
                let mut name = build_name(entry(&same[0]));
                let namesake = *namesakes.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
                if namesake > 1 {
                    name += &format!(" (build {namesake})");
                }
                let entries = same.iter().map(entry).collect();
                builds.push(Build { machine, name, is_alone: own.len() == 1, entries });
            }
        }
        let copies = number_copies(run, &numbers);
        Self { run, builds, numbers, copies }
    }

    pub(crate) fn count(&self) -> usize {
        self.builds.last().map_or(0, |build| build.machine + 1)
    }

    /// The number of the machine that ran `case`.
    pub(crate) fn of(&self, case: &Case) -> usize {
        self.builds[self.build_of(case)].machine
    }

    /// The number of the build that ran `case`, among those of all machines.
    pub(crate) fn build_of(&self, case: &Case) -> usize {
        self.numbers[case.machine]
    }

    /// The label of the build that ran `case`, or else its commit or digest.
    pub(crate) fn build_name(&self, case: &Case) -> &str {
        &self.builds[self.build_of(case)].name
    }

    pub(crate) fn entry(&self, case: &Case) -> &'a Machine {
        &self.run.machines[case.machine]
    }

    /// `machine 1`, and so on.
    pub(crate) fn name(number: usize) -> String {
        format!("machine {}", number + 1)
    }

    /// The name and what sets the machine apart, such as `machine 2 (avx2)`.
    pub(crate) fn label(&self, number: usize) -> String {
        let fields: [fn(&Machine) -> String; 4] =
            [|m| m.cpu.clone(), |m| format!("{} cores", m.cores), |m| m.simd.clone(), |m| m.commit.clone()];
        let own = self.latest(number);
        let differs = |field: &&fn(&Machine) -> String| {
            (0..self.count()).any(|other| field(self.latest(other)) != field(own))
        };
        let apart: Vec<String> = fields.iter().filter(differs).map(|field| field(own)).collect();
        format!("{} ({})", Self::name(number), apart.join(", "))
    }

    /// All but the size and variant that tells `case` from others, leaving out the parameter `without`.
    pub(crate) fn setting(&self, case: &Case, without: Option<&str>) -> String {
        self.qualify(format!("{}, {}", units::threads(case.threads), case.conditions(without)), case)
    }

    /// `text`, followed by the case's machine, build and copy, each where there are several.
    pub(crate) fn qualify(&self, text: String, case: &Case) -> String {
        self.with_build(self.with_machine(text, case), case)
    }

    /// `text`, followed by the case's machine where there are several.
    pub(crate) fn with_machine(&self, text: String, case: &Case) -> String {
        if self.count() > 1 { format!("{text}, {}", Self::name(self.of(case))) } else { text }
    }

    /// `text`, followed by the case's build and copy, each where its machine has several.
    pub(crate) fn with_build(&self, text: String, case: &Case) -> String {
        let build = &self.builds[self.build_of(case)];
        self.with_copy(if build.is_alone { text } else { format!("{text}, at {}", build.name) }, case)
    }

    /// `text`, followed by which copy the case is unless it is the first.
    pub(crate) fn with_copy(&self, text: String, case: &Case) -> String {
        match self.copies.get(&(case.machine, case.group)) {
            None | Some(1) => text,
            Some(copy) => format!("{text}, copy {copy}"),
        }
    }

    /// What is wrong with the builds and their runs.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for Build { machine, name, is_alone, entries } in &self.builds {
            let machine = Self::name(*machine);
            let name = if *is_alone { machine } else { format!("{machine} at {name}") };
            if entries[0].profile == "debug" {
                warnings.push(format!("The times of {name} come from a debug build, and mean nothing."));
            }
            // An unfinished shard is named with the other faults of shards.
            if entries.iter().any(|entry| entry.shard.is_none() && !entry.is_finished()) {
                warnings.push(format!("A run on {name} did not finish, so cases may be missing."));
            }
        }
        warnings.extend(Shard::faults(&self.run.machines));
        warnings
    }

    fn builds_on(&self, machine: usize) -> &[Build<'a>] {
        let start = self.builds.partition_point(|build| build.machine < machine);
        &self.builds[start..self.builds.partition_point(|build| build.machine <= machine)]
    }

    /// The first entry of a machine's last build.
    fn latest(&self, machine: usize) -> &'a Machine {
        self.builds_on(machine).last().expect("a machine has a build").entries[0]
    }
}

/// When a run began. As text, a time with a fraction would sort before the whole second that it is in.
pub(crate) fn started(machine: &Machine) -> Option<SystemTime> {
    humantime::parse_rfc3339_weak(&machine.started).ok()
}

/// What is equal in all entries of one build on a machine.
fn identity(machine: &Machine) -> [&String; 5] {
    let Machine { label, commit, build_id, rustc, profile, .. } = machine;
    [label, commit, build_id, rustc, profile]
}

fn build_name(machine: &Machine) -> String {
    let known =
        [&machine.label, &machine.commit].into_iter().find(|name| !name.is_empty() && *name != UNKNOWN);
    let digest = || format!("build {}", String::from_iter(machine.build_id.chars().take(BUILD_DIGITS)));
    known.cloned().unwrap_or_else(digest)
}

/// Gives each group a number above those of the earlier groups with which it shares a case.
fn number_copies(run: &Run, builds: &[usize]) -> HashMap<(usize, usize), usize> {
    let mut groups = gather(&run.cases, |case| (case.machine, case.group));
    groups.sort_by_cached_key(|cases| {
        let medians: Vec<_> = cases.iter().map(|case| case.median_ns.map(f64::to_bits)).collect();
        (started(&run.machines[cases[0].machine]), medians)
    });
    let mut last_copies = HashMap::new();
    let mut copies = HashMap::new();
    for cases in groups {
        let names: Vec<_> = cases.iter().map(|case| (builds[case.machine], case.name())).collect();
        let copy = 1 + names.iter().filter_map(|name| last_copies.get(name)).max().unwrap_or(&0);
        last_copies.extend(names.into_iter().map(|name| (name, copy)));
        copies.insert((cases[0].machine, cases[0].group), copy);
    }
    copies
}
