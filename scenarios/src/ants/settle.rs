//! Makes a world whose trails are laid: a small one by ticking it, a large one by tiling a block.

use rayon::prelude::*;
use swarmbench_engine::{Grid, Phases};

use super::{
    ant::{Ant, Tile},
    generate,
    ground::Ground,
    layout::Layout,
    parameters::Parameters,
    tuned::Tuned,
    world::World,
};
use crate::scenario::{Progress, Stepper};

/// The ticks of settling. The piles that are easy to find go first, so trips lengthen for about this long.
const SETTLING_TICKS: usize = 4800;

/// The plots along each side of a block. Its 16,000 ants settle in about a second.
const BLOCK_PLOTS: usize = 4;

pub(super) fn settled(parameters: Parameters, layout: Layout, seed: u64, progress: Progress) -> World {
    let colonies = BLOCK_PLOTS * BLOCK_PLOTS;
    let ants = colonies * layout.ants.div_ceil(layout.colonies);
    let block = Layout { ants, colonies, plots_across: BLOCK_PLOTS, plots_down: BLOCK_PLOTS, ..layout };
    let is_tiled = layout.colonies > colonies;
    let mut stepper =
        Tuned::load(generate::generate(parameters, if is_tiled { block } else { layout }, seed));
    for tick in 0..SETTLING_TICKS {
        progress(tick as f64 / SETTLING_TICKS as f64);
        stepper.tick(Phases::default());
    }
    let world = stepper.into_world();
    if is_tiled { tiled(&world, layout) } else { world }
}

/// Copies of `block`, side by side with no walls between them. Every copy of an ant or a pile has
/// an id of its own, and so its own random numbers from here on.
fn tiled(block: &World, layout: Layout) -> World {
    let model = &block.ground;
    let small = block.ground.layout;
    let mut ground = Ground::new(model.parameters, layout, model.seed);
    ground.set_tick(model.tick);
    repeat(&model.chemical, &mut ground.chemical);
    repeat(&model.food, &mut ground.food);

    let original = |plot: usize| {
        plot / layout.plots_across % BLOCK_PLOTS * BLOCK_PLOTS + plot % layout.plots_across % BLOCK_PLOTS
    };
    let moved = |tile: Tile, plot: usize| {
        let from = small.corner(original(plot));
        let to = layout.corner(plot);
        Tile { x: tile.x + (to.x - from.x), y: tile.y + (to.y - from.y) }
    };
    let per_plot = model.parameters.piles;
    for (pile, middle) in ground.piles.iter_mut().enumerate() {
        *middle = moved(model.piles[original(pile / per_plot) * per_plot + pile % per_plot], pile / per_plot);
    }
    let mut ants = Vec::with_capacity(layout.ants);
    for (colony, nest) in ground.nests.iter_mut().enumerate() {
        *nest = model.nests[original(colony)];
        let home = layout.entrance(colony);
        let models = &block.ants[small.members(original(colony))];
        let shift = moved(Tile::default(), colony);
        ants.extend(layout.members(colony).zip(models).map(|(id, model)| {
            let tile = Tile { x: model.tile.x + shift.x, y: model.tile.y + shift.y };
            // Where the world's edge cuts a copy short, an ant beyond it starts from its nest.
            match layout.surface().contains(tile) {
                true => Ant { id: id as u32, tile, home, mind: model.mind },
                false => Ant { id: id as u32, tile: home, home, mind: model.mind.sent_underground() },
            }
        }));
    }

    // The counters start with the food that the copies brought along.
    ground.counters.picked_up = ants.par_iter().filter(|ant| ant.mind.is_carrying()).count() as u64;
    ground.counters.spawned = ground.crumbs_on_ground() + ground.counters.picked_up + ground.crumbs_stored();
    ground.counters.recent_shares = model.counters.recent_shares;
    World { ground, ants }
}

/// Fills the inside of the walls of `large` with the inside of the walls of `small`.
fn repeat<T: Copy + Send + Sync>(small: &Grid<T>, large: &mut Grid<T>) {
    let width = large.width();
    let height = large.height();
    large.cells_mut()[width..(height - 1) * width].par_chunks_mut(width).enumerate().for_each(|(y, row)| {
        let pattern = &small.row(1 + y % (small.height() - 2))[1..small.width() - 1];
        for stretch in row[1..width - 1].chunks_mut(pattern.len()) {
            stretch.copy_from_slice(&pattern[..stretch.len()]);
        }
    });
}
