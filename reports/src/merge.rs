//! Puts several runs into one.

use std::collections::HashMap;

use crate::{Case, Machine, Run, gather::gather};

impl Run {
    /// All cases of `runs`, each with its own machine. Groups are numbered anew, so no ratio spans
    /// two runs. A group that an earlier run already holds, sample for sample, is kept once.
    pub fn merge(runs: impl IntoIterator<Item = Self>) -> Self {
        let mut merged = Self::empty();
        // Where the groups so far lie among the cases, by their machine and first sample.
        let mut known = HashMap::<_, Vec<std::ops::Range<usize>>>::new();
        let mut next_group = 0;
        for run in runs {
            merged.pictures.extend(run.pictures);
            for (name, value) in run.unknown {
                merged.unknown.entry(name).or_insert(value);
            }
            let places: Vec<usize> =
                run.machines.into_iter().map(|machine| merged.place_of(machine)).collect();
            for mut capacity in run.capacities {
                capacity.case.machine = places[capacity.case.machine];
                if !merged.capacities.contains(&capacity) {
                    merged.capacities.push(capacity);
                }
            }
            let earlier = merged.cases.len();
            for mut group in gather(run.cases, |case| (case.machine, case.group)) {
                let machine = places[group[0].machine];
                let alike = known
                    .entry((machine, group[0].name(), group[0].median_ns.map(f64::to_bits)))
                    .or_default();
                let renumber = |group: &mut [Case], number| {
                    for case in group {
                        case.machine = machine;
                        case.group = number;
                    }
                };
                let is_copy = alike.iter().filter(|range| range.end <= earlier).any(|range| {
                    renumber(&mut group, merged.cases[range.start].group);
                    merged.cases[range.clone()] == group
                });
                if !is_copy {
                    renumber(&mut group, next_group);
                    next_group += 1;
                    alike.push(merged.cases.len()..merged.cases.len() + group.len());
                    merged.cases.extend(group);
                }
            }
        }
        merged
    }

    /// Whether merging `other` into it would add no machine and no case.
    pub fn holds(&self, other: &Self) -> bool {
        let alone = Self::merge([self.clone()]);
        let together = Self::merge([self.clone(), other.clone()]);
        together.machines.len() == alone.machines.len()
            && together.all_cases().count() == alone.all_cases().count()
    }

    /// The index of `machine`, which is added if it is new. A run is finished if any copy of it is.
    fn place_of(&mut self, machine: Machine) -> usize {
        let Some(place) = self.machines.iter().position(|known| known.is_same_run(&machine)) else {
            self.machines.push(machine);
            return self.machines.len() - 1;
        };
        if !self.machines[place].is_finished() {
            self.machines[place] = machine;
        }
        place
    }
}
