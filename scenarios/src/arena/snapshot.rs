//! The units of a settled world, as an input of the `ability` kernel.

use super::{body::GONE, world::Arena};
use crate::scenario::{Progress, Scenario, Setup};
use swarmbench_kernels::ability;

/// So many units of a settled arena with the default parameters, as each would stand before the
/// `ability` kernel in the next tick. Their table is [`built_in_abilities`](super::built_in_abilities).
///
/// # Errors
///
/// If no arena is so large.
pub fn deciding_units(count: usize, seed: u64, progress: Progress) -> Result<Vec<ability::Unit>, String> {
    let animal_share = Setup::new::<Arena>(1, seed)?.number("animal-share");
    let bots = (count as f64 / (1.0 + animal_share)).floor() + 1.0;
    let setup = Setup::new::<Arena>(bots as usize, seed)
        .map_err(|_| format!("no arena has as many as {count} units"))?;
    let world = Arena::settled(&setup, progress).map_err(|fault| fault.to_string())?;
    let positions: Vec<_> = world.units.iter().map(|unit| unit.body.position).collect();
    let deciding = world.units.into_iter().take(count).map(|mut unit| {
        let aim = unit.body.aim(positions.get(unit.body.target as usize).copied().unwrap_or(GONE));
        unit.ability_state.distance =
            if unit.body.has_target() { aim.distance } else { ability::Unit::NO_TARGET };
        unit.ability_state.facing = aim.facing;
        unit.count_down(world.context.tick);
        unit.ability_state
    });
    Ok(deciding.collect())
}
