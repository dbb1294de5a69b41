//! Whether paths are right, and by how much they are too long.

use rayon::prelude::*;
use swarmbench_kernels::path::{Path, Query, WalkError};

use crate::{
    SpotCheck,
    workloads::level::{Level, pathless},
};

use super::{PathAnswer, PathBatch, costs, published, row};

/// Weighted A* rounds each raised estimate down, which moves its bound by less than this share.
const BOUND_ROUNDING: f64 = 1e-8;

/// The share by which a contestant's sum of many steps may be off. Published lengths get the same.
const SUM_ROUNDING: f64 = 1e-5;

/// The queries that the reference answers where the whole batch would take it too long.
const SPOT_CHECKS: usize = 32;

/// Names the query at `index` so that the user can find it.
fn name(batch: &PathBatch, index: usize) -> String {
    let Query { start, goal } = batch.queries[index];
    let line = batch.published.as_ref().map(|(file, lengths)| format!(" ({file}:{})", lengths[index].line()));
    format!("query {}{} from {start} to {goal}", row(&batch.rows, index), line.unwrap_or_default())
}

pub(super) fn difference(batch: &PathBatch, expected: &PathAnswer, actual: &PathAnswer) -> String {
    match expected.agreed().zip(actual.agreed()).position(|(ours, theirs)| ours.to_bits() != theirs.to_bits())
    {
        Some(at) => {
            format!("{} costs {}, not {}", name(batch, at), actual.get(at).cost(), expected.get(at).cost())
        }
        None => format!("it gives {} answers to {} queries", actual.len(), expected.len()),
    }
}

pub(super) fn validate(batch: &PathBatch, answer: &PathAnswer) -> Result<(), String> {
    check_each(batch, answer, |index, path| {
        path.walk(&batch.map, batch.queries[index]).map_err(|fault| format!(": {fault}"))?;
        let least = batch.least.as_ref().map_or(path.cost(), |least| least[index]);
        within_slack(batch, path.cost(), least, BOUND_ROUNDING)
    })?;
    published::check(batch, answer).map_err(|(index, fault)| name(batch, index) + &fault)
}

/// Has the reference answer a few of the queries. Under some slack, `validate` has the least costs.
pub(super) fn spot_check(batch: &PathBatch, answer: &PathAnswer) -> SpotCheck {
    let indices: Vec<usize> = (0..answer.len().min(batch.queries.len()))
        .step_by(answer.len().div_ceil(SPOT_CHECKS).max(1))
        .collect();
    let least = |index: usize| published::least(batch, answer, index);
    match indices
        .iter()
        .zip(costs::by_reference(batch, &indices))
        .find(|&(&index, cost)| least(index) != cost)
    {
        Some((&index, cost)) => {
            SpotCheck::Wrong(format!("{} costs {}, not {cost}", name(batch, index), least(index)))
        }
        None => SpotCheck::Sampled,
    }
}

/// The path itself must be legal and as short, but for rounding. So must the cost that it states.
pub(super) fn admits(batch: &PathBatch, expected: &PathAnswer, actual: &PathAnswer) -> Result<(), String> {
    check_each(batch, actual, |index, path| {
        let walked = match path.walk(&batch.map, batch.queries[index]) {
            Ok(()) => path.cost(),
            Err(WalkError::WrongCost(stated, walked)) if (stated - walked).abs() <= SUM_ROUNDING * walked => {
                walked
            }
            Err(fault) => return Err(format!(": {fault}")),
        };
        let least = batch.least.as_ref().map_or(expected.get(index).cost(), |least| least[index]);
        within_slack(batch, walked, least, SUM_ROUNDING)
    })
}

/// `check` gives what follows the query's name.
fn check_each(
    batch: &PathBatch,
    answer: &PathAnswer,
    check: impl Fn(usize, Path) -> Result<(), String> + Sync,
) -> Result<(), String> {
    if answer.len() != batch.queries.len() {
        return Err(format!("it gives {} answers to {} queries", answer.len(), batch.queries.len()));
    }
    let fault = |index| check(index, answer.get(index)).err().map(|fault| name(batch, index) + &fault);
    (0..answer.len()).into_par_iter().find_map_first(fault).map_or(Ok(()), Err)
}

fn within_slack(batch: &PathBatch, cost: f64, least: f64, rounding: f64) -> Result<(), String> {
    match (least..=least * (1.0 + batch.slack) * (1.0 + rounding)).contains(&cost) {
        true => Ok(()),
        false => Err(format!(" costs {cost}, where the least is {least} and the slack {}", batch.slack)),
    }
}

/// Under some slack, the mean and the greatest share by which a path costs more than the least.
pub(super) fn excess(batch: &PathBatch, answer: &PathAnswer) -> Vec<(&'static str, f64)> {
    let Some(least) = &batch.least else { return Vec::new() };
    let trips = answer.costs().zip(least).filter(|(_, least)| least.is_normal());
    let shares: Vec<f64> = trips.map(|(cost, least)| (cost / least - 1.0).max(0.0)).collect();
    let mean = shares.iter().fold(0.0, |sum, share| sum + share) / shares.len().max(1) as f64;
    vec![("mean_excess", mean), ("max_excess", shares.into_iter().fold(0.0, f64::max))]
}

pub(super) fn notes(batch: &PathBatch) -> Vec<String> {
    let line = |level: &Level| level.line(batch.queries.len(), pathless(&batch.map, &batch.queries));
    let mut notes = Vec::from_iter(batch.level.iter().map(line));
    if !batch.edits.is_empty() {
        notes.push("Each pass includes the change of the map and the repair.".to_owned());
    }
    if batch.ignores_published {
        notes.push(
            "No published length is checked: they are for the map as it is, under the default rules."
                .to_owned(),
        );
    }
    if let Some((file, lengths)) = &batch.published {
        let blocked: Vec<_> = lengths.iter().filter(|length| !length.is_checkable()).collect();
        notes.extend(blocked.first().map(|first| {
            format!(
                "{} of {} published lengths are not checkable, because an end is on a blocked tile (first at {file}:{}).",
                blocked.len(),
                lengths.len(),
                first.line()
            )
        }));
    }
    notes
}
