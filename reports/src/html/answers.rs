//! The sections in words: the verdicts, the capacities, and the cases without a time.

use maud::{Markup, html};

use super::parts::{folded_list, table};
use crate::{
    Status,
    analysis::Analysis,
    remarks::{Untimed, untimed},
    searches::searches,
    verdict::{Finding, Verdict, verdicts},
};

/// The findings that show unfolded, shared among the workloads. One with no share shows its headline alone.
const SHOWN_FINDINGS: usize = 4;

/// The lines of a ladder that show unfolded: the usual two steps, on the fewest threads.
const SHOWN_STEPS: usize = 2;

pub(super) fn all(analysis: &Analysis) -> Markup {
    let verdicts = verdicts(analysis);
    let shown = SHOWN_FINDINGS / verdicts.len().max(2);
    html! {
        @if !verdicts.is_empty() {
            section #answer {
                h2 { "What to ship" }
                @for (number, verdict) in verdicts.iter().enumerate() { (answer(number, verdict, shown)) }
            }
        }
    }
}

fn answer(number: usize, verdict: &Verdict, shown: usize) -> Markup {
    let line = |found: &Finding| {
        html! { span.quiet { (found.conditions) ": " } strong { (found.variant) } " " (found.text) }
    };
    let lines = |findings: &[Finding]| findings.iter().map(line).collect::<Vec<_>>();
    html! {
        article {
            h3 {
                a href={ "#workload-" (number) } { (verdict.workload) }
                @if let Some(about) = verdict.about { " " span.quiet { (about) } }
            }
            p.headline { (verdict.headline) }
            @for sentence in &verdict.budget { p { (sentence) } }
            @if let Some((variant, about)) = verdict.winner_about { p.note { (variant) ": " (with_code(about)) } }
            (folded_list(&lines(&verdict.ladder), SHOWN_STEPS))
            (folded_list(&lines(&verdict.findings), shown))
        }
    }
}

/// `line` with what stands between backticks as code.
pub(super) fn with_code(line: &str) -> Markup {
    html! {
        @for (index, part) in line.split('`').enumerate() {
            @if index % 2 == 1 { code { (part) } } @else { (part) }
        }
    }
}

pub(super) fn capacities(analysis: &Analysis) -> Markup {
    let searches = searches(analysis.run, &analysis.machines);
    html! {
        @if !searches.is_empty() {
            section #capacity {
                h2 { "Capacity" }
                @for search in &searches {
                    article {
                        h3 { (search.title) }
                        @if let Some(about) = search.about { p.note { (about) } }
                        p.headline { (search.verdict) }
                        (table(&search.columns, |_| false))
                        @for remark in &search.remarks { p.note { (remark) } }
                    }
                }
            }
        }
    }
}

/// Every wrong and failed case, in plain sight.
pub(super) fn faults(analysis: &Analysis) -> Markup {
    html! {
        div.alert {
            "Some cases were wrong or failed. They are not ranked."
            ul { @for line in without_time(analysis, true) { li { (line) } } }
        }
    }
}

pub(super) fn skipped(analysis: &Analysis) -> Markup {
    let lines = without_time(analysis, false);
    html! {
        @if !lines.is_empty() {
            details.part #untimed {
                summary { "Cases without a time" }
                ul { @for line in lines { li { (line) } } }
            }
        }
    }
}

fn without_time(analysis: &Analysis, are_faults: bool) -> Vec<Markup> {
    let mut lines = Vec::new();
    for group in analysis.groups.iter().chain(&analysis.earlier) {
        let is_meant = |cases: &Untimed| matches!(cases.status, Status::Wrong | Status::Failed) == are_faults;
        lines.extend(untimed(group).into_iter().filter(is_meant).map(|cases| {
            html! {
                strong.status.(cases.status) { (cases.status_word()) } " " strong { (cases.who) } ": " (cases.reason) " "
                span.quiet { "(" (analysis.title(group)) ")" }
            }
        }));
    }
    lines
}
