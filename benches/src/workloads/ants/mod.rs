//! The `ants` workload: its sizes and its variants.

#[cfg(feature = "peers")]
mod peer_hecs;

use swarmbench_scenarios::ants::{Columns, Reference, Tuned, Typical, World};

use super::scenario::{Listed, Settled};
use crate::{Cost, Variant};

impl Listed for World {
    const SIZE: usize = 100_000;
    const TOUR_SIZE: Option<usize> = Some(100_000);
    // A world takes 64 bytes an ant. `columns` holds two tables of 14 beside it while it loads, and lists.
    const STEPPER_SHARE: f64 = 1.7;
    const COST: Cost = Cost::per_item(180.0);
    const SETTLING_COST: Cost = Cost::per_item(3e4).up_to(16_000);
    const LADDER: &'static [&'static str] = &["typical", "columns", "tuned"];

    fn steppers() -> Vec<Variant<Settled<Self>>> {
        vec![
            Variant::stepper::<Reference>("reference")
                .about("One struct an ant, in order of birth: `ants::Reference`")
                .cost(Cost::per_item(1e3)),
            Variant::stepper::<Typical>("typical")
                .about("One struct an ant, sorted by place every 4 ticks: `ants::Typical`")
                .cost(Cost::per_item(600.0)),
            Variant::stepper::<Columns>("columns")
                .about("The loops of `typical` over a struct of arrays: `ants::Columns`")
                .cost(Cost::per_item(600.0)),
            #[cfg(feature = "peers")]
            Variant::stepper::<peer_hecs::Hecs>("peer-hecs")
                .about("An entity for each ant, in order of birth: `hecs::World::query_mut`")
                .cost(Cost::per_item(1e3)),
            Variant::stepper::<Tuned>("tuned")
                .about("Vectors and prefetch, in one sweep of the field: `ants::Tuned`"),
        ]
    }
}
