//! The `hunters` scenario as a workload.

use swarmbench_scenarios::hunters::{Reference, Tuned, World};

use super::scenario::{Listed, Settled};
use crate::Variant;

impl Listed for World {
    const SIZE: usize = 100_000;
    const TOUR_SIZE: Option<usize> = Some(5000);
    const STEPPER_SHARE: f64 = 1.5;

    fn steppers() -> Vec<Variant<Settled<Self>>> {
        vec![Variant::stepper::<Reference>("reference"), Variant::stepper::<Tuned>("tuned")]
    }
}
