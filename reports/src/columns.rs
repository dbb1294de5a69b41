//! The tables of a group, which every tabular renderer shares.

use std::collections::BTreeSet;

use crate::{
    Capacity, Case, Verified,
    case::COUNTERS,
    gather::distinct,
    ranking::{Group, Row, variant_label},
    table::{Column, Need, TableBuilder},
    units,
};

/// A metric that the harness derives from a case's time.
pub(crate) struct SpeedMetric {
    pub(crate) name: &'static str,
    head: &'static str,
    is_share: bool,
}

pub(crate) const SPEED_METRICS: [SpeedMetric; 3] = [
    SpeedMetric { name: "gb_per_s", head: "GB/s", is_share: false },
    SpeedMetric { name: "bandwidth_share", head: "of limit", is_share: true },
    SpeedMetric { name: "copy_share", head: "of a copy", is_share: true },
];

/// The ranking, with the columns in which any row has something to show.
pub(crate) fn ranking(group: &Group) -> Vec<Column> {
    let item = group.first.item_name();
    let mut table = TableBuilder::new(&group.rows);
    table.figures("threads", |row| Some(row.case.threads.to_string()));
    table.needing(Need::Some).figures("#", |row| Some(row.rank?.to_string()));
    table.words("variant", |row| Some(variant_label(row.case)));
    table
        .needing(if is_about_passes(group) { Need::Much } else { Need::Always })
        .figures(&format!("per {item}"), |row| row.item_ns().map(units::time));
    if has_frames(group) {
        add_frames(&mut table);
    } else {
        add_passes(&mut table, group);
    }
    table.words("speed-up [99%]", |row| match &row.speed_up {
        Some(ratio) => Some(units::speed_up(ratio)),
        None => row.is_baseline().then(|| "baseline".to_owned()),
    });
    table.needing(Need::Little).figures("efficiency", |row| row.efficiency.map(units::percent));
    add_setup(&mut table);
    table.needing(Need::Some).figures("memory", |row| row.case.heap_bytes.map(units::bytes));
    table.needing(Need::Little).figures(&format!("bytes per {item}"), |row| {
        let bytes = row.case.heap_bytes.filter(|_| is_scenario(group) && row.case.items > 0)?;
        Some(units::digits(bytes as f64 / row.case.items as f64))
    });
    table.needing(Need::Little).figures("allocations", |row| {
        let count = row.case.allocations?;
        Some(if count.fract() == 0.0 { units::count(count as u64) } else { units::digits(count) })
    });
    add_metrics(&mut table, group);
    if !is_fully_verified(group) {
        table
            .needing(Need::Much)
            .words("verified", |row| row.case.verified.as_ref().map(Verified::to_string));
    }
    table.finish()
}

fn add_frames(table: &mut TableBuilder<Row>) {
    table.figures("mean frame", |row| Some(units::time(row.time_ns)));
    table.needing(Need::Much).figures("frame p99", |row| Some(units::time(row.case.frames.as_ref()?.p99_ns)));
    table
        .needing(Need::Much)
        .figures("worst frame", |row| Some(units::time(row.case.frames.as_ref()?.worst_ns)));
    table.needing(Need::Little).figures("at frame", |row| Some(row.case.frames.as_ref()?.worst_name()));
}

fn add_passes(table: &mut TableBuilder<Row>, group: &Group) {
    // Its cells tell of slices.
    let is_needed = is_about_passes(group) || group.rows.iter().any(|row| row.case.sliced.is_some());
    let need = if is_needed { Need::Always } else { Need::Much };
    table.needing(need).figures(if is_scenario(group) { "per tick" } else { "per pass" }, |row| {
        Some(format!("{}{}", if row.case.sliced.is_some() { "≈ " } else { "" }, units::time(row.time_ns)))
    });
    for (percent, need) in [(50.0, Need::Little), (99.0, Need::Much)] {
        table.needing(need).figures(&format!("{} p{percent}", timed_singly(group)), |row| {
            Some(units::time(row.case.latency.as_ref()?.at(percent)? as f64))
        });
    }
    if group.first.budget_ns.is_some() {
        table
            .needing(Need::Much)
            .figures("pass p99", |row| Some(units::time(row.case.pass_latency.as_ref()?.at(99.0)? as f64)));
    }
    if is_scenario(group) {
        table
            .needing(Need::Little)
            .figures("tick max", |row| Some(units::time(row.case.latency.as_ref()?.max_ns as f64)));
    }
}

fn add_setup(table: &mut TableBuilder<Row>) {
    table.needing(Need::Some).figures("set-up", |row| {
        let time = units::time(row.case.setup_ns.filter(|&ns| ns > 0)? as f64);
        Some(row.case.setup_bytes.map_or(time.clone(), |kept| format!("{time}, {}", units::bytes(kept))))
    });
    table.needing(Need::Little).figures("pays off after", |row| {
        let items = row.payoff?.items;
        Some(if items.is_finite() { units::count(items as u64) } else { "never".into() })
    });
    table.needing(Need::Little).words("against", |row| Some(row.payoff?.rival.variant.clone()));
}

fn add_metrics(table: &mut TableBuilder<Row>, group: &Group) {
    let names: BTreeSet<_> = group.rows.iter().flat_map(|row| row.case.metrics.keys()).collect();
    for name in names.into_iter().filter(|&name| name != Case::BOUND && !is_of_the_world(group, name)) {
        let known = SPEED_METRICS.iter().find(|metric| metric.name == name);
        let is_share = known.is_some_and(|metric| metric.is_share);
        table.needing(if is_share { Need::Some } else { Need::Little }).figures(
            known.map_or(name, |metric| metric.head),
            |row| {
                let metric = row.case.metrics.get(name)?;
                Some(
                    metric
                        .as_f64()
                        .filter(|_| is_share)
                        .map_or_else(|| units::metric(metric), units::percent),
                )
            },
        );
    }
}

/// Each phase's share of each row's tick or its time in a frame, or no columns if no row has phases.
pub(crate) fn phase_shares(group: &Group) -> Vec<Column> {
    let names = distinct(group.rows.iter().flat_map(|row| &row.case.phases).map(|phase| &phase.name));
    if names.is_empty() {
        return Vec::new();
    }
    let mut table = TableBuilder::new(&group.rows);
    table.figures("threads", |row| Some(row.case.threads.to_string()));
    let has_frames = has_frames(group);
    table.words(if has_frames { "time in a frame" } else { "share of a tick" }, |row| {
        Some(variant_label(row.case))
    });
    for name in names {
        let time_and_share = |row: &Row| {
            let total_ns: f64 = row.case.phases.iter().map(|phase| phase.ns).sum();
            let phase = row.case.phases.iter().find(|phase| phase.name == *name && total_ns > 0.0)?;
            Some((phase.ns, phase.ns / total_ns))
        };
        let need =
            match group.rows.iter().filter_map(time_and_share).map(|(_, share)| share).fold(0.0, f64::max) {
                0.2.. => Need::Much,
                0.05.. => Need::Some,
                _ => Need::Little,
            };
        table.needing(need).figures(name, |row| {
            Some(match time_and_share(row)? {
                (ns, _) if has_frames => units::time(ns),
                (_, ..0.005) => "<1%".to_owned(),
                (_, share) => units::percent(share),
            })
        });
    }
    table.figures("bound on 16 cores", |row| row.case.bound().map(units::times));
    table.words("limited by", |row| row.case.limiting_phase.clone());
    table.finish()
}

/// The processor's events for each item, or no columns if none were counted.
pub(crate) fn counters(group: &Group) -> Vec<Column> {
    if group.rows.iter().all(|row| row.case.counters.is_empty()) {
        return Vec::new();
    }
    let mut table = TableBuilder::new(&group.rows);
    table.figures("threads", |row| Some(row.case.threads.to_string()));
    table.words(&format!("per {}", group.first.item_name()), |row| Some(variant_label(row.case)));
    for name in COUNTERS {
        table
            .needing(Need::Much)
            .figures(&name.replace('_', " "), |row| row.case.counters.get(name).copied().map(units::digits));
    }
    table.needing(Need::Some).figures("instructions a cycle", |row| {
        let cycles = row.case.counters.get("cycles").filter(|&&cycles| cycles > 0.0)?;
        Some(units::digits(row.case.counters.get("instructions")? / cycles))
    });
    table.finish()
}

/// What one search found for each of its cases.
pub(crate) fn capacities(search: &[&Capacity]) -> Vec<Column> {
    let Some(first) = search.first() else { return Vec::new() };
    let time = |ns: Option<u64>| Some(units::time(ns? as f64));
    let mut table = TableBuilder::new(search);
    table.figures("threads", |found| Some(found.case.threads.to_string()));
    table.words("variant", |found| Some(found.case.variant.clone()));
    table.figures(&format!("{} count", first.case.item_name()), |found| Some(found.range()));
    table.needing(Need::Some).figures("p50", |found| time(found.p50_ns));
    table.needing(Need::Much).figures(&format!("p{}", first.percentile), |found| time(found.percentile_ns));
    table.needing(Need::Little).figures("max", |found| time(found.max_ns));
    table.needing(Need::Much).words("limited by", |found| Some(found.limit.clone()));
    table.finish()
}

/// Whether a reader wants the time of a pass before that of an item.
fn is_about_passes(group: &Group) -> bool {
    group.first.budget_ns.is_some() || is_scenario(group) || has_frames(group)
}

fn has_frames(group: &Group) -> bool {
    group.rows.iter().any(|row| row.case.frames.is_some())
}

/// What the group's single timings are of, such as `query` or `tick`.
fn timed_singly<'a>(group: &Group<'a>) -> &'a str {
    group.rows.iter().find_map(|row| row.case.latency.as_ref()).map_or("", |latency| &latency.of)
}

pub(crate) fn is_scenario(group: &Group) -> bool {
    timed_singly(group) == "tick"
}

/// Whether a scenario's metric is the same in every row, and so is said once below the table.
pub(crate) fn is_of_the_world(group: &Group, metric: &str) -> bool {
    let same = |pair: &[Row]| pair[0].case.metrics.get(metric) == pair[1].case.metrics.get(metric);
    is_scenario(group) && group.rows.windows(2).all(same)
}

pub(crate) fn is_fully_verified(group: &Group) -> bool {
    group.rows.iter().all(|row| row.case.verified == Some(Verified::Full))
}
