//! Whether a group's threads had the cores that they asked for.

use crate::{Case, compare::saw_scarce_cores, ranking::Row, ratio::median};

/// Threads that had no core for this share of their time were on a busy machine. An idle one stays under 5%.
const WAITING_SHARE: f64 = 0.15;

/// More threads that gain less than this factor, in the fixed loop and in every variant, gave nothing.
const LEAST_GAIN: f64 = 1.25;

/// Why a group's times say nothing about threads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Doubt {
    pub(crate) cause: Cause,
    /// The fewest threads that it applies to.
    pub(crate) from_threads: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Cause {
    /// Threads waited for a core.
    Waiting,
    /// Even the fixed loop, which shares nothing between its threads, did not gain.
    IdleLoop,
    /// No case of the whole run gained.
    NoGain,
}

impl Doubt {
    /// `rows` are sorted by their threads.
    pub(crate) fn among(rows: &[Row]) -> Option<Self> {
        let mut by_threads = rows.chunk_by(|a, b| a.case.threads == b.case.threads);
        let fewest = by_threads.clone().next()?;
        by_threads.find_map(|rows| {
            let cause = if waited(rows) {
                Cause::Waiting
            } else {
                (gained_nothing(rows) && loop_gain(fewest, rows)? < LEAST_GAIN).then_some(Cause::IdleLoop)?
            };
            Some(Self { cause, from_threads: rows[0].case.threads })
        })
    }

    /// The line below the group's table.
    pub(crate) fn remark(self) -> &'static str {
        match self.cause {
            Cause::Waiting => "Threads waited for a core, so efficiency is not judged.",
            Cause::IdleLoop | Cause::NoGain => "A second core gave nothing, so efficiency is not judged.",
        }
    }
}

/// Whether some of `rows` had more threads than their variant's fewest, and none of those gained by them.
pub(crate) fn gained_nothing<'a>(rows: impl IntoIterator<Item = &'a Row<'a>>) -> bool {
    let gains = rows.into_iter().filter_map(|row| Some(row.scaling?.gain.value()));
    gains.reduce(f64::max).is_some_and(|most| most < LEAST_GAIN)
}

fn waited(rows: &[Row]) -> bool {
    // Even an idle machine may start several threads on one core, which spoils a few samples and not the median.
    let usual = if rows[0].case.threads == 1 { mean } else { median };
    let share = |case: &Case| Some(usual(&case.yardstick.as_ref()?.waiting)? / case.threads as f64);
    let shares: Vec<f64> = rows.iter().filter_map(|row| share(row.case)).collect();
    // Where the system does not account for waiting, the fixed loops show it.
    let scarce = rows.iter().filter(|row| saw_scarce_cores(row.case)).count();
    mean(&shares).map_or(2 * scarce > rows.len(), |share| share > WAITING_SHARE)
}

/// What the threads of `more` gained over those of `fewer` in the fixed loop, which each thread runs whole.
fn loop_gain(fewer: &[Row], more: &[Row]) -> Option<f64> {
    let loops_per_ns = |rows: &[Row]| {
        let yardsticks = rows.iter().filter_map(|row| row.case.yardstick.as_ref());
        let times: Vec<f64> = yardsticks.flat_map(|yardstick| &yardstick.compute_ns).copied().collect();
        Some(rows[0].case.threads as f64 / median(&times)?)
    };
    Some(loops_per_ns(more)? / loops_per_ns(fewer)?)
}

fn mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}
