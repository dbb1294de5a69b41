//! About how long a group will run, judged from its workload's pace without making its input.
//!
//! Shards are cut by these figures on different machines, so they use only arithmetic that every
//! processor rounds alike.

use super::{
    Plan, Settings,
    check::{ONE_PASS_LIMIT_S, PASS_LIMIT_S, SLICE_S, UNASKED_LIMIT_S, WINDOW_LIMIT_S},
    rounds::MIN_ROUNDS,
    sample::WARM_UP_NS,
};
use crate::{
    Footprint,
    contract::{REFERENCE, TUNED},
    workloads::paces::Pace,
};

/// What the trials cost that find a variant too slow.
const FORECAST_S: f64 = 1.0;

/// The rounds overrun `--time` by this much, for their warm-up and the passes after them.
const OVERRUN: f64 = 1.1;

/// One case's share of its group's time.
pub(crate) struct Estimate<'a> {
    /// An index into the plan's requests.
    pub(crate) request: usize,
    pub(crate) variant: &'a str,
    pub(crate) threads: usize,
    pub(crate) seconds: f64,
    /// Whether the harness will probably skip it.
    pub(crate) is_too_slow: bool,
}

impl Plan<'_> {
    /// Every case on a machine of so many `cores`. `footprints` go with the requests.
    pub(crate) fn estimates(
        &self,
        footprints: &[Footprint],
        settings: &Settings,
        cores: usize,
    ) -> Vec<Estimate<'_>> {
        let (description, mut all) = (&self.workload.description, Vec::new());
        let pace = Pace::of(description.name);
        for (index, (request, footprint)) in self.requests.iter().zip(footprints).enumerate() {
            let size = footprint.size.unwrap_or(request.size()) as f64;
            let sample_s = |variant: &str, threads: usize| {
                let busy = if pace.is_serial { 1 } else { threads.min(cores) };
                pace.sample_s(variant, size) * footprint.effort / busy as f64
            };
            let mut shared_s = pace.make_s(size, footprint.effort);
            for unasked in [REFERENCE, TUNED].into_iter().filter(|&name| self.names().all(|own| own != name))
            {
                let check_s = sample_s(unasked, cores);
                shared_s += if check_s > UNASKED_LIMIT_S { FORECAST_S } else { check_s };
            }
            shared_s /= (self.names().count() * settings.threads.len()) as f64;

            let limit_s = match (settings.time, description.is_scenario) {
                (Some(_), _) if pace.is_batch => ONE_PASS_LIMIT_S,
                (Some(_), true) => WINDOW_LIMIT_S,
                (Some(_), false) => PASS_LIMIT_S,
                (None, _) => ONE_PASS_LIMIT_S,
            };
            for variant in self.names() {
                let judged_on = if pace.is_batch { cores } else { settings.threads[0] };
                let is_too_slow = !self.named && sample_s(variant, judged_on) > limit_s;
                for &threads in &settings.threads {
                    let sample_s = sample_s(variant, threads);
                    let is_sliced =
                        pace.is_batch && sample_s > PASS_LIMIT_S && (threads < cores || sample_s > limit_s);
                    let check_s = if is_sliced { SLICE_S } else { sample_s };
                    let rounds_s = settings.time.map_or(0.0, |time| {
                        // A sample has a warm-up, and phases and allocations take about one more.
                        let passes = if sample_s * 1e9 <= WARM_UP_NS { 2 } else { 1 } * (MIN_ROUNDS + 1);
                        let least_s = if pace.is_batch { 0.0 } else { passes as f64 * sample_s };
                        (OVERRUN * time.as_secs_f64()).max(least_s)
                    });
                    let seconds = shared_s + if is_too_slow { FORECAST_S } else { check_s + rounds_s };
                    all.push(Estimate { request: index, variant, threads, seconds, is_too_slow });
                }
            }
        }
        all
    }
}
