//! Makes a world in full fight: a small one by ticking it, a large one by tiling a block.

use std::ops::Range;

use glam::Vec2;
use swarmbench_engine::Phases;

use super::{
    body::NOBODY,
    context::Context,
    counters::Counters,
    generate,
    layout::{PLOT_BOTS, PLOT_PADS},
    metrics,
    tuned::Tuned,
    world::Arena,
};
use crate::scenario::{Progress, Stepper};

/// The ticks of settling: about four lives, after which deaths no longer come in waves.
const SETTLING_TICKS: usize = 4800;

/// The ticks that a tiled world is run for, in which the copies find their targets and drift apart.
const TICKS_AFTER_TILING: usize = 128;

/// The plots along each side of a block. Its 8,192 bots settle in about half a second.
pub(super) const BLOCK_PLOTS: usize = 16;

/// A settled world, whose counters start from 0.
pub(super) fn settled(context: Context, block_plots: usize, progress: Progress) -> Arena {
    let block_bots = block_plots * block_plots * PLOT_BOTS;
    let mut world = if context.layout.bots <= block_bots {
        after(generate::generate(context), SETTLING_TICKS, 0.0..1.0, progress)
    } else {
        let block = Context::new(context.parameters, context.ability_table.clone(), block_bots, context.seed);
        let block = after(generate::generate(block), SETTLING_TICKS, 0.0..0.5, progress);
        after(tiled(&block, context), TICKS_AFTER_TILING, 0.5..1.0, progress)
    };
    world.counters = Counters::new(metrics::equipment(&world), metrics::destroyed(&world));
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
fn tiled(block: &Arena, context: Context) -> Arena {
    let small = block.context.layout;
    let large = context.layout;
    let mut world = generate::generate(Context { tick: block.context.tick, ..context });
    for plot in 0..large.plots {
        let original = plot / large.down % small.down * small.down + plot % large.down % small.down;
        let shift = large.corner(plot) - small.corner(original);
        let moved = |point: Vec2| (point + shift).clamp(Vec2::ZERO, large.walls);
        for (copies, models) in large.members(plot).into_iter().zip(small.members(original)) {
            for (id, model) in copies.zip(models) {
                let unit = &mut world.units[id];
                let drop = &mut world.items.drops[id];
                *unit = block.units[model].clone();
                *drop = block.items.drops[model];
                drop.position = moved(drop.position);
                if unit.body.is_alive() {
                    let body = &mut unit.body;
                    body.position = moved(body.position);
                    body.goal = moved(body.goal);
                    body.target = NOBODY;
                }
            }
        }
        let models = &block.items.pads[original * PLOT_PADS..][..PLOT_PADS];
        for (pad, model) in world.items.pads[plot * PLOT_PADS..].iter_mut().zip(models) {
            pad.kit = model.kit;
            pad.since = model.since;
        }
    }
    world
}
