//! The `ants` workload: its sizes and its variants.

#[cfg(feature = "peers")]
mod peer_hecs;

use swarmbench_scenarios::ants::{Reference, Tuned, World};

use super::scenario::{Listed, Settled};
use crate::Variant;

impl Listed for World {
    const SIZE: usize = 100_000;
    const TOUR_SIZE: Option<usize> = Some(100_000);
    // `tuned` takes 87 bytes an ant, and 16 more while it hands back a world of 64.
    const STEPPER_SHARE: f64 = 1.65;

    fn steppers() -> Vec<Variant<Settled<Self>>> {
        vec![
            Variant::stepper::<Reference>("reference"),
            #[cfg(feature = "peers")]
            Variant::stepper::<peer_hecs::Hecs>("peer-hecs"),
            Variant::stepper::<Tuned>("tuned"),
        ]
    }
}
