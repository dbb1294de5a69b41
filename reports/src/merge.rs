//! Puts several runs into one.

use std::collections::HashMap;

use crate::{Case, Run, ranking::gather};

impl Run {
    /// All cases of `runs`, each with its own machine. Groups are numbered anew, so no ratio spans
    /// two runs. A group that an earlier run already holds, sample for sample, is kept once.
    pub fn merge(runs: impl IntoIterator<Item = Self>) -> Self {
        let mut merged = Self::empty();
        // Where the groups so far lie among the cases, by their machine and first sample.
        let mut known = HashMap::<_, Vec<std::ops::Range<usize>>>::new();
        let mut next_group = 0;
        for run in runs {
            for (name, value) in run.unknown {
                merged.unknown.entry(name).or_insert(value);
            }
            let place = |machine| {
                merged.machines.iter().position(|known| *known == machine).unwrap_or_else(|| {
                    merged.machines.push(machine);
                    merged.machines.len() - 1
                })
            };
            let places: Vec<usize> = run.machines.into_iter().map(place).collect();
            let earlier = merged.cases.len();
            for mut group in gather(run.cases, |case| (case.machine, case.group)) {
                let machine = places[group[0].machine];
                let alike = known
                    .entry((machine, group[0].name(), group[0].median_ns.map(f64::to_bits)))
                    .or_default();
                let renumber = |group: &mut [Case], number| {
                    group.iter_mut().for_each(|case| (case.machine, case.group) = (machine, number));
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
}
