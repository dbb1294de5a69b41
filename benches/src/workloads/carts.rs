//! The `carts` scenario as a workload.

use swarmbench_scenarios::carts::{Carts, Reference, Tuned};

use super::scenario::{Entry, Listed};

impl Listed for Carts {
    const SIZE: usize = 100_000;
    const TOUR_SIZE: Option<usize> = Some(20_000);
    const STEPPER_SHARE: f64 = 2.5;

    fn steppers() -> Vec<Entry<Self>> {
        vec![Entry::new::<Reference>("reference"), Entry::new::<Tuned>("tuned")]
    }
}
