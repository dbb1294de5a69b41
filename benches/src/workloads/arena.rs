//! The `arena` scenario as a workload.

use swarmbench_scenarios::arena::{Arena, Reference, Tuned};

use super::scenario::{Entry, Listed, Settled};
use crate::Bench;

pub(super) fn add_to(bench: Bench) -> Bench {
    bench.workload::<Settled<Arena>>()
}

impl Listed for Arena {
    const SIZE: usize = 100_000;
    const TOUR_SIZE: Option<usize> = Some(20_000);
    const STEPPER_SHARE: f64 = 2.0;

    fn steppers() -> Vec<Entry<Self>> {
        vec![Entry::new::<Reference>("reference"), Entry::new::<Tuned>("tuned")]
    }
}
