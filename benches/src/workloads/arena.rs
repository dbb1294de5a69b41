//! The `arena` scenario as a workload.

use swarmbench_scenarios::arena::{Arena, Reference, Tuned, Typical};

use super::scenario::{Listed, Settled};
use crate::{Cost, Variant};

impl Listed for Arena {
    const SIZE: usize = 100_000;
    const TOUR_SIZE: Option<usize> = Some(20_000);
    const STEPPER_SHARE: f64 = 2.1;
    const COST: Cost = Cost::per_item(600.0);
    const SETTLING_COST: Cost = Cost::per_item(6e4).up_to(8000);

    fn steppers() -> Vec<Variant<Settled<Self>>> {
        vec![
            Variant::stepper::<Reference>("reference")
                .about("A list of abilities a unit, and a grid of the world: `arena::Reference`")
                .cost(Cost::per_item(3e3)),
            Variant::stepper::<Typical>("typical")
                .about("One flat struct a unit, and grids of what is in sight: `arena::Typical`")
                .cost(Cost::per_item(2000.0)),
            Variant::stepper::<Tuned>("tuned")
                .about("Blocks of columns, a vector of units at a time: `arena::Tuned`"),
        ]
    }
}
