//! The figures that are counted from a world.

use rayon::prelude::*;

use super::{ant::Mind, world::World};

pub(super) fn count(world: &World, test: impl Fn(Mind) -> bool + Sync) -> u64 {
    world.ants.par_iter().filter(|ant| test(ant.mind)).count() as u64
}

pub(super) fn metrics(world: &World) -> Vec<(&'static str, f64)> {
    let ground = &world.ground;
    let counters = &ground.counters;
    let counts = [
        ("food_spawned", counters.spawned),
        ("food_on_ground", ground.crumbs_on_ground()),
        ("food_carried", count(world, Mind::is_carrying)),
        ("food_stored", ground.crumbs_stored()),
        ("food_eaten", counters.eaten),
        ("food_delivered", counters.delivered),
        ("ants_circling", count(world, Mind::is_circling)),
    ];
    // Before the first tick no tile is visited. After it, only an audit can tell.
    let visited = ground.visited.as_ref().map(|tiles| tiles.count_ones() as u64);
    let visited = visited.or((ground.tick == 0).then_some(0)).map(|tiles| ("tiles_visited", tiles));
    let counts = counts.into_iter().chain(visited).map(|(name, count)| (name, count as f64));
    counts.chain([("active_share", ground.active_share())]).collect()
}
