//! The processor's own counts of what a pass does, for `--counters`.

#[cfg_attr(all(feature = "counters", target_os = "linux"), path = "perf.rs")]
#[cfg_attr(not(all(feature = "counters", target_os = "linux")), path = "absent.rs")]
mod system;

use std::{collections::BTreeMap, sync::Once};

pub(crate) use self::system::Counters;

/// Counters on all workers of the current pool. The first time that any is refused, it says why.
pub(crate) fn open() -> Counters {
    let counters = Counters::open();
    if let Some(refusal) = counters.refusal() {
        static SAID: Once = Once::new();
        SAID.call_once(|| eprintln!("warning: {refusal}; the run goes on without them"));
    }
    counters
}

/// What `counters` have counted, for each of so many `items`.
pub(crate) fn per_item(counters: Counters, items: f64) -> BTreeMap<String, f64> {
    let mut counts = BTreeMap::new();
    for (name, total) in counters.totals().filter(|_| items > 0.0) {
        if let Some(total) = total {
            counts.insert(name.to_owned(), total / items);
        } else {
            static SAID: Once = Once::new();
            SAID.call_once(|| {
                eprintln!("warning: the kernel counted {name} for only a part of a case, so such counts are left out");
            });
        }
    }
    counts
}
