//! The charts of speed-ups that span a workload's groups: along its ladder, and by input.

use maud::Markup;

use super::{
    axis::label,
    chart::{self, Bar},
    palette::Palette,
};
use crate::{
    Case,
    gather::{distinct, gather},
    ladder::{self, Gain, Ladder},
    machines::Machines,
    ranking::{Group, Row, variant_label},
    units,
};

/// What each step of the ladder buys at each size, in at most `limit` charts.
pub(super) fn ladders(
    groups: &[&Group],
    machines: &Machines,
    palette: &Palette,
    limit: usize,
) -> Vec<Markup> {
    let bar = |gain: &Gain| {
        let name = format!("{} at {}", gain.case.variant, label::number(gain.case.size as f64));
        Bar::of_gain(name, palette.of(gain.case), Some(gain.ratio))
    };
    let draw = |Ladder { conditions, steps }: &Ladder| {
        let bars: Vec<Bar> = steps.iter().flat_map(|step| &step.gains).map(bar).collect();
        let names: Vec<String> = steps.iter().map(|step| format!("{} over {}", step.to, step.from)).collect();
        let note = format!("{conditions}: {}, with 99% intervals.", names.join(", then "));
        chart::gains("What each step buys", &note, &bars)
    };
    ladder::ladders(groups, machines).iter().take(limit).map(draw).collect()
}

/// For each variant that is fastest somewhere, its speed-up on each input, in at most `limit` charts.
pub(super) fn by_input(
    groups: &[&Group],
    machines: &Machines,
    palette: &Palette,
    limit: usize,
) -> Vec<Markup> {
    let ranked = groups.iter().filter(|group| group.trade.is_none());
    let races: Vec<&[Row]> = ranked.filter_map(|group| group.by_threads().next()).collect();
    let winners = distinct(races.iter().map(|rows| variant_label(rows[0].case)));
    let rows = races
        .into_iter()
        .flatten()
        .filter(|row| row.speed_up.is_some() && winners.contains(&variant_label(row.case)));
    let note = |row: &&Row| {
        let against =
            format!("Against {} on {}", variant_label(row.baseline), units::threads(row.case.threads));
        machines.qualify(against, row.case)
    };
    let mut sets = gather(rows, |row| (variant_label(row.case), note(row)));
    sets.retain(|rows| rows.iter().any(|row| row.case.input.name != rows[0].case.input.name));
    let draw = |rows: &Vec<&Row>| {
        let bar = |row: &&Row| Bar::of_gain(input_name(row.case, rows), palette.of(row.case), row.speed_up);
        let title = format!("Speed-up of {} by input", variant_label(rows[0].case));
        chart::gains(
            &title,
            &format!("{}, with 99% intervals.", note(&rows[0])),
            &Vec::from_iter(rows.iter().map(bar)),
        )
    };
    sets.iter().take(limit).map(draw).collect()
}

/// The input's name, and where that does not tell `case` from the rest of `rows`, its size and conditions.
fn input_name(case: &Case, rows: &[&Row]) -> String {
    let namesakes = rows.iter().filter(|row| row.case.input.name == case.input.name).count();
    match namesakes {
        1 => case.input.name.clone(),
        _ => format!("{}, {}", case.conditions(None), label::number(case.size as f64)),
    }
}
