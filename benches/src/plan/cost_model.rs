//! About how long a group will run, judged from the costs that its workload states, without making its input.
//!
//! Shards are cut by these figures on different machines, so they use only arithmetic that every
//! processor rounds alike.

use crate::{
    contract::{Footprint, REFERENCE, Shape, TUNED},
    measure::Settings,
    subject::Group,
    verify::limits::{Allowance, least_timing_s},
};

/// What the trials cost that find a variant too slow.
const FORECAST_S: f64 = 1.0;

/// The rounds overrun `--time` by this much, for their warm-up and the passes after them.
const OVERRUN: f64 = 1.1;

/// One case's share of its group's time.
pub(crate) struct Estimate<'a> {
    /// An index into the group's requests.
    pub(crate) request: usize,
    pub(crate) variant: &'a str,
    pub(crate) threads: usize,
    pub(crate) seconds: f64,
    /// Whether the harness will probably skip it.
    pub(crate) is_too_slow: bool,
}

/// Every case of `group` on a machine of so many `cores`. `footprints` go with its requests.
pub(super) fn estimates<'a>(
    group: &'a Group,
    footprints: &[Footprint],
    settings: &Settings,
    cores: usize,
) -> Vec<Estimate<'a>> {
    let description = &group.workload.description;
    let is_batch = description.shape == Shape::Batch;
    let allowance_of = |variant: &str| Allowance::of(group, settings, variant, description.shape);
    let mut all = Vec::new();
    for (index, (request, footprint)) in group.requests.iter().zip(footprints).enumerate() {
        let size = footprint.size.unwrap_or(request.size());
        let window_s = |variant: &str, threads: usize| {
            group.workload.cost_of(variant).seconds(size, threads.min(cores)) * footprint.effort
        };
        let unselected = [REFERENCE, TUNED].into_iter().filter(|name| !group.has_variant(name));
        let checks_s = unselected.map(|name| window_s(name, cores).min(allowance_of(name).whole_s));
        let input_s = description.input_cost.seconds(size, 1) * footprint.effort;
        let shared_s =
            (input_s + checks_s.sum::<f64>()) / (group.names().count() * settings.threads.len()) as f64;

        for variant in group.names() {
            let allowance = allowance_of(variant);
            let windows_s: Vec<f64> =
                settings.threads.iter().map(|&threads| window_s(variant, threads)).collect();
            let is_too_slow = match (allowance.ration_s, settings.time) {
                (Some(_), Some(time)) => !is_batch && !allowance.affords_timing(&windows_s, time),
                _ if is_batch => !allowance.is_named && window_s(variant, cores) > allowance.whole_s,
                _ => !allowance.is_named && windows_s[0] > allowance.whole_s,
            };
            for (&threads, &window_s) in settings.threads.iter().zip(&windows_s) {
                let is_whole =
                    window_s <= allowance.unsliced_s || (threads >= cores && window_s <= allowance.whole_s);
                let check_s = if is_batch && !is_whole { allowance.slice_s } else { window_s };
                let least_s = if is_batch { 0.0 } else { least_timing_s(window_s) };
                let rounds_s = settings.time.map_or(0.0, |time| least_s.max(OVERRUN * time.as_secs_f64()));
                let seconds = shared_s + if is_too_slow { FORECAST_S } else { check_s + rounds_s };
                all.push(Estimate { request: index, variant, threads, seconds, is_too_slow });
            }
        }
    }
    all
}
