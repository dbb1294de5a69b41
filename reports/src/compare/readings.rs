//! Tells the code's part of a change between two run files from the machine's.
//!
//! The change is read in three ways: by the medians, by samples with a like yardstick, and by the fastest
//! samples. Each can be fooled, so the interval holds all three. All values are logarithms of new over old.

use super::load::{self, LONG_PASS_NS, Sampled};
use crate::{
    Case, Yardstick,
    ratio::{deviations_among, log_error, median, quantile, shortest},
};

/// The standard deviation of what no yardstick sees, such as where a process's memory landed. Most runs
/// agree within 5%, but about one case in a hundred runs 20 to 40% apart in every sample.
const BETWEEN_RUNS: f64 = 0.09;

/// Two times of the core loop within this factor show the machine in the same state.
const ALIKE: f64 = 1.12;

/// The least share of all pairs of samples that must be alike. Fewer are mostly pairs in which a brief
/// stall hit the loop and missed the sample.
const LEAST_ALIKE_SHARE: f64 = 0.25;

/// The samples of a side that are matched. The harness takes no more.
const MOST_MATCHED: usize = 100;

/// A busy sibling thread slows a kernel by up to the core loop's factor to this power.
const SIBLING_POWER: f64 = 1.5;

/// The most that a busy sibling thread slows a pass. Beyond it the loops were waiting for a core.
const MOST_BY_SIBLING: f64 = 2.0;

/// A pass that loses its core loses its caches too, and shares the memory with what took the core. So waiting
/// slows it by up to its factor to this power.
const WAITING_POWER: f64 = 1.5;

/// The most waiting that is raised to that power. A longer wait costs the caches no more.
const MOST_RAISED_WAITING: f64 = 2.0;

/// The memory loop differs by up to this factor from run to run, by where its own buffer landed.
const MEMORY_SLACK: f64 = 1.15;

/// What the samples and yardsticks of two run files say about one case.
pub(super) struct Readings {
    /// The ends of the interval in which the code's own part of the change lies.
    pub(super) low: f64,
    pub(super) high: f64,
    /// Whether the medians alone would show a change.
    pub(super) medians_differ: bool,
    /// The part of the change that the machine may have caused.
    pub(super) drift: f64,
    /// The larger reach of the noise of the two sides.
    pub(super) noise: f64,
}

impl Readings {
    /// The readings of one of `count` pairs. `None` if a side has fewer than two samples.
    pub(super) fn new(old: Sampled, new: Sampled, count: usize) -> Option<Self> {
        let deviations = deviations_among(count);
        let slower = Bound::new(old, new, deviations)?;
        let faster = Bound::new(new, old, deviations)?;
        Some(Self {
            low: slower.least,
            high: -faster.least,
            medians_differ: slower.by_medians > 0.0 || faster.by_medians > 0.0,
            drift: if slower.drift >= faster.drift { slower.drift } else { -faster.drift },
            noise: slower.noise.max(faster.noise),
        })
    }
}

/// How much slower one case is than another at the least. Swapping the cases gives the other end of the
/// interval, so the order of the files cannot change what is found.
struct Bound {
    /// The bound from all three readings.
    least: f64,
    /// The bound from the medians alone.
    by_medians: f64,
    /// The reach of the samples' noise.
    noise: f64,
    /// The slowdown that the machine may have caused, from 0 up.
    drift: f64,
}

impl Bound {
    fn new(base: Sampled, sampled: Sampled, deviations: f64) -> Option<Self> {
        let guessed_waiting = sampled.slowdown_against(base).ln();
        let [base, case] = [base.case, sampled.case];
        let medians = (case.time_ns()? / base.time_ns()?).ln();
        let served = load::without_waiting(case);
        // Noise only adds time, so the base's noise cannot make the case look slower, and the case's own
        // noise reaches down to its fastest sample at most.
        let error = log_error(&case.samples_ns)?;
        let noise =
            deviations * served.as_deref().and_then(log_error).map_or(error, |served| served.min(error));
        let above_fastest = slowdown(shortest(&case.samples_ns), case.time_ns()?);
        let unseen = deviations * BETWEEN_RUNS;
        let reach = noise.min(above_fastest).hypot(unseen);

        let mut fastest = (shortest(&case.samples_ns) / shortest(&base.samples_ns)).ln();
        let mut matched = medians;
        let mut drift = match &served {
            Some(served) => {
                let waiting = medians - load::change_without_waiting(base, served)?.ln();
                waiting_slowdown(waiting.max(0.0), case.threads)
            }
            None => guessed_waiting,
        };
        let yardsticks = base.yardstick.as_ref().zip(case.yardstick.as_ref());
        if let Some((before, after)) = yardsticks.filter(|(before, after)| before.version == after.version) {
            fastest -= slowdown(shortest(&before.compute_ns), shortest(&after.compute_ns));
            matched = in_like_states([base, case], [before, after]).unwrap_or(medians);
            drift = drift.max(machine_slowdown(before, after, case.time_ns()?, served.is_some()));
        }
        // Where waiting is only guessed at, what is left without it is as noisy as the samples.
        let without_drift = medians - drift - if served.is_some() { unseen } else { reach };
        let least = (medians.min(matched) - reach).min(without_drift).min(fastest - unseen);
        Some(Self { least, by_medians: medians - reach, noise, drift })
    }
}

/// The median change over all pairs of samples that were taken in the same state of the machine. A
/// shared machine moves between a few states, and two runs seldom spend the same time in each.
fn in_like_states(cases: [&Case; 2], yardsticks: [&Yardstick; 2]) -> Option<f64> {
    let [olds, news] = [0, 1].map(|side| {
        let rounds = cases[side].samples_ns.iter().zip(&yardsticks[side].compute_ns);
        rounds.step_by(cases[side].samples_ns.len().div_ceil(MOST_MATCHED).max(1)).collect::<Vec<_>>()
    });
    let mut changes = Vec::new();
    for &(old_ns, old_loop_ns) in &olds {
        let alike =
            news.iter().filter(|&&(_, loop_ns)| (loop_ns / old_loop_ns).max(old_loop_ns / loop_ns) <= ALIKE);
        changes.extend(alike.map(|&(new_ns, _)| (new_ns / old_ns).ln()));
    }
    median(&changes).filter(|_| changes.len() as f64 >= LEAST_ALIKE_SHARE * (olds.len() * news.len()) as f64)
}

/// The most by which `waiting` for a core may have slowed a pass. That of several threads is an upper bound already.
fn waiting_slowdown(waiting: f64, threads: usize) -> f64 {
    if threads > 1 { waiting } else { raised(waiting, WAITING_POWER, MOST_RAISED_WAITING) }
}

/// The most by which the state of the machine may have slowed a pass of `pass_ns`. Where its waiting
/// for a core `is_known`, the loops need not stand in for that, and only their faster quarter counts.
fn machine_slowdown(before: &Yardstick, after: &Yardstick, pass_ns: f64, is_known: bool) -> f64 {
    let typical = |times: &[f64]| quantile(times, if is_known { 0.25 } else { 0.5 }).unwrap_or(0.0);
    let core = slowdown(typical(&before.compute_ns), typical(&after.compute_ns));
    let core = raised(core, SIBLING_POWER, MOST_BY_SIBLING);
    let memory = slowdown(typical(&before.memory_ns) * MEMORY_SLACK, typical(&after.memory_ns));
    let drift = core.max(memory);
    if is_known || pass_ns < LONG_PASS_NS { drift.min(MOST_BY_SIBLING.ln()) } else { drift }
}

/// A `slowdown` of which the part up to the factor `most` is raised to `power`.
fn raised(slowdown: f64, power: f64, most: f64) -> f64 {
    slowdown + (power - 1.0) * slowdown.min(most.ln())
}

/// The logarithm of `after / before`, or 0 if that is no slowdown or a time is missing.
fn slowdown(before: f64, after: f64) -> f64 {
    Some((after / before).ln()).filter(|change| change.is_finite()).unwrap_or(0.0).max(0.0)
}
