//! Makes a new world.

use swarmbench_engine::Random;

use super::{
    ant::{Ant, Mind, Tile},
    ground::Ground,
    layout::{Layout, NEST_SIDE, Walls},
    parameters::Parameters,
    random::BIRTH_STREAM,
    world::World,
};

/// Tick 0: every pile is whole, and every ant is somewhere in its nest.
pub(super) fn generate(parameters: Parameters, layout: Layout, seed: u64) -> World {
    let mut ground = Ground::new(parameters, layout, seed);
    (0..ground.piles.len()).for_each(|pile| ground.place_pile(pile));
    let mut ants = Vec::with_capacity(layout.ants);
    for colony in 0..layout.colonies {
        let home = layout.entrance(colony);
        let corner = Walls::of_nest(home).first;
        ants.extend(layout.members(colony).map(|id| {
            let mut random = Random::new(seed, BIRTH_STREAM | id as u64, 0);
            let [x, y] = [corner.x, corner.y].map(|first| first + random.below(NEST_SIDE.into()) as u16);
            Ant { id: id as u32, tile: Tile { x, y }, home, mind: Mind::NEWBORN }
        }));
    }
    World { ground, ants }
}
