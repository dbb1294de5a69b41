//! The section on what changed from build to build.

use maud::{Markup, html};

use super::{
    axis::{Axis, label},
    chart::{self, Guide, Line},
    palette::Palette,
    parts::{folded_cards, folded_list, table},
};
use crate::{
    analysis::Analysis,
    history::{History, lines},
};

/// The sentences that show unfolded.
const SHOWN: usize = 10;

/// The histories that get a chart. Those with a step come first.
const CHARTED: usize = 60;

/// The characters of a label under a chart, which are those of a short commit.
const LABEL_LETTERS: usize = 12;

/// The least factor on either side of 1 that a chart spans, so that a flat history looks flat.
const LEAST_SPAN: f64 = 1.05;

pub(super) fn all(analysis: &Analysis, palette: &Palette) -> Markup {
    let mut histories: Vec<&History> = analysis.histories.iter().collect();
    histories.sort_by_key(|history| history.steps.is_empty());
    let sentences: Vec<Markup> = lines(&analysis.histories).iter().map(|line| html! { (line) }).collect();
    let charts = histories.iter().take(CHARTED).map(|history| chart(history, palette)).collect();
    html! {
        @if !histories.is_empty() {
            section #history {
                h2 { "History" }
                (folded_list(&sentences, SHOWN))
                (folded_cards(vec![charts]))
                details {
                    summary.quiet { "The times of each build" }
                    @for history in &analysis.histories {
                        h3 { (history.title()) }
                        (table(&history.table(), |_| false))
                        p.note { (history.table_remark()) }
                    }
                }
            }
        }
    }
}

fn chart(history: &History, palette: &Palette) -> Markup {
    let line = |(variant, course): (usize, Vec<Option<f64>>)| {
        let case = history.points.iter().find_map(|point| point.cases[variant])?;
        let points = (0..).zip(course).filter_map(|(at, share)| Some((f64::from(at), share?))).collect();
        Some(Line::new(history.variants[variant].clone(), palette.of(case), points))
    };
    let lines: Vec<Line> = history.course().into_iter().enumerate().filter_map(line).collect();

    let labels = chart::short_names(history.points.iter().map(|point| point.label.as_str()), LABEL_LETTERS);
    let x = Axis::names("build, in the order of the runs", labels).uncrowded();
    let shares = lines.iter().flat_map(Line::heights).chain([1.0 / LEAST_SPAN, LEAST_SPAN]);
    let y = Axis::log("time, against its first level (log)", shares, label::times);
    let steps = history.steps.chunk_by(|a, b| a.point == b.point);
    let guides: Vec<Guide> =
        steps.map(|steps| Guide::AtX(steps[0].point as f64 - 0.5, steps[0].size())).collect();
    let drift = if lines.len() > 1 { " Without the drift that a run's variants share." } else { "" };
    let title = format!("History of {}", history.case.workload);
    chart::lines(
        &title,
        &format!("{}.{drift}", chart::capitalised(&history.conditions)),
        [x, y],
        &lines,
        &guides,
    )
}
