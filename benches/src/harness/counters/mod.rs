//! The processor's own counts of what a pass does, for `--counters`.

#[cfg_attr(all(feature = "counters", target_os = "linux"), path = "perf.rs")]
#[cfg_attr(not(all(feature = "counters", target_os = "linux")), path = "absent.rs")]
mod system;

use std::{collections::BTreeMap, sync::Once, time::Duration};

pub(super) use self::system::Counters;
use super::{Sampler, Stop, Watch};

/// Each event for each item, in a sample of its own on the current pool.
pub(super) fn per_item(sampler: &Sampler, budget: Duration) -> BTreeMap<String, f64> {
    let (mut counters, mut passes) = (open(), 0);
    if !counters.is_empty() {
        sampler.sample(Stop::After(budget), Watch::Events(&mut counters, &mut passes));
    }
    over(counters, passes as f64 * sampler.input.items() as f64)
}

/// Counters on all workers of the current pool. The first time that any is refused, it says why.
pub(super) fn open() -> Counters {
    let counters = Counters::open();
    if let Some(refusal) = counters.refusal() {
        static SAID: Once = Once::new();
        SAID.call_once(|| eprintln!("warning: {refusal}; the run goes on without them"));
    }
    counters
}

/// What `counters` have counted, for each of so many `items`.
pub(super) fn over(counters: Counters, items: f64) -> BTreeMap<String, f64> {
    counters.totals().filter(|_| items > 0.0).map(|(name, total)| (name.to_owned(), total / items)).collect()
}
