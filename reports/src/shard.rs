//! Whether the parts of a run that was spread over machines are all there.

use crate::{Machine, Shard, gather::gather};

impl Shard {
    /// The shards that are missing, doubled, unfinished or run under other conditions among those of
    /// `machines`, a sentence each.
    pub fn faults<'a>(machines: impl IntoIterator<Item = &'a Machine>) -> Vec<String> {
        let shards = machines.into_iter().filter_map(|machine| machine.shard.as_ref());
        let splits = gather(shards, |shard| (&shard.plan, shard.count));
        let is_mixed = splits.len() > 1;
        let mut faults = Vec::new();
        for mut split in splits {
            split.sort_by_key(|shard| shard.index);
            let count = split[0].count;
            let plan = if is_mixed { format!(" of plan {}", split[0].plan) } else { String::new() };
            let mut say = |first: u64, last: u64, fault: &str| {
                faults.push(match first == last {
                    true => format!("Shard {first}/{count}{plan} is {fault}."),
                    false => format!("Shards {first}/{count} to {last}/{count}{plan} are {fault}."),
                });
            };
            let mut next = 1;
            for same in split.chunk_by(|a, b| a.index == b.index) {
                let index = same[0].index;
                missing(next, index.saturating_sub(1), &mut say);
                if same.len() > 1 {
                    say(index, index, &format!("doubled: it is given {} times", same.len()));
                }
                if !same.iter().any(|shard| shard.finished) {
                    say(index, index, "unfinished: run it again with --resume");
                }
                next = index.saturating_add(1);
            }
            missing(next, count, &mut say);
            for shard in &split {
                let first = split[0];
                let differing = shard.conditions.iter().filter(|(name, digest)| {
                    first.conditions.get(*name).is_some_and(|other| other != *digest)
                });
                for (name, _) in differing {
                    say(shard.index, shard.index, &format!("unlike shard {}/{count} in {name}", first.index));
                }
            }
        }
        faults
    }

    /// A sentence for each kind of machine or build among those that ran shards, if there are several kinds.
    pub fn unlike_machines<'a>(machines: impl IntoIterator<Item = &'a Machine>) -> Vec<String> {
        let shards = machines.into_iter().filter_map(|machine| Some((machine, machine.shard.as_ref()?)));
        let kinds = gather(shards, |(machine, _)| {
            (&machine.cpu, machine.cores, &machine.simd, &machine.commit, &machine.rustc, &machine.profile)
        });
        let describe = |kind: &Vec<(&Machine, &Shard)>| {
            let places: Vec<_> =
                kind.iter().map(|(_, shard)| format!("{}/{}", shard.index, shard.count)).collect();
            let Machine { cpu, cores, simd, commit, rustc, profile, .. } = kind[0].0;
            format!(
                "The shards come from unlike machines: {} ran on {cpu} with {cores} cores and vector code {simd}, \
                 as a {profile} build of commit {commit} by {rustc}.",
                places.join(", ")
            )
        };
        kinds.iter().filter(|_| kinds.len() > 1).map(describe).collect()
    }
}

/// A longer gap is named by its ends.
const LISTED: u64 = 8;

fn missing(first: u64, last: u64, say: &mut impl FnMut(u64, u64, &str)) {
    if last.saturating_sub(first) >= LISTED {
        say(first, last, "missing");
    } else {
        (first..=last).for_each(|index| say(index, index, "missing"));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn faults(shards: &[(u64, u64, &str, bool)]) -> Vec<String> {
        let machine = |&(index, count, plan, finished): &(u64, u64, &str, bool)| {
            let mut machine = Machine::default();
            machine.shard = Some(Shard { index, count, plan: plan.to_owned(), finished, ..Shard::default() });
            machine
        };
        Shard::faults(&shards.iter().map(machine).collect::<Vec<_>>())
    }

    #[test]
    fn every_kind_of_gap_is_named() {
        assert!(faults(&[(2, 2, "a", true), (1, 2, "a", true)]).is_empty());
        assert_eq!(
            faults(&[(2, 100, "a", true), (3, 100, "a", false), (2, 100, "a", true)]),
            [
                "Shard 1/100 is missing.",
                "Shard 2/100 is doubled: it is given 2 times.",
                "Shard 3/100 is unfinished: run it again with --resume.",
                "Shards 4/100 to 100/100 are missing."
            ]
        );
    }

    #[test]
    fn shards_of_two_plans_do_not_complete_each_other() {
        assert_eq!(
            faults(&[(1, 2, "a", true), (2, 2, "b", true)]),
            ["Shard 2/2 of plan a is missing.", "Shard 1/2 of plan b is missing."]
        );
    }
}
