//! The `creeps` scenario as a workload.

use swarmbench_scenarios::creeps::{CachedSort, Reference, Tuned, World};

use super::scenario::{Listed, MapCheck, Settled};
use crate::Variant;

impl Listed for World {
    const SIZE: usize = 100_000;
    const TOUR_SIZE: Option<usize> = Some(4000);
    const STEPPER_SHARE: f64 = 1.2;
    const MAP_CHECK: Option<MapCheck> = Some(World::check_map);

    fn steppers() -> Vec<Variant<Settled<Self>>> {
        vec![
            Variant::stepper::<Reference>("reference"),
            Variant::stepper::<CachedSort>("cached-sort"),
            Variant::stepper::<Tuned>("tuned"),
        ]
    }
}
