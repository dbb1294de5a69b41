//! An axis with round ticks that carry their unit.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};

/// More ticks would touch on a phone.
const MOST_TICKS: usize = 6;

/// The characters of all labels under a chart.
const LETTERS: usize = 38;

/// Values are held within these bounds, so that no file can make an axis endless.
const LEAST: f64 = 1e-9;
const MOST: f64 = 1e21;

#[derive(Clone)]
pub(super) struct Axis {
    pub(super) title: String,
    range: Range<f64>,
    is_log: bool,
    ticks: Vec<(f64, String)>,
}

impl Axis {
    /// A logarithmic axis around those of `values` that are above zero.
    pub(super) fn log(
        title: impl Into<String>,
        values: impl IntoIterator<Item = f64>,
        label: fn(f64) -> String,
    ) -> Self {
        let (low, high) = bounds(values.into_iter().filter(|&value| value > 0.0));
        let margin = (high / low).powf(0.06).max(1.15);
        let range = low / margin..high * margin;
        let decades = range.start.log10().floor() as i32..=range.end.log10().ceil() as i32;
        let ticks = |steps: &[f64]| -> Vec<f64> {
            let all =
                decades.clone().flat_map(|power| steps.iter().map(move |step| step * 10_f64.powi(power)));
            all.filter(|tick| range.contains(tick)).collect()
        };
        let fine: [&[f64]; 3] =
            [&[1.0, 1.2, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 6.0, 8.0], &[1.0, 2.0, 5.0], &[1.0, 3.0]];
        let ticks = fine
            .map(ticks)
            .into_iter()
            .find(|ticks| ticks.len() <= MOST_TICKS)
            .unwrap_or_else(|| thinned(ticks(&[1.0])));
        Self::new(title, range, true, ticks, label)
    }

    /// A linear axis from zero, or from the least of `values` if that is below it.
    pub(super) fn linear(
        title: impl Into<String>,
        values: impl IntoIterator<Item = f64>,
        label: fn(f64) -> String,
    ) -> Self {
        let values: Vec<f64> = values.into_iter().collect();
        let low = -values.iter().fold(0.0, |most: f64, value| most.max(-value)).min(MOST);
        let high = bounds(values).1;
        let step = round_step(high - low);
        let range = low..high + (high - low) * 0.05;
        let ticks = ((low / step).ceil() as i32..)
            .map(|index| f64::from(index) * step)
            .take_while(|&tick| tick <= range.end);
        Self::new(title, range.clone(), false, ticks.collect(), label)
    }

    /// A linear axis from the least of `values` to the greatest, whose ticks are written out in full.
    pub(super) fn around(title: impl Into<String>, values: impl IntoIterator<Item = f64>) -> Self {
        let values: Vec<f64> = values.into_iter().map(|value| value.clamp(-MOST, MOST)).collect();
        let low = values.iter().copied().reduce(f64::min).unwrap_or(0.0);
        let span =
            values.iter().fold(0.0, |span: f64, value| span.max(value - low)).max(LEAST * (1.0 + low.abs()));
        let are_whole = values.iter().all(|value| value.fract() == 0.0);
        let step = if are_whole { round_step(span).max(1.0) } else { round_step(span) };
        let decimals = (-step.log10().floor()).max(0.0) as usize;
        let range = low - span * 0.02..low + span * 1.02;
        let ticks = (0..=MOST_TICKS).map(|index| ((low / step).ceil() + index as f64) * step);
        let ticks = ticks
            .filter(|tick| range.contains(tick))
            .map(|tick| (tick, format!("{tick:.decimals$}")))
            .collect();
        Self { title: title.into(), range, is_log: false, ticks }.uncrowded()
    }

    /// Evenly spaced names, at 0, 1, 2 and so on.
    pub(super) fn names(title: impl Into<String>, names: impl IntoIterator<Item = String>) -> Self {
        let ticks: Vec<_> = (0..).map(f64::from).zip(names).collect();
        Self { title: title.into(), range: -0.5..ticks.len() as f64 - 0.5, is_log: false, ticks }
    }

    /// The same axis, with ticks only at some of `values`.
    pub(super) fn ticked_at(self, mut values: Vec<f64>, label: fn(f64) -> String) -> Self {
        values.sort_by(f64::total_cmp);
        values.dedup();
        Self::new(self.title, self.range, self.is_log, thinned(values), label)
    }

    /// The same axis, with no more ticks than have room side by side.
    pub(super) fn uncrowded(self) -> Self {
        let most = (LETTERS / (self.longest_label() + 1)).max(1);
        let every = self.ticks.len().div_ceil(most).max(1);
        // Each stands in the middle of those that it is shown for, away from the edges.
        Self { ticks: self.ticks.into_iter().skip((every - 1) / 2).step_by(every).collect(), ..self }
    }

    /// The same axis, for the narrow room beside a column of names.
    pub(super) fn sparse(self) -> Self {
        let every = self.ticks.len().div_ceil(MOST_TICKS / 2).max(1);
        Self { ticks: self.ticks.into_iter().step_by(every).collect(), ..self }
    }

    pub(super) fn holds(&self, value: f64) -> bool {
        (self.range.start..=self.range.end).contains(&value)
    }

    pub(super) fn longest_label(&self) -> usize {
        self.ticks.iter().map(|tick| tick.1.chars().count()).max().unwrap_or(0)
    }

    fn new(
        title: impl Into<String>,
        range: Range<f64>,
        is_log: bool,
        ticks: Vec<f64>,
        label: fn(f64) -> String,
    ) -> Self {
        Self {
            title: title.into(),
            range,
            is_log,
            ticks: ticks.into_iter().map(|tick| (tick, label(tick))).collect(),
        }
    }
}

/// A round distance between the ticks of a linear axis that is `span` long.
fn round_step(span: f64) -> f64 {
    let rough = span / (MOST_TICKS - 1) as f64;
    let steps = [1.0, 2.0, 5.0, 10.0].map(|step| step * 10_f64.powf(rough.log10().floor()));
    steps.into_iter().find(|&step| step >= rough).unwrap_or(rough)
}

fn bounds(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let held = values.into_iter().filter(|value| !value.is_nan()).map(|value| value.clamp(LEAST, MOST));
    held.map(|value| (value, value))
        .reduce(|all, next| (all.0.min(next.0), all.1.max(next.1)))
        .unwrap_or((1.0, 1.0))
}

fn thinned<T>(ticks: Vec<T>) -> Vec<T> {
    let every = ticks.len().div_ceil(MOST_TICKS).max(1);
    ticks.into_iter().step_by(every).collect()
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (from, to): (i32, i32)) -> i32 {
        let [value, start, end] =
            [*value, self.range.start, self.range.end].map(|at| if self.is_log { at.ln() } else { at });
        from + (f64::from(to - from) * ((value - start) / (end - start)).clamp(0.0, 1.0)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        self.ticks.iter().map(|tick| tick.0).filter(|_| !hint.weight().allow_light_points()).collect()
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, value: &f64) -> String {
        self.ticks.iter().find(|tick| tick.0 == *value).map(|tick| tick.1.clone()).unwrap_or_default()
    }
}

/// Labels for ticks, which are round and so need no trailing zeros.
pub(super) mod label {
    use crate::units;

    fn trimmed(text: String) -> String {
        let end = text.find([' ', '×']).unwrap_or(text.len());
        let (number, unit) = text.split_at(end);
        let number =
            if number.contains('.') { number.trim_end_matches('0').trim_end_matches('.') } else { number };
        format!("{number}{unit}")
    }

    pub(in crate::html) fn time(ns: f64) -> String {
        trimmed(units::time(ns))
    }

    pub(in crate::html) fn times(ratio: f64) -> String {
        trimmed(units::times(ratio))
    }

    /// As sizes are typed: `250k`, `1M`.
    pub(in crate::html) fn number(number: f64) -> String {
        let (scale, suffix) = [(1e9, "G"), (1e6, "M"), (1e3, "k")]
            .into_iter()
            .find(|unit| number >= unit.0)
            .unwrap_or((1.0, ""));
        trimmed(units::digits(number / scale)) + suffix
    }
}
