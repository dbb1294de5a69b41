//! Makes a world of any size from two sectors: a full one, which is copied, and one for the rest.

use rayon::prelude::*;
use swarmbench_engine::{Phases, Random};

use super::{
    Tuned, World,
    found::{self, Capacity},
    land::Atlas,
    metrics::Tally,
    parameters::Parameters,
};
use crate::{
    ParseError,
    scenario::{Progress, Setup, Stepper},
};

/// By then the slowest default shard has seen a whole generation, and the caches are full.
const SETTLING_TICKS: usize = 3000;

/// Copies of a settled sector are taken at up to this many moments, so that they are not in step.
/// The gap shares no factor with the rhythm of the default shards.
const MOMENTS: usize = 16;
const MOMENT_TICKS: usize = 31;

pub(super) fn at_birth(setup: &Setup) -> Result<World, ParseError> {
    assemble(setup, |sector, _| vec![sector])
}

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
    Ok(World { uncounted: Tally::of_world(&world), ..world })
}

/// `ripen` turns a new sector into the models from which a number of copies are taken.
fn assemble(setup: &Setup, ripen: impl Fn(World, usize) -> Vec<World>) -> Result<World, ParseError> {
    let (rules, atlas) = (Parameters::of(setup), Atlas::of(setup.map())?);
    let full = Capacity::of(&atlas, rules.shards).sector;
    let mut world = World::of(rules, setup.size(), Vec::new(), Vec::new());
    for (size, copies) in [(full, setup.size() / full), (setup.size() % full, 1)] {
        if size * copies > 0 {
            let (sector, zones) = found::sector(rules, &atlas, size, setup.seed());
            let models = ripen(World::of(rules, size, vec![sector], zones), copies);
            let model = |copy: usize| &models[copy % models.len()];
            world.sectors.extend((0..copies).map(|copy| model(copy).sectors[0].clone()));
            let zones = (0..copies * rules.shards).into_par_iter();
            world
                .zones
                .par_extend(zones.map(|zone| model(zone / rules.shards).zones[zone % rules.shards].clone()));
        }
    }
    for (number, zone) in (0..).zip(&mut world.zones) {
        zone.seed = Random::new(zone.seed, number, 0).next_u64();
    }
    Ok(world)
}
