//! Staged layouts for each rule, and properties of generated and random ones.

mod collisions;
mod files;
mod generated;
mod policies;
mod routes;
mod supplies;
mod variants;

use glam::DVec2;

use super::{Carts, Reference, Tuned, vehicle::Vehicle};
use crate::scenario::{Scenario, Setup, Stepper};

const POLICIES: [&str; 3] = ["every-tick", "periodic", "follow-leader"];

fn setup(size: usize, seed: u64, policy: &str) -> Setup {
    Setup::new::<Carts>(size, seed).unwrap().with("lookahead", policy).unwrap()
}

/// A layout at tick 0, in which no tree sprouts.
fn staged(policy: &str, layout: &str) -> Carts {
    Carts::new(&setup(1, 1, policy).with("placements", 0).unwrap().with_preset(layout).unwrap()).unwrap()
}

/// The world so many audited ticks later. It must obey its laws, of which one is that nothing overlaps.
fn advanced<S: Stepper<Carts>>(world: Carts, ticks: u32) -> Carts {
    let mut stepper = S::load(world);
    for _ in 0..ticks {
        stepper.tick(Default::default());
        stepper.audit();
    }
    let world = stepper.into_world();
    assert_eq!(world.validate(), Ok(()));
    world
}

impl Carts {
    /// So many ticks later, as both variants agree.
    fn after(self, ticks: u32) -> Self {
        let (expected, actual) = (advanced::<Reference>(self.clone(), ticks), advanced::<Tuned>(self, ticks));
        assert_eq!(expected.checksum(), actual.checksum(), "{}", expected.difference(&actual));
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

    fn metric(&self, name: &str) -> f64 {
        self.metrics().iter().find(|metric| metric.0 == name).unwrap().1
    }

    fn vehicle(&self, id: u32) -> &Vehicle {
        self.vehicles.iter().find(|vehicle| vehicle.trip.id == id).unwrap()
    }

    fn place(&self, id: u32) -> DVec2 {
        self.vehicle(id).position.tiles()
    }
}

fn on_threads<R: Send>(threads: usize, work: impl FnOnce() -> R + Send) -> R {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

/// One red link of 100 tiles along the x axis, from `a` to `b`.
const ROAD: &str = r#"point = [{ name = "a", at = [0, 0], red = "b" }, { name = "b", at = [100, 0] }]
"#;
