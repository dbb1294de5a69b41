//! The HTML report: one file with no script and nothing to fetch.

mod axis;
mod chart;
mod group_charts;
mod palette;
mod sweep_charts;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use self::palette::Palette;
use crate::{
    Run, Status,
    columns::{self, Column, Fault},
    ranking::{Group, gather, groups},
    setups::Setups,
    summary::summaries,
    units,
    verdict::{Finding, Verdict, verdicts},
};

/// Lists longer than this fold the rest away.
const SHOWN: usize = 6;

/// A workload with no more groups than this shows them all unfolded.
const UNFOLDED_GROUPS: usize = 3;

/// Groups that get charts beside their tables, shared among the workloads. Each adds about 40 kB.
const CHARTED_GROUPS: usize = 150;

/// The whole page.
pub fn report(run: &Run) -> String {
    let (groups, setups, palette) = (groups(&run.cases), Setups::new(run), Palette::new(&run.cases));
    let verdicts = verdicts(&groups, &setups);
    let workloads = gather(&groups, |group| &group.first.workload);
    let charted = (CHARTED_GROUPS / workloads.len().max(1)).max(1);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "swarmbench report" }
                link rel="icon" href="data:,";
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body {
                header {
                    h1 { "swarmbench report" }
                    p.quiet { (tally(run)) " " a href="#machines" { "Machines and commands" } }
                    @for warning in setups.warnings() { p.alert { (warning) } }
                    @if run.has_faults() {
                        p.alert { a href="#untimed" { "Some cases were wrong or failed." } " They are not ranked." }
                    }
                }
                main {
                    section #answer {
                        h2 { "What to ship" }
                        @for (number, verdict) in verdicts.iter().enumerate() { (answer(number, verdict)) }
                        @if verdicts.is_empty() { p { "This run has no cases." } }
                    }
                    @for summary in summaries(&groups, &setups) {
                        section {
                            h2 { (summary.title) }
                            (table(&summary.columns, |_| false))
                            p.note { (summary.remark) }
                        }
                    }
                    (untimed(&groups, &setups))
                    @for (number, groups) in workloads.iter().enumerate() {
                        section #{ "workload-" (number) } {
                            h2 { (groups[0].first.workload) }
                            (sweep_charts::all(groups, &setups, &palette, charted))
                            @if groups.len() > charted {
                                p.quiet { "The first " (charted) " groups have charts. All have tables." }
                            }
                            @for (index, &group) in groups.iter().enumerate() {
                                details.group open[groups.len() <= UNFOLDED_GROUPS] {
                                    summary { (setups.qualify(group.title(), group.first)) }
                                    (ranking(group))
                                    @if index < charted { (group_charts::all(group, &palette)) }
                                }
                            }
                        }
                    }
                    (machines(&setups))
                }
            }
        }
    };
    page.into_string() + "\n"
}

fn tally(run: &Run) -> String {
    let count = |status| run.cases.iter().filter(|case| case.status == status).count() as u64;
    let statuses = [Status::Ok, Status::Wrong, Status::Failed, Status::Skipped].into_iter();
    let counts = statuses
        .filter(|&status| count(status) > 0)
        .map(|status| format!("{} {status}", units::count(count(status))));
    format!(
        "Cases: {}.",
        counts.reduce(|all, next| format!("{all}, {next}")).unwrap_or_else(|| "none".to_owned())
    )
}

/// The first few of `items` in a list, and the rest folded.
fn folded_list(items: &[Markup]) -> Markup {
    let (shown, rest) = items.split_at(if items.len() > SHOWN + 1 { SHOWN } else { items.len() });
    html! {
        ul { @for item in shown { li { (item) } } }
        @if !rest.is_empty() {
            details { summary { (rest.len()) " more" } ul { @for item in rest { li { (item) } } } }
        }
    }
}

fn answer(number: usize, verdict: &Verdict) -> Markup {
    let finding = |found: &Finding| html! { span.quiet { (found.conditions) ": " } strong { (found.winner) } " " (found.margin) };
    html! {
        article {
            h3 { a href={ "#workload-" (number) } { (verdict.workload) } ": " (verdict.headline) }
            (folded_list(&verdict.findings.iter().map(finding).collect::<Vec<_>>()))
        }
    }
}

/// Every wrong and failed case in the open, and the first few skipped ones.
fn untimed(groups: &[Group], setups: &Setups) -> Markup {
    let all =
        groups.iter().flat_map(|group| columns::faults(group).into_iter().map(move |fault| (group, fault)));
    let (grave, mild): (Vec<_>, Vec<_>) =
        all.partition(|(_, fault)| ["wrong", "failed"].contains(&&*fault.status));
    let line = |(group, fault): &(&Group, Fault)| {
        html! {
            strong.status.(fault.status) { (fault.status) } " " strong { (fault.who) } ": " (fault.reason) " "
            span.quiet { "(" (setups.qualify(group.title(), group.first)) ")" }
        }
    };
    html! {
        @if !(grave.is_empty() && mild.is_empty()) {
            section #untimed {
                h2 { "Cases without a time" }
                ul { @for entry in &grave { li { (line(entry)) } } }
                (folded_list(&mild.iter().map(line).collect::<Vec<_>>()))
            }
        }
    }
}

fn ranking(group: &Group) -> Markup {
    let is_first = |index: usize| group.rows[index].rank == 1;
    html! {
        (table(&columns::columns(group), is_first))
        (table(&columns::counter_columns(group), is_first))
        @for fault in columns::faults(group) { p.note { (fault.line()) } }
        @for remark in columns::remarks(group) { p.note { (remark) } }
    }
}

/// Nothing if there are no columns. `is_first` picks the rows that stand out.
fn table(columns: &[Column], is_first: impl Fn(usize) -> bool) -> Markup {
    html! {
        @if let Some(first) = columns.first() {
            div.scrolls tabindex="0" {
                table {
                    thead { tr { @for column in columns { th.words[column.is_text] { (column.head) } } } }
                    tbody {
                        @for index in 0..first.cells.len() {
                            tr.first[is_first(index)] {
                                @for column in columns { td.words[column.is_text] { (column.cells[index]) } }
                            }
                        }
                    }
                }
            }
        }
    }
}

fn machines(setups: &Setups) -> Markup {
    html! {
        section #machines {
            h2 { "Machines and commands" }
            div.cards {
                @for setup in 0..setups.all.len() {
                    article {
                        h3 { (Setups::name(setup)) }
                        dl {
                            @for (name, value) in setups.facts(setup) {
                                @if !value.is_empty() { dt { (name) } dd { (value) } }
                            }
                        }
                        @for command in setups.commands(setup) { pre { code { (command) } } }
                    }
                }
            }
        }
    }
}
