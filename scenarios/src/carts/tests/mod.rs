//! Staged layouts for each rule, and properties of generated and random ones.

mod collisions;
mod files;
mod generated;
mod policies;
mod routes;
mod supplies;
mod variants;

use glam::DVec2;

use super::{reference::Reference, tuned::Tuned, typical::Typical, vehicle::Vehicle, world::Carts};
use crate::scenario::{Scenario, Setup, Stepper, testing::*};

const POLICIES: [&str; 3] = ["every-tick", "periodic", "follow-leader"];

fn setup(size: usize, seed: u64, policy: &str) -> Setup {
    Setup::new::<Carts>(size, seed).unwrap().with("lookahead", policy).unwrap()
}

/// A layout at tick 0, in which no tree sprouts.
fn staged(policy: &str, layout: &str) -> Carts {
    Carts::new(&setup(1, 1, policy).with("placements", 0).unwrap().with_preset(layout).unwrap()).unwrap()
}

impl Carts {
    /// So many ticks later, as all variants agree.
    fn after(self, ticks: u32) -> Self {
        let expected = advanced::<_, Reference>(self.clone(), ticks as usize);
        assert_same(&expected, &advanced::<_, Typical>(self.clone(), ticks as usize));
        let actual = advanced::<_, Tuned>(self, ticks as usize);
        assert_same(&expected, &actual);
        actual
    }

    /// The first tick from now on after which `is_done` holds, which must come within 5,000.
    fn until(self, is_done: impl Fn(&Self) -> bool) -> Self {
        let mut stepper = Reference::load(self);
        let mut worlds = (0..5000).map(|_| {
            stepper.tick(Default::default());
            stepper.audit();
            stepper.world()
        });
        worlds.find(is_done).expect("it never happened").after(0)
    }

    fn vehicle(&self, id: u32) -> &Vehicle {
        self.vehicles.iter().find(|vehicle| vehicle.trip.id == id).unwrap()
    }

    fn place(&self, id: u32) -> DVec2 {
        self.vehicle(id).position.tiles()
    }
}

/// One red link of 100 tiles along the x axis, from `a` to `b`.
const ROAD: &str = r#"point = [{ name = "a", at = [0, 0], red = "b" }, { name = "b", at = [100, 0] }]
"#;
