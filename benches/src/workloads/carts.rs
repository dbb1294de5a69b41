//! The `carts` scenario as a workload.

use swarmbench_scenarios::carts::{Carts, Reference, Tuned, Typical};

use super::scenario::{Listed, Settled};
use crate::{Cost, Variant};

impl Listed for Carts {
    const SIZE: usize = 100_000;
    const TOUR_SIZE: Option<usize> = Some(20_000);
    const STEPPER_SHARE: f64 = 2.5;
    const COST: Cost = Cost::per_item(300.0);
    const SETTLING_COST: Cost = Cost::per_item(6e4).up_to(16_000);

    fn steppers() -> Vec<Variant<Settled<Self>>> {
        vec![
            Variant::stepper::<Reference>("reference")
                .about("Loads an R-tree anew in every tick: `carts::Reference`")
                .cost(Cost::per_item(6e3)),
            Variant::stepper::<Typical>("typical")
                .about("One struct a vehicle, in a grid that is kept up: `carts::Typical`")
                .cost(Cost::per_item(1500.0)),
            Variant::stepper::<Tuned>("tuned")
                .about("Touches only vehicles with something to decide: `carts::Tuned`"),
        ]
    }
}
