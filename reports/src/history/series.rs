//! The readings of a history without the machine's state, and the breaks in them.
//!
//! A busy sibling thread slows two variants by different factors, so even their ratio follows the fixed loop. How
//! much is learnt from the series itself. The constants were chosen with `benches/scripts/history_trials.py`.

use std::ops::Range;

use super::{
    readings::Reading,
    segments::{Value, stretches},
};
use crate::ratio::median;

/// What is assumed of a kind of series before its readings are seen.
#[derive(Clone, Copy)]
pub(super) struct Kind {
    /// How the value follows the state.
    slope: f64,
    /// The standard deviation between runs.
    noise: f64,
    /// What a break costs among the log-likelihoods, in a report with one series.
    penalty: f64,
    /// A smaller change is not called a step, however clear: code layout alone moves a build by a few percent.
    pub(super) least_change: f64,
}

impl Kind {
    pub(super) const RATIO: Self = Self { slope: 0.0, noise: 0.035, penalty: 5.0, least_change: 0.07 };
    /// Nothing cancels the drift that the fixed loop does not see.
    pub(super) const TIME: Self = Self { slope: 1.0, noise: 0.05, penalty: 7.0, least_change: 0.11 };
}

/// The assumed noise counts as so many runs.
const ASSUMED_RUNS: usize = 2;

/// The assumed slope counts as one change of state of this size.
const ASSUMED_CHANGE: f64 = 0.3;

/// The variance of the slope around the assumed one.
const SLOPE_VARIANCE: f64 = 2.0;

/// No two builds are taken to agree better.
const LEAST_NOISE: f64 = 0.01;

/// The share of a run's correction for the state that is noise.
const STATE_NOISE: f64 = 0.2;

/// The share of the correction between two stretches that a step must exceed as well.
const STATE_DOUBT: f64 = 0.5;

/// The penalty of the first split, which only serves to learn the slope and the noise.
const FIRST_PENALTY: f64 = 4.0;

pub(super) struct Series {
    readings: Vec<Reading>,
    kind: Kind,
    slope: f64,
    /// The standard deviation between runs.
    noise: f64,
    /// The readings without the state.
    values: Vec<Value>,
}

/// The points on either side of a break.
#[derive(Clone, Debug)]
pub(super) struct Window {
    pub(super) before: Range<usize>,
    pub(super) after: Range<usize>,
}

/// The change from one side of a window to the other, as a logarithm.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shift {
    pub(super) change: f64,
    pub(super) error: f64,
    /// What was taken out for the machine's state.
    correction: f64,
    /// The runs on the shorter side.
    pub(super) fewest_runs: usize,
}

/// The weighted mean of some readings.
#[derive(Clone, Copy)]
struct Level {
    value: f64,
    state: f64,
    weight: f64,
    runs: usize,
}

impl Series {
    /// `None` unless `readings` come from several builds.
    pub(super) fn new(readings: Vec<Reading>, kind: Kind) -> Option<Self> {
        readings.iter().find(|reading| reading.build != readings[0].build)?;
        let slope = rough_slope(&readings, kind);
        let value = |reading: &Reading| reading.value - slope * reading.state;
        let moves = readings.windows(2).map(|pair| (value(&pair[1]) - value(&pair[0])).abs());
        // The median move between neighbours is 0.95 standard deviations, and a few steps hardly change it.
        let noise = median(&Vec::from_iter(moves.chain([kind.noise; ASSUMED_RUNS])))? / 0.95;
        let mut series = Self { readings, kind, slope, noise, values: Vec::new() };
        series.set_values();
        series.refine();
        Some(series)
    }

    /// The breaks that are large and clear enough, in a report with `count` series.
    pub(super) fn breaks(&self, count: usize) -> Vec<(Window, Shift)> {
        let stretches = stretches(&self.values, self.kind.penalty + (count as f64).ln());
        let points =
            |range: &Range<usize>| self.readings[range.start].point..self.readings[range.end - 1].point + 1;
        let measure = |pair: &[Range<usize>]| {
            let window = Window { before: points(&pair[0]), after: points(&pair[1]) };
            let shift = self.shift(&window)?;
            let least = self.kind.least_change + STATE_DOUBT * shift.correction.abs();
            (shift.change.abs() > least).then_some((window, shift))
        };
        stretches.windows(2).filter_map(measure).collect()
    }

    /// `None` if a side of `window` has no reading.
    pub(super) fn shift(&self, window: &Window) -> Option<Shift> {
        let index = |point: usize| self.readings.partition_point(|reading| reading.point < point);
        let level = |points: &Range<usize>| self.level(index(points.start)..index(points.end));
        let before = level(&window.before)?;
        let after = level(&window.after)?;
        Some(Shift {
            change: after.value - before.value,
            error: (before.weight.recip() + after.weight.recip()).sqrt(),
            correction: self.slope * (after.state - before.state),
            fewest_runs: before.runs.min(after.runs),
        })
    }

    fn level(&self, range: Range<usize>) -> Option<Level> {
        let values = &self.values[range.clone()];
        let middle = median(&Vec::from_iter(values.iter().map(|value| value.at)))?;
        let mut sums = Level { value: 0.0, state: 0.0, weight: 0.0, runs: values.len() };
        for (value, reading) in values.iter().zip(&self.readings[range]) {
            let weight = value.weight(middle);
            sums.value += weight * value.at;
            sums.state += weight * reading.state;
            sums.weight += weight;
        }
        Some(Level { value: sums.value / sums.weight, state: sums.state / sums.weight, ..sums })
    }

    /// Learns the slope and then the noise again, from within the stretches of a first split.
    fn refine(&mut self) {
        let stretches = stretches(&self.values, FIRST_PENALTY);
        let mut products = (self.kind.slope - self.slope) / SLOPE_VARIANCE;
        let mut squares = 1.0 / SLOPE_VARIANCE;
        for (value, reading, level) in self.within(&stretches) {
            let weight = value.weight(level.value);
            products += weight * (reading.state - level.state) * (value.at - level.value);
            squares += weight * (reading.state - level.state).powi(2);
        }
        self.slope += products / squares;
        self.set_values();

        let square = |(value, _, level): (&Value, &Reading, Level)| {
            value.weight(level.value) * (value.noise * (value.at - level.value)).powi(2)
        };
        let squares: f64 = self.within(&stretches).map(square).sum();
        let freedom = self.values.len() + 1 - stretches.len();
        self.noise = ((squares + ASSUMED_RUNS as f64 * self.kind.noise.powi(2)) / freedom as f64).sqrt();
        self.set_values();
    }

    /// Each value and its reading, with the level of its stretch.
    fn within(&self, stretches: &[Range<usize>]) -> impl Iterator<Item = (&Value, &Reading, Level)> {
        stretches.iter().flat_map(move |range| {
            let level = self.level(range.clone()).expect("a stretch has a value");
            range.clone().map(move |index| (&self.values[index], &self.readings[index], level))
        })
    }

    /// A run's noise is its own error and what all runs have, which makes up the rest of the usual noise.
    fn set_values(&mut self) {
        let own = |reading: &Reading| reading.error.hypot(STATE_NOISE * self.slope * reading.state);
        let usual = median(&Vec::from_iter(self.readings.iter().map(own))).unwrap_or(0.0);
        let common =
            (self.noise.powi(2) - usual.powi(2)).max(0.0).sqrt().max(self.noise / 2.0).max(LEAST_NOISE);
        let value = |(index, reading): (usize, &Reading)| Value {
            at: reading.value - self.slope * reading.state,
            noise: common.hypot(own(reading)),
            may_begin: index > 0 && self.readings[index - 1].build != reading.build,
        };
        self.values = self.readings.iter().enumerate().map(value).collect();
    }
}

/// The weighted median of the slopes between runs that lie near each other, which a step hardly changes.
fn rough_slope(readings: &[Reading], kind: Kind) -> f64 {
    let near = (1..=2).flat_map(|lag| readings.iter().zip(readings.iter().skip(lag)));
    let changes =
        near.map(|(a, b)| (b.value - a.value, b.state - a.state)).filter(|&(_, state)| state != 0.0);
    let mut slopes: Vec<(f64, f64)> = changes.map(|(value, state)| (value / state, state.abs())).collect();
    slopes.push((kind.slope, ASSUMED_CHANGE));
    slopes.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut left = slopes.iter().map(|(_, weight)| weight).sum::<f64>() / 2.0;
    let middle = slopes.iter().find(|(_, weight)| {
        left -= weight;
        left <= 0.0
    });
    middle.map_or(kind.slope, |(slope, _)| *slope)
}
