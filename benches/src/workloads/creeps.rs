//! The `creeps` scenario as a workload.

use swarmbench_scenarios::creeps::{CachedSort, Reference, Tuned, Typical, World};

use super::scenario::{Listed, MapCheck, Settled};
use crate::{Cost, Variant};

impl Listed for World {
    const SIZE: usize = 100_000;
    const TOUR_SIZE: Option<usize> = Some(4000);
    const STEPPER_SHARE: f64 = 1.8;
    const COST: Cost = Cost::per_item(3500.0);
    const SETTLING_COST: Cost = Cost::per_item(4e5).up_to(8000);
    const MAP_CHECK: Option<MapCheck> = Some(World::check_map);

    fn steppers() -> Vec<Variant<Settled<Self>>> {
        vec![
            Variant::stepper::<Reference>("reference")
                .about("Sorts the processes at every pick: `creeps::Reference`")
                .cost(Cost::per_item(1.6e4)),
            Variant::stepper::<CachedSort>("cached-sort")
                .about("Sorts them only after one is added: `creeps::CachedSort`"),
            Variant::stepper::<Typical>("typical")
                .about("One struct a creep, one sort a turn, reused buffers: `creeps::Typical`"),
            Variant::stepper::<Tuned>("tuned")
                .about("Walking haulers in columns, and an A* made for rooms: `creeps::Tuned`")
                .cost(Cost::per_item(1500.0)),
        ]
    }
}
