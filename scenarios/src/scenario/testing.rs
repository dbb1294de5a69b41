//! What the tests of all scenarios share.

use swarmbench_engine::Phases;

use super::{Scenario, Stepper};

/// `world` after so many audited ticks in the hands of `T`.
pub(crate) fn ticked<S: Scenario, T: Stepper<S>>(world: S, ticks: usize) -> S {
    let mut stepper = T::load(world);
    for _ in 0..ticks {
        stepper.tick(Phases::default());
        stepper.audit();
    }
    stepper.into_world()
}

/// [`ticked`], for a world that must obey its laws.
#[track_caller]
pub(crate) fn advanced<S: Scenario, T: Stepper<S>>(world: S, ticks: usize) -> S {
    let world = ticked::<S, T>(world, ticks);
    assert_eq!(world.validate(), Ok(()));
    world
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
        self.metrics().into_iter().find(|metric| metric.0 == name).expect("there is such a metric").1
    }
}

impl<S: Scenario> Metrics for S {}
