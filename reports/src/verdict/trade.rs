//! What is traded where `--across` varies a parameter that changes the work. The least work would
//! always be fastest, so no winner is named.

use std::collections::BTreeSet;

use serde_json::Value;

use super::finding::{Finding, cost};
use crate::{
    Case,
    budget::Fit,
    columns::SPEED_METRICS,
    gather::{distinct, gather},
    names::value_key,
    ranking::{Group, Trade},
    remarks::self_timed,
    units,
};

/// The metrics that a finding quotes. The table has the rest.
const QUOTED_METRICS: usize = 3;

/// A sentence for each parameter that changes the work in `groups`.
pub(super) fn headlines(groups: &[&Group]) -> Vec<String> {
    let sentence = |Trade { parameter, changes }: &Trade| {
        format!(
            "The value of {parameter} changes {changes}, so time is traded against the work done, and no value is recommended."
        )
    };
    distinct(groups.iter().filter_map(|group| group.trade.as_ref()).map(sentence))
}

/// For each variant and thread count, what each value costs and what it changes.
pub(super) fn findings(group: &Group, conditions: impl Fn(&Case) -> String) -> Vec<Finding> {
    let cases = group.by_trusted_threads().rev().flatten().map(|row| row.case);
    let finding = |cases: Vec<&Case>| {
        let metrics = most_changed_metrics(&cases);
        let values: Vec<String> = cases.iter().map(|case| at_value(case, &metrics)).collect();
        Finding {
            conditions: format!("Size {}, {}", units::count(cases[0].size), conditions(cases[0])),
            variant: cases[0].variant.clone(),
            text: format!("takes {}.{}", values.join("; "), self_timed(cases)),
        }
    };
    gather(cases, |case| (case.threads, &case.variant)).into_iter().map(finding).collect()
}

/// Such as `2 µs per query at slack=0.5 (mean_excess 0.01)`.
fn at_value(case: &Case, metrics: &[&String]) -> String {
    let parameter = case.across.as_deref().unwrap_or_default();
    let value = case.across_value().map(value_key).unwrap_or_default();
    let quote = |&name: &&String| Some(format!("{name} {}", units::metric(case.metrics.get(name)?)));
    let quoted: Vec<String> = metrics.iter().filter_map(quote).collect();
    let quoted = if quoted.is_empty() { String::new() } else { format!(" ({})", quoted.join(", ")) };
    let fit = Fit::of(case).map(|fit| format!(", where its {fit}")).unwrap_or_default();
    format!("{} at {parameter}={value}{quoted}{fit}", cost(case))
}

/// The workload's own metrics whose range over `cases` is the largest share of their size.
fn most_changed_metrics<'a>(cases: &[&'a Case]) -> Vec<&'a String> {
    let change = |name: &String| {
        let values =
            || cases.iter().map(|case| case.metrics.get(name).and_then(Value::as_f64).unwrap_or(0.0));
        let least = values().fold(f64::INFINITY, f64::min);
        let most = values().fold(f64::NEG_INFINITY, f64::max);
        (most - least) / most.abs().max(least.abs())
    };
    let all: BTreeSet<&String> = cases.iter().flat_map(|case| case.metrics.keys()).collect();
    let own = all
        .into_iter()
        .filter(|&name| name != Case::BOUND && SPEED_METRICS.iter().all(|metric| metric.name != name));
    let mut changed: Vec<&String> = own.filter(|name| change(name) > 0.0).collect();
    changed.sort_by(|a, b| change(b).total_cmp(&change(a)));
    changed.truncate(QUOTED_METRICS);
    changed
}
