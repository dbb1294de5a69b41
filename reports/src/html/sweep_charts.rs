//! The charts that span a workload's groups: by size, by a swept parameter, and by machine.

use std::collections::BTreeSet;

use maud::{Markup, html};
use serde_json::Value;

use super::{
    axis::{Axis, label},
    chart::{self, Bar, Guide, Line},
    palette::Palette,
};
use crate::{
    Case,
    ranking::{Group, gather, speed_up},
    setups::Setups,
    units,
};

/// Charts of one kind that show unfolded.
const SHOWN: usize = 6;

/// A case with its time per item.
type Timed<'a> = (&'a Case, f64);

/// At most `limit` charts of each kind.
pub(super) fn all(groups: &[&Group], setups: &Setups, palette: &Palette, limit: usize) -> Markup {
    let rows = groups.iter().flat_map(|group| &group.rows);
    let timed: Vec<Timed> = rows.filter_map(|row| Some((row.case, row.case.time_per_item_ns()?))).collect();
    let sweeps = Sweeps { timed: &timed, setups, palette, limit };
    let params: BTreeSet<&String> = timed.iter().flat_map(|(case, _)| case.params.keys()).collect();
    html! {
        (sweeps.by_size())
        @for name in params { (sweeps.by_param(name)) }
        (sweeps.by_machine())
    }
}

struct Sweeps<'a> {
    timed: &'a [Timed<'a>],
    setups: &'a Setups<'a>,
    palette: &'a Palette<'a>,
    limit: usize,
}

impl Sweeps<'_> {
    /// One chart for each set of cases with the same `conditions` and more than one `place`.
    fn charts<P: Ord>(
        &self,
        conditions: impl Fn(&Case) -> String,
        place: impl Fn(&Case) -> P,
        draw: impl Fn(&str, &[Timed]) -> Markup,
    ) -> Markup {
        let mut sets = gather(self.timed.iter().copied(), |(case, _)| conditions(case));
        sets.retain(|set| set.iter().any(|(case, _)| place(case) != place(set[0].0)));
        let charts: Vec<Markup> =
            sets.iter().take(self.limit.max(SHOWN)).map(|set| draw(&conditions(set[0].0), set)).collect();
        let (shown, rest) = charts.split_at(charts.len().min(SHOWN));
        html! {
            @if !shown.is_empty() { div.cards { @for chart in shown { (chart) } } }
            @if !rest.is_empty() {
                details { summary { (rest.len()) " more like these" } div.cards { @for chart in rest { (chart) } } }
            }
            @if sets.len() > charts.len() { p.note { (sets.len() - charts.len()) " more such sweeps are in the tables only." } }
        }
    }

    /// A line for each variant, through its cases in the order of `x`.
    fn lines(&self, set: &[Timed], x: impl Fn(&Case) -> f64) -> (Vec<Line>, Axis) {
        let line = |own: Vec<&Timed>| {
            let mut points: Vec<_> = own.iter().map(|&&(case, ns)| (x(case), ns)).collect();
            points.sort_by(|a, b| a.0.total_cmp(&b.0));
            Line { name: own[0].0.variant.clone(), look: self.palette.of(own[0].0), points }
        };
        (gather(set, |timed| &timed.0.variant).into_iter().map(line).collect(), time_axis(set))
    }

    fn by_size(&self) -> Markup {
        let conditions = |case: &Case| {
            self.setups.qualify(format!("{}, {}", units::threads(case.threads), case.conditions(None)), case)
        };
        self.charts(
            conditions,
            |case| case.size,
            |conditions, set| {
                let (lines, y) = self.lines(set, |case| case.size as f64);
                let x = Axis::log("size (log)", set.iter().map(|(case, _)| case.size as f64), label::number);
                let mut by_size = gather(set.iter().copied(), |(case, _)| case.size);
                by_size.sort_by_key(|same| same[0].0.size);
                by_size.iter_mut().for_each(|same| same.sort_by(|a, b| a.1.total_cmp(&b.1)));

                let (mut guides, mut note) = (Vec::new(), format!("{conditions}."));
                let decided: Vec<&Vec<Timed>> =
                    by_size.iter().filter(|same| has_clear_winner(same)).collect();
                for (size, winner) in decided.windows(2).filter_map(|pair| crossing(pair[0], pair[1])) {
                    guides.push(Guide::AtX(size, "winner changes".to_owned()));
                    note += &format!(" {winner} leads from about {}.", label::number(size));
                }
                let fastest: Vec<&Case> = by_size.iter().map(|same| same[0].0).collect();
                let caches = (1..).zip(&self.setups.machine(set[0].0).cache_bytes);
                let marks: Vec<_> = caches
                    .filter_map(|(level, &bytes)| {
                        Some(Guide::AtX(outgrows(&fastest, bytes)?, format!("L{level}")))
                    })
                    .collect();
                if !marks.is_empty() {
                    note += " L1, L2 and L3 mark where the fastest variant's memory outgrows that cache.";
                }
                guides.extend(marks);
                chart::lines("Time by size", &note, [x, y], &lines, &guides)
            },
        )
    }

    fn by_param(&self, name: &str) -> Markup {
        let conditions = |case: &Case| self.setups.qualify(sized(case, Some(name)), case);
        let value = |case: &Case| case.params.get(name).map(units::value).unwrap_or_default();
        self.charts(conditions, value, |conditions, set| {
            let number = |case: &Case| case.params.get(name).and_then(Value::as_f64);
            let title = chart::short_names([name]).remove(0);
            let (x, (lines, y)) = match set.iter().map(|(case, _)| number(case)).collect::<Option<Vec<f64>>>()
            {
                Some(numbers) => {
                    let axis = match numbers.iter().all(|&number| number > 0.0) {
                        true => Axis::log(format!("{title} (log)"), numbers.clone(), label::number)
                            .ticked_at(numbers, label::number),
                        false => Axis::linear(title, numbers, label::number),
                    };
                    (axis, self.lines(set, |case| number(case).unwrap_or_default()))
                }
                None => {
                    let words: Vec<String> =
                        gather(set, |timed| value(timed.0)).iter().map(|same| value(same[0].0)).collect();
                    let place =
                        |case: &Case| words.iter().position(|word| *word == value(case)).unwrap_or(0) as f64;
                    (
                        Axis::names(title, chart::short_names(words.iter().map(String::as_str))).thinned(),
                        self.lines(set, place),
                    )
                }
            };
            chart::lines(&format!("Time by {name}"), &format!("{conditions}."), [x, y], &lines, &[])
        })
    }

    fn by_machine(&self) -> Markup {
        self.charts(
            |case| sized(case, None),
            |case| self.setups.of(case),
            |conditions, set| {
                let bar = |&(case, ns): &Timed| Bar {
                    name: format!("{} on {}", case.variant, self.setups.of(case) + 1),
                    look: self.palette.of(case),
                    value: ns,
                    interval: None,
                    text: units::time(ns),
                };
                let bars: Vec<Bar> =
                    gather(set, |timed| &timed.0.variant).into_iter().flatten().map(bar).collect();
                let present: BTreeSet<usize> = set.iter().map(|(case, _)| self.setups.of(case)).collect();
                let labels: Vec<String> = present.into_iter().map(|setup| self.setups.label(setup)).collect();
                let note = format!("{conditions}. Measured apart on {}.", labels.join(" and "));
                chart::bars("Machines and builds side by side", &note, time_axis(set).sparse(), &bars, None)
            },
        )
    }
}

fn sized(case: &Case, without: Option<&str>) -> String {
    format!(
        "Size {}, {}, {}",
        units::count(case.size),
        units::threads(case.threads),
        case.conditions(without)
    )
}

fn time_axis(set: &[Timed]) -> Axis {
    Axis::log(
        format!("time per {} (log)", set[0].0.item_name()),
        set.iter().map(|timed| timed.1),
        label::time,
    )
}

fn has_clear_winner(sorted: &[Timed]) -> bool {
    let lead = sorted.get(1).and_then(|second| speed_up(sorted[0].0, second.0));
    lead.is_some_and(|lead| lead.interval().0 > 1.0)
}

/// The size between two neighbours, each sorted by time, at which the lead passes, and to whom.
fn crossing<'a>(small: &[Timed], large: &[Timed<'a>]) -> Option<(f64, &'a str)> {
    let (before, after) = (&small[0].0.variant, &large[0].0.variant);
    let time = |same: &[Timed], variant: &String| {
        same.iter().find(|timed| timed.0.variant == *variant).map(|timed| timed.1)
    };
    let (behind, ahead) = ((time(small, after)? / small[0].1).ln(), (time(large, before)? / large[0].1).ln());
    let share = Some(behind / (behind + ahead)).filter(|share| before != after && share.is_finite())?;
    Some((between(small[0].0, large[0].0, share), after))
}

/// The size at which the memory of `fastest`, by rising size, passes `cache_bytes`.
fn outgrows(fastest: &[&Case], cache_bytes: u64) -> Option<f64> {
    fastest.windows(2).find_map(|pair| {
        let (small, large) = (pair[0].heap_bytes?, pair[1].heap_bytes?);
        // Memory is a fixed part plus a part for each item, so it is a straight line in the size.
        let share = (small..large)
            .contains(&cache_bytes)
            .then(|| (cache_bytes - small) as f64 / (large - small) as f64)?;
        Some(pair[0].size as f64 + share * (pair[1].size - pair[0].size) as f64)
    })
}

/// The size that lies `share` of the way from one case to another on a logarithmic axis.
fn between(small: &Case, large: &Case, share: f64) -> f64 {
    (small.size as f64).powf(1.0 - share) * (large.size as f64).powf(share)
}
