//! Makes a world whose killers are no longer in step.

use swarmbench_engine::Phases;

use super::{
    generate::{Age, generate},
    ground::Counters,
    tuned::Tuned,
    world::World,
};
use crate::scenario::Progress;
use crate::{
    ParseError,
    scenario::{Setup, Stepper},
};

/// After this many ticks the killers are no longer in step.
const SETTLING_TICKS: u32 = 5000;

/// A settled world, whose counters start from 0.
pub(super) fn settled(setup: &Setup, progress: Progress) -> Result<World, ParseError> {
    let mut stepper = Tuned::load(generate(setup, Age::Mature)?);
    for tick in 0..SETTLING_TICKS {
        progress(f64::from(tick) / f64::from(SETTLING_TICKS));
        stepper.tick(Phases::default());
    }
    let mut world = stepper.into_world();
    world.ground.counters = Counters::default();
    world.ground.groups.assembled = 0;
    world.ground.counters.packs_sent = world.running_packs();
    Ok(world)
}
