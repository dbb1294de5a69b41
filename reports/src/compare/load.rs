//! Which cases may have lost time to other processes, and how much.
//!
//! The yardstick's loops are short, so they often keep their core while a long sample loses its own. Their
//! few long times show that cores were scarce, and not by how much a sample suffered.

use crate::{
    Case, Run, Yardstick,
    ratio::{median, shortest},
};

/// Loops that took this many times their shortest time were waiting for a core.
const WAITING: f64 = 2.5;

/// Cores were scarce if waiting stretched a case's loops by this factor.
const SCARCE: f64 = 1.22;

/// If this share of a run's cases saw scarce cores, the others had them too.
const LOADED_SHARE: f64 = 0.25;

/// A shorter pass mostly fits in a time slice, so that waiting for a core spares its median.
pub(super) const LONG_PASS_NS: f64 = 1e6;

/// A case with fewer rounds had long samples, whatever its pass.
const FEW_ROUNDS: usize = 10;

/// A sample that shares its core with one busy process takes twice as long.
const SHARED_CORE: f64 = 2.0;

/// Two cases that both shared their cores differ by less.
const BOTH_SHARED: f64 = 1.5;

/// A timed case, and whether its samples may have waited for a core.
#[derive(Clone, Copy)]
pub(super) struct Sampled<'a> {
    pub(super) case: &'a Case,
    is_exposed: bool,
}

/// For each of a run's machines, whether cores were scarce there.
pub(super) struct Load(Vec<bool>);

impl Load {
    pub(super) fn of(run: &Run) -> Self {
        let mut seen = vec![0.0; run.machines.len()];
        let mut scarce = seen.clone();
        for case in run.cases.iter().filter(|case| case.yardstick.is_some()) {
            seen[case.machine] += 1.0;
            scarce[case.machine] += f64::from(saw_scarce_cores(case));
        }
        Self(scarce.iter().zip(&seen).map(|(scarce, seen)| scarce / seen >= LOADED_SHARE).collect())
    }

    /// `case` is one of the run's.
    pub(super) fn sampled<'a>(&self, case: &'a Case) -> Sampled<'a> {
        let has_long_samples =
            case.time_ns().is_some_and(|ns| ns >= LONG_PASS_NS) || case.samples_ns.len() < FEW_ROUNDS;
        Sampled { case, is_exposed: has_long_samples && (self.0[case.machine] || saw_scarce_cores(case)) }
    }
}

impl Sampled<'_> {
    /// The factor by which waiting for a core may have slowed this case against `base`.
    pub(super) fn slowdown_against(self, base: Self) -> f64 {
        let factor = match (self.is_exposed, base.is_exposed) {
            (false, _) => 1.0,
            (true, false) => SHARED_CORE,
            (true, true) => BOTH_SHARED,
        };
        // A parallel pass waits whenever any of its threads does.
        if self.case.threads > 1 { factor * factor } else { factor }
    }
}

/// Whether the fixed loops after its samples waited for a core.
pub(crate) fn saw_scarce_cores(case: &Case) -> bool {
    case.yardstick.as_ref().is_some_and(|yardstick| waiting_factor(yardstick) > SCARCE)
}

/// The factor by which waiting for a core stretched the two loops.
fn waiting_factor(yardstick: &Yardstick) -> f64 {
    let times: Vec<f64> = yardstick.compute_ns.iter().zip(&yardstick.memory_ns).map(|(a, b)| a + b).collect();
    let limit = WAITING * shortest(&times);
    let undisturbed: Vec<f64> = times.iter().copied().filter(|&time| time <= limit).collect();
    let mean = |times: &[f64]| times.iter().sum::<f64>() / times.len() as f64;
    mean(&times) / mean(&undisturbed)
}

/// The samples less the share of their time in which their threads had no core, if that was recorded.
pub(super) fn without_waiting(case: &Case) -> Option<Vec<f64>> {
    /// No sample is taken to have had less than this share of its cores.
    const LEAST_SERVED: f64 = 0.02;
    let waiting = &case.yardstick.as_ref().filter(|own| own.waiting.len() == case.samples_ns.len())?.waiting;
    let served =
        |(ns, waiting): (&f64, &f64)| ns * (1.0 - waiting / case.threads as f64).clamp(LEAST_SERVED, 1.0);
    Some(case.samples_ns.iter().zip(waiting).map(served).collect())
}

/// The ratio of a case's `served` samples to those of `base`. Of several threads an idle one waits too, so
/// their waiting is an upper bound, and taking it from the base could invent a slowdown.
pub(super) fn change_without_waiting(base: &Case, served: &[f64]) -> Option<f64> {
    let base_served = without_waiting(base).filter(|_| base.threads == 1);
    Some(median(served)? / base_served.map_or(base.time_ns(), |served| median(&served))?)
}
