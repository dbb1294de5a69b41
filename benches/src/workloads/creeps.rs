//! The `creeps` scenario as a workload.

use swarmbench_scenarios::creeps::{CachedSort, Reference, Tuned, World};

use super::scenario::{Entry, Listed, MapCheck, Settled};

pub(super) fn add_to(bench: crate::Bench) -> crate::Bench {
    bench.workload::<Settled<World>>()
}

impl Listed for World {
    const SIZE: usize = 100_000;
    const TOUR_SIZE: Option<usize> = Some(4000);
    const STEPPER_SHARE: f64 = 1.2;
    const MAP_CHECK: Option<MapCheck> = Some(World::check_map);

    fn steppers() -> Vec<Entry<Self>> {
        vec![
            Entry::new::<Reference>("reference"),
            Entry::new::<CachedSort>("cached-sort"),
            Entry::new::<Tuned>("tuned"),
        ]
    }
}
