//! One ranking over a whole folder of maps, by geometric means.

use crate::{
    Case, Ratio,
    gather::gather,
    machines::Machines,
    ranking::{Group, Row, speed_up, variant_label},
    remarks::self_timed,
    table::{Column, Need, TableBuilder},
    units,
};

pub(crate) struct Summary {
    pub(crate) title: String,
    pub(crate) columns: Vec<Column>,
    pub(crate) remark: String,
}

/// One variant at one thread count, over the maps on which it has a time.
struct Line<'a> {
    cases: Vec<&'a Case>,
    /// One speed-up for each of those maps on which the baseline has a time too.
    speed_ups: Vec<Ratio>,
    is_baseline: bool,
}

/// A timed case, and the group of its map.
struct OnMap<'a> {
    case: &'a Case,
    group: &'a Group<'a>,
}

/// A summary for each folder and set of parameters that has times.
pub(crate) fn summaries<'a>(
    groups: impl IntoIterator<Item = &'a Group<'a>>,
    machines: &Machines,
) -> Vec<Summary> {
    let in_folders = groups.into_iter().filter(|group| group.first.folder.is_some());
    let folders = gather(in_folders, |group| (&group.first.workload, conditions(group.first, machines)));
    folders.iter().filter_map(|groups| summary(groups, machines)).collect()
}

fn conditions(case: &Case, machines: &Machines) -> String {
    let mut case = case.clone();
    case.input.name = case.folder.take().unwrap_or_default();
    machines.with_build(case.conditions(case.across.as_deref()), &case)
}

fn summary(groups: &[&Group], machines: &Machines) -> Option<Summary> {
    let rows = || groups.iter().flat_map(|group| &group.rows);
    // A map on which the usual baseline was skipped has another, which would not mix with the rest.
    let baselines = gather(rows().map(|row| variant_label(row.baseline)), String::clone);
    let baseline = baselines.into_iter().rev().max_by_key(Vec::len)?.pop()?;
    let against_baseline = |&OnMap { case, group }: &OnMap| {
        let is_baseline =
            |row: &&Row| row.case.threads == case.threads && variant_label(row.case) == baseline;
        speed_up(case, group.rows.iter().find(is_baseline)?.case)
    };
    let timed = groups.iter().flat_map(|group| group.rows.iter().map(|row| OnMap { case: row.case, group }));
    let mut lines: Vec<Line> = gather(timed, |timed| (timed.case.threads, variant_label(timed.case)))
        .into_iter()
        .map(|own| Line {
            cases: own.iter().map(|timed| timed.case).collect(),
            speed_ups: own.iter().filter_map(against_baseline).collect(),
            is_baseline: variant_label(own[0].case) == baseline,
        })
        .collect();
    let gain = |line: &Line| Ratio::mean(&line.speed_ups).map_or(0.0, |mean| mean.value());
    lines.sort_by(|a, b| a.cases[0].threads.cmp(&b.cases[0].threads).then(gain(b).total_cmp(&gain(a))));

    let first = groups[0].first;
    let maps = groups.len();
    let on_one_machine = groups.iter().all(|group| machines.of(group.first) == machines.of(first));
    Some(Summary {
        title: format!(
            "{}: geometric mean over {maps} maps of {}",
            first.workload,
            conditions(first, machines)
        ),
        columns: columns(&lines, maps, on_one_machine),
        remark: format!(
            "Speed-ups are against {baseline}, on the maps where both have a time. The interval covers noise, \
             not the choice of maps.{}",
            self_timed(rows().map(|row| row.case))
        ),
    })
}

fn columns(lines: &[Line], maps: usize, on_one_machine: bool) -> Vec<Column> {
    let mut table = TableBuilder::new(lines);
    table.figures("threads", |line| Some(line.cases[0].threads.to_string()));
    table.words("variant", |line| Some(variant_label(line.cases[0])));
    table.figures("maps", |line| Some(format!("{} of {maps}", line.cases.len())));
    table.figures(&format!("per {}", lines[0].cases[0].item_name()), |line| {
        let logs: Vec<f64> =
            line.cases.iter().filter_map(|case| case.time_per_item_ns()).map(f64::ln).collect();
        let mean = (logs.iter().sum::<f64>() / logs.len() as f64).exp();
        (on_one_machine && !logs.is_empty()).then(|| units::time(mean))
    });
    table.words("speed-up [99%]", |line| match line.is_baseline {
        true => Some("baseline".to_owned()),
        false => Ratio::mean(&line.speed_ups).as_ref().map(units::speed_up),
    });
    let extreme = |line: &Line, pick: fn(f64, f64) -> f64| {
        line.speed_ups.iter().map(Ratio::value).reduce(pick).filter(|_| !line.is_baseline).map(units::times)
    };
    table.needing(Need::Little).figures("least", |line| extreme(line, f64::min));
    table.needing(Need::Little).figures("most", |line| extreme(line, f64::max));
    table.finish()
}
