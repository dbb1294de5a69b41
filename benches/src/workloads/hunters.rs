//! The `hunters` scenario as a workload.

use swarmbench_scenarios::hunters::{Reference, Tuned, Typical, World};

use super::scenario::{Listed, Settled};
use crate::{Cost, Variant};

impl Listed for World {
    const SIZE: usize = 100_000;
    const TOUR_SIZE: Option<usize> = Some(5000);
    const STEPPER_SHARE: f64 = 1.8;
    const COST: Cost = Cost::per_item(1300.0);
    const SETTLING_COST: Cost = Cost::per_item(4e4);

    fn steppers() -> Vec<Variant<Settled<Self>>> {
        vec![
            Variant::stepper::<Reference>("reference")
                .about("A window for each chunk, and `rstar` trees: `hunters::Reference`")
                .cost(Cost::per_item(1.3e4)),
            Variant::stepper::<Typical>("typical")
                .about("One struct a killer, running sums and a grid of targets: `hunters::Typical`")
                .cost(Cost::per_item(4000.0)),
            Variant::stepper::<Tuned>("tuned")
                .about("Rows of bits, and routine turns without a branch: `hunters::Tuned`"),
        ]
    }
}
