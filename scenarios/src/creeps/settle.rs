//! Makes a world whose caches are full, from settled copies of its sectors.

use swarmbench_engine::Phases;

use super::{Tuned, generate::assemble, world::World};
use crate::{
    ParseError,
    scenario::{Progress, Setup, Stepper},
};

/// The ticks of settling. By then the slowest default shard has seen a whole generation, and the caches
/// are full.
const SETTLING_TICKS: usize = 3000;

/// Copies of a settled sector are taken at up to this many moments, so that they are not in step.
/// The gap shares no factor with the rhythm of the default shards.
const MOMENTS: usize = 16;
const MOMENT_TICKS: usize = 31;

pub(super) fn settled(setup: &Setup, progress: Progress) -> Result<World, ParseError> {
    let world = assemble(setup, |sector, copies| {
        let mut stepper = Tuned::load(sector);
        for tick in 0..SETTLING_TICKS {
            progress(tick as f64 / SETTLING_TICKS as f64);
            stepper.tick(Phases::default());
        }
        let moment = |_| {
            (0..MOMENT_TICKS).for_each(|_| stepper.tick(Phases::default()));
            stepper.world()
        };
        (0..copies.min(MOMENTS)).map(moment).collect()
    })?;
    Ok(World { uncounted: world.total_counters(), ..world })
}
