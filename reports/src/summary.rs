//! One ranking over a whole folder of maps, by geometric means.

use crate::{
    Case, Ratio,
    columns::Column,
    ranking::{Group, Row, contestant, gather, speed_up},
    setups::Setups,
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
    /// One for each of those maps on which the baseline has a time too.
    speed_ups: Vec<Ratio>,
    is_baseline: bool,
}

/// A summary for each folder and set of parameters that has times.
pub(crate) fn summaries(groups: &[Group], setups: &Setups) -> Vec<Summary> {
    let in_folders = groups.iter().filter(|group| group.first.folder.is_some());
    let folders = gather(in_folders, |group| (&group.first.workload, conditions(group.first)));
    folders.iter().filter_map(|groups| summary(groups, setups)).collect()
}

fn conditions(case: &Case) -> String {
    let mut case = case.clone();
    case.input.name = case.folder.take().unwrap_or_default();
    case.conditions(case.across.as_deref())
}

fn summary(groups: &[&Group], setups: &Setups) -> Option<Summary> {
    let rows = || groups.iter().flat_map(|group| group.rows.iter().map(move |row| (*group, row)));
    // A map on which the usual baseline was skipped has another, which would not mix with the rest.
    let baselines = gather(rows().map(|(_, row)| contestant(row.baseline)), String::clone);
    let baseline = baselines.into_iter().rev().max_by_key(Vec::len)?.pop()?;
    let line = |own: Vec<(&Group, &Row<'_>)>| -> Vec<Ratio> {
        let against = |&(group, row): &(&Group, &Row)| {
            let is_it =
                |other: &&Row| other.case.threads == row.case.threads && contestant(other.case) == baseline;
            speed_up(row.case, group.rows.iter().find(is_it)?.case)
        };
        own.iter().filter_map(against).collect()
    };
    let alike = gather(rows(), |(_, row)| (row.case.threads, contestant(row.case)));
    let mut lines: Vec<Line> = (alike.into_iter())
        .map(|own| Line {
            cases: own.iter().map(|(_, row)| row.case).collect(),
            is_baseline: contestant(own[0].1.case) == baseline,
            speed_ups: line(own),
        })
        .collect();
    let gain = |line: &Line| Ratio::mean(&line.speed_ups).map_or(0.0, |mean| mean.value());
    lines.sort_by(|a, b| a.cases[0].threads.cmp(&b.cases[0].threads).then(gain(b).total_cmp(&gain(a))));

    let first = groups[0].first;
    let on_one_machine = groups.iter().all(|group| setups.of(group.first) == setups.of(first));
    Some(Summary {
        title: format!(
            "{}: geometric mean over {} maps of {}",
            first.workload,
            groups.len(),
            conditions(first)
        ),
        columns: columns(&lines, groups.len(), on_one_machine),
        remark: format!(
            "Speed-ups are against {baseline}, on the maps where both have a time. The interval covers noise, \
             not the choice of maps."
        ),
    })
}

fn columns(lines: &[Line], maps: usize, on_one_machine: bool) -> Vec<Column> {
    let mut columns = Vec::new();
    let mut add = |head: &str, is_text: bool, cell: &dyn Fn(&Line) -> Option<String>| {
        columns.extend(Column::of(head, is_text, lines.iter().map(cell)));
    };
    add("threads", false, &|line| Some(line.cases[0].threads.to_string()));
    add("variant", true, &|line| Some(contestant(line.cases[0])));
    add("maps", false, &|line| Some(format!("{} of {maps}", line.cases.len())));
    add(&format!("per {}", lines[0].cases[0].item_name()), false, &|line| {
        let logs: Vec<f64> =
            line.cases.iter().filter_map(|case| case.time_per_item_ns()).map(f64::ln).collect();
        let mean = (logs.iter().sum::<f64>() / logs.len() as f64).exp();
        (on_one_machine && !logs.is_empty()).then(|| units::time(mean))
    });
    add("speed-up [99%]", true, &|line| match line.is_baseline {
        true => Some("baseline".to_owned()),
        false => Ratio::mean(&line.speed_ups).as_ref().map(units::speed_up),
    });
    for (head, pick) in [("least", f64::min as fn(f64, f64) -> f64), ("most", f64::max)] {
        add(head, false, &|line| {
            line.speed_ups
                .iter()
                .map(Ratio::value)
                .reduce(pick)
                .filter(|_| !line.is_baseline)
                .map(units::times)
        });
    }
    columns
}
