//! The charts of times that span a workload's groups: by size, by a swept parameter, and by machine.

use std::collections::BTreeSet;

use maud::Markup;
use serde_json::Value;

use super::{
    axis::{Axis, label},
    chart::{self, Bar, LONGEST_LABEL, Line},
    palette::Palette,
};
use crate::{
    Case,
    gather::{distinct, gather},
    machines::Machines,
    ranking::{Group, Row},
    ratio::reach,
    units,
};

/// A case's time for an item.
#[derive(Clone, Copy)]
pub(super) struct Timed<'a> {
    pub(super) case: &'a Case,
    pub(super) ns: f64,
    pub(super) interval: Option<(f64, f64)>,
}

pub(super) struct Sweeps<'a> {
    timed: Vec<Timed<'a>>,
    pub(super) machines: &'a Machines<'a>,
    palette: &'a Palette,
    /// The most charts of each kind.
    limit: usize,
}

impl<'a> Sweeps<'a> {
    pub(super) fn new(
        groups: &[&Group<'a>],
        machines: &'a Machines,
        palette: &'a Palette,
        limit: usize,
    ) -> Self {
        let timed = |row: &Row<'a>| {
            let ns = row.item_ns()?;
            let interval = reach(&row.case.samples_ns).map(|reach| (ns / reach, ns * reach));
            Some(Timed { case: row.case, ns, interval })
        };
        let rows = groups.iter().flat_map(|group| group.by_trusted_threads().flatten());
        Self { timed: rows.filter_map(timed).collect(), machines, palette, limit }
    }

    /// The charts of each kind.
    pub(super) fn charts(&self) -> Vec<Vec<Markup>> {
        let setting = |case: &Case| self.machines.setting(case, None);
        let by_size =
            self.sweep(setting, |case| case.size, |conditions, set| self.size_chart(conditions, set));
        let params: BTreeSet<&String> =
            self.timed.iter().flat_map(|timed| &timed.case.varied.params).collect();
        let by_params = params.into_iter().map(|name| self.by_param(name));
        [by_size].into_iter().chain(by_params).chain([self.by_machine()]).collect()
    }

    /// A line for each variant, through its cases in the order of `x`.
    pub(super) fn lines(&self, set: &[Timed], x: impl Fn(&Case) -> f64) -> Vec<Line> {
        let line = |mut own: Vec<&Timed>| {
            own.sort_by(|a, b| x(a.case).total_cmp(&x(b.case)));
            Line {
                name: own[0].case.variant.clone(),
                look: self.palette.of_variant(own[0].case),
                points: own.iter().map(|timed| (x(timed.case), timed.ns)).collect(),
                intervals: own.iter().map(|timed| timed.interval).collect(),
            }
        };
        gather(set, |timed| &timed.case.variant).into_iter().map(line).collect()
    }

    /// One chart for each set of cases with the same `conditions` and more than one `place`.
    fn sweep<P: PartialEq>(
        &self,
        conditions: impl Fn(&Case) -> String,
        place: impl Fn(&Case) -> P,
        draw: impl Fn(&str, &[Timed]) -> Markup,
    ) -> Vec<Markup> {
        let mut sets = gather(self.timed.iter().copied(), |timed| conditions(timed.case));
        sets.retain(|set| set.iter().any(|timed| place(timed.case) != place(set[0].case)));
        let draw = |set: &Vec<Timed>| draw(&chart::capitalised(&conditions(set[0].case)), set);
        sets.iter().take(self.limit).map(draw).collect()
    }

    fn by_param(&self, name: &str) -> Vec<Markup> {
        let conditions = |case: &Case| self.machines.qualify(case.sized(Some(name)), case);
        let value = |case: &Case| case.params.get(name).map(units::value).unwrap_or_default();
        self.sweep(conditions, value, |conditions, set| {
            let number = |case: &Case| case.params.get(name).and_then(Value::as_f64);
            let title = chart::short_names([name], LONGEST_LABEL).remove(0);
            let (x, lines) = match set.iter().map(|timed| number(timed.case)).collect() {
                Some(numbers) => {
                    (number_axis(title, numbers), self.lines(set, |case| number(case).unwrap_or_default()))
                }
                None => {
                    let words = distinct(set.iter().map(|timed| value(timed.case)));
                    let place =
                        |case: &Case| words.iter().position(|word| *word == value(case)).unwrap_or(0) as f64;
                    let names = chart::short_names(words.iter().map(String::as_str), LONGEST_LABEL / 2);
                    (Axis::names(title, names).uncrowded(), self.lines(set, place))
                }
            };
            let y = time_axis(set, lines.iter().flat_map(Line::heights));
            chart::lines(
                &format!("Time by {name}"),
                &format!("{conditions}. With 99% intervals."),
                [x, y],
                &lines,
                &[],
            )
        })
    }

    fn by_machine(&self) -> Vec<Markup> {
        let conditions = |case: &Case| self.machines.with_copy(case.sized(None), case);
        let machine = |case: &Case| self.machines.of(case);
        self.sweep(conditions, machine, |conditions, set| {
            let bar = |&Timed { case, ns, interval }: &Timed| Bar {
                name: format!("{} on {}", case.variant, machine(case) + 1),
                look: self.palette.of_variant(case),
                value: ns,
                interval,
                text: units::time(ns),
            };
            let bars: Vec<Bar> =
                gather(set, |timed| &timed.case.variant).into_iter().flatten().map(bar).collect();
            let present: BTreeSet<usize> = set.iter().map(|timed| machine(timed.case)).collect();
            let labels: Vec<String> = present.into_iter().map(|number| self.machines.label(number)).collect();
            let note = format!("{conditions}. Measured apart on {}.", labels.join(" and "));
            let axis = time_axis(set, bars.iter().flat_map(Bar::extent)).sparse();
            chart::bars("Machines side by side", &note, axis, &bars, None)
        })
    }
}

fn number_axis(title: String, numbers: Vec<f64>) -> Axis {
    match numbers.iter().all(|&number| number > 0.0) {
        true => Axis::log(format!("{title} (log)"), numbers.clone(), label::number)
            .ticked_at(numbers, label::number),
        false => Axis::linear(title, numbers, label::number),
    }
}

pub(super) fn time_axis(set: &[Timed], times: impl IntoIterator<Item = f64>) -> Axis {
    Axis::log(format!("time per {} (log)", set[0].case.item_name()), times, label::time)
}
