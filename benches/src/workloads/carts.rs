//! The `carts` scenario as a workload.

use swarmbench_scenarios::carts::{Carts, Reference, Tuned};

use super::scenario::{Listed, Settled};
use crate::Variant;

impl Listed for Carts {
    const SIZE: usize = 100_000;
    const TOUR_SIZE: Option<usize> = Some(20_000);
    const STEPPER_SHARE: f64 = 2.5;

    fn steppers() -> Vec<Variant<Settled<Self>>> {
        vec![Variant::stepper::<Reference>("reference"), Variant::stepper::<Tuned>("tuned")]
    }
}
