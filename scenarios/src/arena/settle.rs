//! Makes a world in full fight: a small one by ticking it, a large one by tiling a block.

use std::ops::Range;

use glam::Vec2;
use swarmbench_engine::Phases;
use swarmbench_kernels::ability;

use super::{
    Arena, Tuned,
    body::{GONE, NOBODY},
    books::Books,
    census,
    layout::{PLOT_BOTS, PLOT_PADS},
    stage::Stage,
};
use crate::scenario::{Progress, Scenario, Setup, Stepper};

/// About four lives, after which deaths no longer come in waves.
const SETTLING_TICKS: usize = 4800;

/// The ticks of a tiled world, in which the copies find their targets and drift apart.
const MENDING_TICKS: usize = 128;

/// The plots along each side of a block. Its 8,192 bots settle in about half a second.
pub(super) const BLOCK_PLOTS: usize = 16;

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
        unit.arms.distance = if unit.body.has_target() { aim.distance } else { ability::Unit::NO_TARGET };
        unit.arms.facing = aim.facing;
        unit.count_down(world.stage.tick);
        unit.arms
    });
    Ok(deciding.collect())
}

/// Its counts start from 0.
pub(super) fn settled(stage: Stage, block_plots: usize, progress: Progress) -> Arena {
    let block_bots = block_plots * block_plots * PLOT_BOTS;
    let mut world = if stage.layout.bots <= block_bots {
        after(Arena::at_birth(stage), SETTLING_TICKS, 0.0..1.0, progress)
    } else {
        let block = Stage::new(stage.parameters, stage.armoury.clone(), block_bots, stage.seed);
        let block = after(Arena::at_birth(block), SETTLING_TICKS, 0.0..0.5, progress);
        after(tiled(&block, stage), MENDING_TICKS, 0.5..1.0, progress)
    };
    world.books = Books::new(census::equipment(&world), census::destroyed(&world));
    world
}

fn after(world: Arena, ticks: usize, shares: Range<f64>, progress: Progress) -> Arena {
    let mut stepper = Tuned::load(world);
    for tick in 0..ticks {
        progress(shares.start + (shares.end - shares.start) * tick as f64 / ticks as f64);
        stepper.tick(Phases::default());
    }
    stepper.into_world()
}

/// Copies of `block`, side by side with no walls between them. Every copy of a unit or a pad has an
/// id of its own, and so its own random numbers from here on. A unit with no model stays newborn.
fn tiled(block: &Arena, stage: Stage) -> Arena {
    let (small, large) = (block.stage.layout, stage.layout);
    let mut world = Arena::at_birth(Stage { tick: block.stage.tick, ..stage });
    for plot in 0..large.plots {
        let original = plot / large.down % small.down * small.down + plot % large.down % small.down;
        let shift = large.corner(plot) - small.corner(original);
        let moved = |point: Vec2| (point + shift).clamp(Vec2::ZERO, large.walls);
        for (copies, models) in large.members(plot).into_iter().zip(small.members(original)) {
            for (id, model) in copies.zip(models) {
                let (unit, drop) = (&mut world.units[id], &mut world.items.drops[id]);
                (*unit, *drop) = (block.units[model].clone(), block.items.drops[model]);
                drop.position = moved(drop.position);
                if unit.body.is_alive() {
                    let body = &mut unit.body;
                    (body.position, body.goal, body.target) =
                        (moved(body.position), moved(body.goal), NOBODY);
                }
            }
        }
        let models = &block.items.pads[original * PLOT_PADS..][..PLOT_PADS];
        for (pad, model) in world.items.pads[plot * PLOT_PADS..].iter_mut().zip(models) {
            (pad.kit, pad.since) = (model.kit, model.since);
        }
    }
    world
}
