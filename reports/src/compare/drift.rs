//! Tells the code's part of a change between two run files from the machine's.

use crate::{Case, Ratio, Yardstick, ratio::median};

/// What one run differs from the next in ways that no yardstick sees, such as where its memory
/// landed, as a standard deviation of the logarithm. Measured: 0.02 in cache and 0.05 beyond it.
const BETWEEN_RUNS: f64 = 0.04;

/// Readings within this factor show the machine in the same state.
const ALIKE: f64 = 1.12;

/// The fewest samples, on each side, that speak for a state.
const FEWEST: usize = 3;

/// The memory loop differs by up to this factor from run to run, by where its own buffer landed.
const MEMORY_SLACK: f64 = 1.15;

/// A reading this many times the shortest was preempted; a busy sibling thread only doubles it.
const PREEMPTED: f64 = 3.0;

/// New time over old, and the factors by which the machine may still have changed it.
pub(super) fn apart(old: &Case, new: &Case) -> Option<(Ratio, Vec<f64>)> {
    let plain = Ratio::unpaired(&new.samples_ns, &old.samples_ns)?;
    let yardsticks = old.yardstick.as_ref().zip(new.yardstick.as_ref());
    let Some((before, after)) = yardsticks.filter(|(before, after)| before.version == after.version) else {
        return Some((plain.with_error(BETWEEN_RUNS), Vec::new()));
    };
    let drift = |times: fn(&Yardstick) -> &[f64]| Some(median(times(after))? / median(times(before))?);
    let (ratio, compute) = match in_like_states([old, new], [before, after]) {
        Some(ratio) => (ratio, None),
        None => (plain, drift(|own| &own.compute_ns)),
    };
    let memory =
        drift(|own| &own.memory_ns).map(|drift| drift / drift.clamp(MEMORY_SLACK.recip(), MEMORY_SLACK));
    // Few readings are hit, so the factor is rough. Its square bounds it.
    let preemption = (lost_time(&after.compute_ns) / lost_time(&before.compute_ns)).powi(2);
    let drifts = [compute, memory, Some(preemption)].into_iter().flatten().filter(|drift| drift.is_normal());
    Some((ratio.with_error(BETWEEN_RUNS), drifts.collect()))
}

/// Sets each new sample against the old ones that had about the same reading. A shared machine
/// moves between a few states, and two runs seldom spend the same share of their time in each.
fn in_like_states([old, new]: [&Case; 2], [before, after]: [&Yardstick; 2]) -> Option<Ratio> {
    let against = |(&sample, &reading): (&f64, &f64)| {
        let is_alike = |other: f64| (other / reading).max(reading / other) <= ALIKE;
        let olds = old.samples_ns.iter().zip(&before.compute_ns).filter(|pair| is_alike(*pair.1));
        let olds: Vec<f64> = olds.map(|pair| *pair.0).collect();
        Some((sample, median(&olds).filter(|_| olds.len() >= FEWEST)?))
    };
    let (news, olds): (Vec<f64>, Vec<f64>) =
        new.samples_ns.iter().zip(&after.compute_ns).filter_map(against).unzip();
    Ratio::paired(&news, &olds).filter(|_| news.len() >= FEWEST.max(new.samples_ns.len() / 10))
}

/// The factor by which waiting for a core stretched `readings`, leaving out the two longest, which
/// any machine may have.
fn lost_time(readings: &[f64]) -> f64 {
    let mut sorted = readings.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted.truncate(readings.len().saturating_sub(2));
    sorted.iter().sum::<f64>() / sorted.iter().map(|reading| reading.min(PREEMPTED * sorted[0])).sum::<f64>()
}
