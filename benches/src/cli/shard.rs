//! `--shard I/N`: deals whole groups out by their estimated cost, the same way on every machine.

use std::{cmp::Reverse, collections::BinaryHeap, str::FromStr};

use swarmbench_reports::Shard;

use super::agenda::{Agenda, Task};
use crate::{Checksum, files, harness::Settings};

/// Costs are estimated for a machine of this many cores, whatever the real one has.
const NOMINAL_CORES: usize = 8;

/// The I and the N.
#[derive(Clone, Copy)]
pub(super) struct Place {
    index: u64,
    count: u64,
}

impl FromStr for Place {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text
            .split_once('/')
            .and_then(|(index, count)| index.trim().parse().ok().zip(count.trim().parse().ok()));
        let place = numbers.filter(|(index, count)| (1..=*count).contains(index));
        place
            .map(|(index, count)| Self { index, count })
            .ok_or("expected I/N such as 2/8, with I counted from 1 up to N")
    }
}

impl Place {
    /// Leaves `agenda` with this shard's groups.
    pub(super) fn keep(self, agenda: &mut Agenda) -> Shard {
        let costs: Vec<u64> = agenda.tasks.iter().map(cost_ms).collect();
        let places = deal(&costs, self.count);
        let rows =
            agenda.tasks.iter().zip(&places).flat_map(|(task, &place)| [identity(task).to_bits(), place]);
        let mut shard = Shard::default();
        (shard.index, shard.count, shard.plan) =
            (self.index, self.count, Checksum::of_rows(rows).to_string());
        agenda.tasks.retain(|task| places[task.number] == self.index);
        shard
    }
}

/// It does not ask whether the group fits in memory, since that too depends on the machine.
fn cost_ms(task: &Task) -> u64 {
    let threads =
        if task.has_default_threads { vec![1, NOMINAL_CORES] } else { task.settings.threads.clone() };
    let settings = Settings { threads, ..Settings::clone(&task.settings) };
    let estimates = task.plan.estimates(&task.footprints, &settings, NOMINAL_CORES);
    ((1e3 * estimates.iter().map(|estimate| estimate.seconds).sum::<f64>()) as u64).max(1)
}

fn identity(task: &Task) -> Checksum {
    let requests = task
        .plan
        .requests
        .iter()
        .map(|request| (request.size(), request.seed, request.params_json(), request.input_name()));
    let words =
        (task.plan.workload.description.name, Vec::from_iter(task.plan.names()), Vec::from_iter(requests));
    files::digest_of(serde_json::json!(words).to_string().as_bytes())
}

/// The shard of each cost: the dearest goes first, to the shard that has least so far.
fn deal(costs: &[u64], count: u64) -> Vec<u64> {
    let mut order: Vec<usize> = (0..costs.len()).collect();
    order.sort_by_key(|&group| Reverse(costs[group]));
    let mut loads: BinaryHeap<_> =
        (1..=count.min(costs.len() as u64)).map(|shard| Reverse((0_u64, shard))).collect();
    let mut places = vec![0; costs.len()];
    for group in order {
        let mut least = loads.peek_mut().expect("there is a shard, since there is a group");
        let Reverse((load, shard)) = &mut *least;
        (*load, places[group]) = (load.saturating_add(costs[group]), *shard);
    }
    places
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_dear_group_has_a_shard_to_itself() {
        assert_eq!(deal(&[1, 2, 9, 3, 2], 2), [2, 2, 1, 2, 2]);
        assert_eq!(deal(&[5, 5], u64::MAX), [1, 2]);
    }
}
