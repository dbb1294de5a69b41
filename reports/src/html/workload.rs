//! The folded part of a workload: its variants, its inputs, the charts that span its groups, and each group.

use maud::{Markup, html};

use super::{
    answers::with_code,
    gain_charts, gallery, group_charts,
    palette::Palette,
    parts::{cards, folded_cards, table},
    sweep_charts::Sweeps,
};
use crate::{
    analysis::Analysis, columns, gather::gather, ranking::Group, remarks, summary::summaries, table::Column,
};

/// In a workload with more groups, the charts that span them take over, and only the largest has all its own.
const CHARTED_GROUPS: usize = 2;

/// The charts of one kind that a report draws, shared among the workloads. Each adds about 10 kB.
const MOST_CHARTS: usize = 150;

pub(super) fn all(analysis: &Analysis, palette: &Palette) -> Markup {
    let workloads = gather(&analysis.groups, |group| &group.first.workload);
    let limit = MOST_CHARTS.div_ceil(workloads.len().max(1));
    html! {
        @for (number, groups) in workloads.iter().enumerate() {
            details.part open[workloads.len() == 1 && analysis.histories.is_empty()] {
                summary { (groups[0].first.workload) }
                div #{ "workload-" (number) } { (one(groups, analysis, palette, limit)) }
            }
        }
        @if !analysis.earlier.is_empty() {
            details.part {
                summary { "Earlier builds" }
                @for group in &analysis.earlier { details.group { summary { (analysis.title(group)) } (ranking(group)) } }
            }
        }
    }
}

fn one(groups: &[&Group], analysis: &Analysis, palette: &Palette, limit: usize) -> Markup {
    let machines = &analysis.machines;
    let mut kinds = Sweeps::new(groups, machines, palette, limit).charts();
    kinds.insert(0, gain_charts::ladders(groups, machines, palette, limit));
    kinds.push(gain_charts::by_input(groups, machines, palette, limit));

    let largest = (0..groups.len())
        .rev()
        .max_by_key(|&index| (!groups[index].rows.is_empty(), groups[index].first.size));
    let charts = |index: usize| match groups.len() <= CHARTED_GROUPS || Some(index) == largest {
        true => group_charts::all(groups[index], palette),
        false => Vec::from_iter(group_charts::frames(groups[index], palette).filter(|_| index < limit)),
    };
    html! {
        (folded_cards(kinds))
        @for summary in summaries(groups.iter().copied(), machines) {
            h3 { (summary.title) }
            (table(&speed_up_first(summary.columns), |_| false))
            p.note { (summary.remark) }
        }
        (variants(groups, palette))
        (gallery::of(analysis.run, &groups[0].first.workload))
        @for (index, &group) in groups.iter().enumerate() {
            details.group open[groups.len() == 1] {
                summary { (analysis.title(group)) }
                (ranking(group))
                (cards(&charts(index)))
            }
        }
    }
}

/// The line of each variant that has one.
fn variants(groups: &[&Group], palette: &Palette) -> Markup {
    let cases = groups.iter().flat_map(|group| group.cases());
    let described = gather(cases.filter(|case| case.variant_about.is_some()), |case| &case.variant);
    html! {
        @if !described.is_empty() {
            dl.variants {
                @for own in described {
                    dt { (palette.of_variant(own[0]).key()) " " (own[0].variant) }
                    dd { (with_code(own[0].variant_about.as_deref().unwrap_or_default())) }
                }
            }
        }
    }
}

fn ranking(group: &Group) -> Markup {
    let is_first = |index: usize| group.rows[index].rank == Some(1);
    let tables =
        [speed_up_first(columns::ranking(group)), columns::phase_shares(group), columns::counters(group)];
    html! {
        @for columns in &tables { (table(columns, is_first)) }
        @for line in remarks::lines(group) { p.note { (line) } }
    }
}

/// Moves the speed-up next to the variant, where a phone shows it without scrolling.
fn speed_up_first(mut columns: Vec<Column>) -> Vec<Column> {
    let place = |head: &str| columns.iter().position(|column| column.head.starts_with(head));
    if let (Some(variant), Some(speed_up)) = (place("variant"), place("speed-up")) {
        columns[variant + 1..=speed_up].rotate_right(1);
    }
    columns
}
