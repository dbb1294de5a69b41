//! `--shard I/N`: deals whole groups out by their estimated cost, the same way on every machine.

use std::{cmp::Reverse, collections::BinaryHeap, str::FromStr};

use serde_json::{Value, json};
use swarmbench_reports::Shard;

use super::{Digests, RunPlan, cost_model, keys::digest, run_plan::PlannedGroup};
use crate::measure::Settings;

/// Costs are estimated for a machine of this many cores, whatever the real one has.
const NOMINAL_CORES: usize = 8;

/// The I and the N.
#[derive(Clone, Copy)]
pub(crate) struct ShardChoice {
    index: u64,
    count: u64,
}

impl FromStr for ShardChoice {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text
            .split_once('/')
            .and_then(|(index, count)| index.trim().parse().ok().zip(count.trim().parse().ok()));
        let choice = numbers.filter(|(index, count)| (1..=*count).contains(index));
        choice
            .map(|(index, count)| Self { index, count })
            .ok_or("expected I/N such as 2/8, with I counted from 1 up to N")
    }
}

impl ShardChoice {
    /// Leaves `plan` with this shard's groups.
    pub(crate) fn keep(self, plan: &mut RunPlan, digests: &Digests) -> Shard {
        let costs: Vec<u64> = plan.groups.iter().map(cost_ms).collect();
        let places = deal(&costs, self.count);
        let of_all = |fact: &dyn Fn(&PlannedGroup) -> Value| digest(&plan.groups.iter().map(fact).collect());
        let contents = |planned: &PlannedGroup| {
            planned.group.requests.iter().map(|request| json!(digests.of_request(request))).collect()
        };
        let level_options = |planned: &PlannedGroup| {
            planned
                .group
                .requests
                .iter()
                .map(|request| json!(Vec::from_iter(request.file_options())))
                .collect()
        };
        let conditions = [
            ("its cache mode", of_all(&|planned| json!(planned.settings.cache.name()))),
            (
                "--threads",
                of_all(&|planned| json!((!planned.has_default_threads).then_some(&planned.settings.threads))),
            ),
            ("the contents of its files", of_all(&contents)),
            ("--walls or --layer", of_all(&level_options)),
            ("--check", of_all(&|planned| json!(planned.settings.admits_valid))),
            ("--counters", of_all(&|planned| json!(planned.settings.counters))),
        ];

        let mut shard = Shard::default();
        shard.index = self.index;
        shard.count = self.count;
        shard.plan = of_all(&|planned| json!([identity(planned), places[planned.number]]));
        shard.conditions = conditions.into_iter().map(|(name, digest)| (name.to_owned(), digest)).collect();
        plan.groups.retain(|planned| places[planned.number] == self.index);
        shard
    }
}

/// It does not ask whether the group fits in memory, since that too depends on the machine.
fn cost_ms(planned: &PlannedGroup) -> u64 {
    let threads =
        if planned.has_default_threads { vec![1, NOMINAL_CORES] } else { planned.settings.threads.clone() };
    let settings = Settings { threads, ..Settings::clone(&planned.settings) };
    let estimates = cost_model::estimates(&planned.group, &planned.footprints, &settings, NOMINAL_CORES);
    ((1e3 * estimates.iter().map(|estimate| estimate.seconds).sum::<f64>()) as u64).max(1)
}

fn identity(planned: &PlannedGroup) -> Value {
    let group = &planned.group;
    let requests = group
        .requests
        .iter()
        .map(|request| json!([request.size(), request.seed, request.params, request.input_name()]));
    json!([
        group.workload.name(),
        group.workload.description.version,
        planned.settings.time.is_some(),
        Vec::from_iter(group.names()),
        Vec::from_iter(requests),
    ])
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
        *load = load.saturating_add(costs[group]);
        places[group] = *shard;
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
