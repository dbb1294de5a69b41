//! The parts of a run that was spread over machines, and whether they are all there.

use serde::{Deserialize, Serialize};

use crate::{Machine, ranking::gather};

/// One of the parts into which `--shard` split a run.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Shard {
    /// Counted from 1.
    pub index: u64,
    /// How many parts there are.
    pub count: u64,
    /// A digest of the whole run's groups and their places, which all its shards share.
    pub plan: String,
    /// Whether all its groups have run.
    pub finished: bool,
}

impl Shard {
    /// The shards that are missing, doubled or unfinished among those of `machines`, a sentence each.
    pub fn faults<'a>(machines: impl IntoIterator<Item = &'a Machine>) -> Vec<String> {
        let shards = machines.into_iter().filter_map(|machine| machine.shard.as_ref());
        let splits = gather(shards, |shard| (&shard.plan, shard.count));
        let (mut faults, is_mixed) = (Vec::new(), splits.len() > 1);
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
        }
        faults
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
            machine.shard = Some(Shard { index, count, plan: plan.to_owned(), finished });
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
