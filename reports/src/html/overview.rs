//! The summary at the top of the page: a row for each group, which fits a phone whole.

use maud::{Markup, html};

use super::parts::split;
use crate::{
    analysis::Analysis,
    budget::Fit,
    gather::distinct,
    ranking::{Group, Row, variant_label},
    units,
    verdict::Race,
};

/// A longer summary folds the rest away.
const SHOWN: usize = 20;

/// A figure, and below it what it is of.
struct Cell {
    figure: String,
    note: String,
    is_bad: bool,
}

struct Field {
    head: &'static str,
    /// Whether a phone has room for it.
    is_essential: bool,
    /// The cell of a group and the rows of its fewest threads.
    cell: fn(&Group, &[Row]) -> Option<Cell>,
}

const FIELDS: [Field; 7] = [
    Field { head: "fastest", is_essential: true, cell: fastest },
    Field { head: "speed-up", is_essential: true, cell: speed_up },
    Field { head: "time", is_essential: true, cell: time },
    Field { head: "budget", is_essential: true, cell: budget },
    Field { head: "per item", is_essential: false, cell: per_item },
    Field { head: "more threads", is_essential: false, cell: more_threads },
    Field { head: "bound on 16 cores", is_essential: false, cell: bound },
];

pub(super) fn table(analysis: &Analysis) -> Markup {
    let groups: Vec<&Group> = analysis.groups.iter().collect();
    let workloads = distinct(groups.iter().map(|group| &group.first.workload));
    let cell = |field: &Field, group: &Group| (field.cell)(group, group.by_threads().next()?);
    let fields: Vec<&Field> =
        FIELDS.iter().filter(|field| groups.iter().any(|group| cell(field, group).is_some())).collect();
    let row = |group: &Group| {
        let case = group.first;
        let number = workloads.iter().position(|&name| *name == case.workload).unwrap_or(0);
        let conditions = analysis.machines.qualify(case.conditions(case.across.as_deref()), case);
        html! {
            tr {
                td.name {
                    a href={ "#workload-" (number) } { (case.workload) } " " span.whole { (units::count(case.size)) }
                    small { (conditions) }
                }
                @for field in &fields {
                    td.name[field.head == "fastest"].wide[!field.is_essential] {
                        @match cell(field, group) {
                            Some(Cell { figure, note, is_bad }) => { span.bad[is_bad] { (figure) } " " small { (note) } }
                            None => { "-" }
                        }
                    }
                }
            }
        }
    };
    let table = |groups: &[&Group]| {
        html! {
            table.overview {
                thead { tr { th { "workload, size" } @for field in &fields { th.wide[!field.is_essential] { (field.head) } } } }
                tbody { @for group in groups { (row(group)) } }
            }
        }
    };
    let (shown, rest) = split(&groups, SHOWN);
    html! {
        @if !fields.is_empty() {
            section #summary {
                (table(shown))
                @if !rest.is_empty() { details { summary.quiet { (rest.len()) " more" } (table(rest)) } }
                @if groups.iter().flat_map(|group| &group.rows).any(|row| row.case.bound().is_some()) {
                    p.note.wide { "The bound is the most that a tick's work and critical path allow. It leaves out memory bandwidth." }
                }
            }
        }
    }
}

fn cell(figure: impl Into<String>, note: impl Into<String>) -> Option<Cell> {
    Some(Cell { figure: figure.into(), note: note.into(), is_bad: false })
}

fn fastest(group: &Group, rows: &[Row]) -> Option<Cell> {
    let note = match rows.get(1) {
        None => "timed alone".to_owned(),
        Some(_) if group.trade.is_some() => "does other work".to_owned(),
        Some(_) if Race::new(rows).is_clear() => String::new(),
        Some(second) => format!("level with {}", variant_label(second.case)),
    };
    cell(variant_label(rows[0].case), note)
}

fn speed_up(group: &Group, rows: &[Row]) -> Option<Cell> {
    let best = rows.first().filter(|_| rows.len() > 1 && group.trade.is_none())?;
    let baseline = variant_label(best.baseline);
    match best.speed_up {
        Some(gain) if gain.is_clear() => cell(units::times(gain.value()), format!("over {baseline}")),
        Some(_) => cell("unclear", format!("over {baseline}")),
        None => cell(best.is_baseline().then_some("baseline")?, ""),
    }
}

fn time(_: &Group, rows: &[Row]) -> Option<Cell> {
    let case = rows[0].case;
    cell(units::time(rows[0].time_ns), format!("a {}, {}", case.pass_name(), units::threads(case.threads)))
}

fn per_item(_: &Group, rows: &[Row]) -> Option<Cell> {
    cell(units::time(rows[0].item_ns()?), format!("per {}", rows[0].case.item_name()))
}

/// On the fewest threads with which the fastest variant keeps to the budget, or else on the most.
fn budget(group: &Group, rows: &[Row]) -> Option<Cell> {
    let fits: Vec<Fit> = same_variant(group, &rows[0]).filter_map(|row| Fit::of(row.case)).collect();
    let fit = fits.iter().find(|fit| fit.fits()).or(fits.last())?;
    let mut note = format!("p99 {}", fit.millis());
    if fit.case.threads != rows[0].case.threads {
        note += &format!(", {}", units::threads(fit.case.threads));
    }
    Some(Cell { figure: fit.verb().to_owned(), note, is_bad: !fit.fits() })
}

fn more_threads(group: &Group, rows: &[Row]) -> Option<Cell> {
    let most = same_variant(group, &rows[0]).last()?;
    let gain = most.scaling?.gain;
    let figure = if gain.is_clear() { units::times(gain.value()) } else { "unclear".to_owned() };
    cell(figure, format!("on {}", units::threads(most.case.threads)))
}

fn bound(_: &Group, rows: &[Row]) -> Option<Cell> {
    let case = rows[0].case;
    let phase = case.limiting_phase.as_ref().map(|phase| format!("limited by {phase}"));
    cell(format!("≤ {}", units::times(case.bound()?)), phase.unwrap_or_default())
}

/// The rows of `row`'s variant on each thread count that had its cores.
fn same_variant<'a>(group: &'a Group<'a>, row: &Row) -> impl Iterator<Item = &'a Row<'a>> + use<'a> {
    let label = variant_label(row.case);
    group.by_trusted_threads().flatten().filter(move |other| variant_label(other.case) == label)
}
