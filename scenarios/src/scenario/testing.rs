//! What the tests of all scenarios share.

use swarmbench_engine::Phases;

use super::{Scenario, Stepper};

/// `world` after so many audited ticks under the stepper `T`.
pub(crate) fn ticked<S: Scenario, T: Stepper<S>>(world: S, ticks: usize) -> S {
    let mut stepper = T::load(world);
    for _ in 0..ticks {
        stepper.tick(Phases::default());
        stepper.audit();
    }
    stepper.into_world()
}

/// [`ticked`], for a world that must keep its invariants.
#[track_caller]
pub(crate) fn advanced<S: Scenario, T: Stepper<S>>(world: S, ticks: usize) -> S {
    let world = ticked::<S, T>(world, ticks);
    assert_eq!(world.validate(), Ok(()));
    world
}

/// `world` after so many ticks under a stepper `T` that has ticked `first` before.
pub(crate) fn reloaded<S: Scenario, T: Stepper<S>>(first: S, world: &S, ticks: usize) -> S {
    let mut stepper = T::load(first);
    (0..21).for_each(|_| stepper.tick(Phases::default()));
    stepper.reload(world);
    (0..ticks).for_each(|_| stepper.tick(Phases::default()));
    stepper.world()
}

#[track_caller]
pub(crate) fn assert_same<S: Scenario>(expected: &S, actual: &S) {
    assert!(expected.checksum() == actual.checksum(), "{}", expected.difference(actual));
    assert_eq!(expected.metrics(), actual.metrics());
}

pub(crate) fn on_threads<R: Send>(threads: usize, work: impl FnOnce() -> R + Send) -> R {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

pub(crate) trait Metrics: Scenario {
    #[track_caller]
    fn metric(&self, name: &str) -> f64 {
        self.metrics()
            .into_iter()
            .find_map(|(known, value)| (known == name).then_some(value))
            .expect("there is such a metric")
    }
}

impl<S: Scenario> Metrics for S {}
