//! What must hold in a world at every tick.

use rayon::prelude::*;

use super::{
    ant::{Ant, Mind},
    layout::STORAGE,
    metrics::count,
    world::World,
};

pub(super) fn validate(world: &World) -> Result<(), String> {
    let ground = &world.ground;
    let counters = &world.ground.counters;
    let is_misplaced =
        |&(id, ant): &(usize, &Ant)| ant.id as usize != id || !ground.layout.around(ant).contains(ant.tile);
    if let Some((id, ant)) = world.ants.par_iter().enumerate().find_first(is_misplaced) {
        return Err(format!("ant {id} is missing or inside a wall: {ant:?}"));
    }
    let carried = count(world, Mind::is_carrying);
    let found = ground.crumbs_on_ground() + carried + ground.crumbs_stored() + counters.eaten;
    if found != counters.spawned {
        return Err(format!("{} crumbs were spawned, but {found} are accounted for", counters.spawned));
    } else if carried + counters.delivered != counters.picked_up {
        return Err(format!(
            "{} crumbs were picked up and {} delivered, but {carried} are carried",
            counters.picked_up, counters.delivered
        ));
    } else if ground.nests.iter().any(|nest| nest & !STORAGE != 0) {
        return Err("a crumb lies in the hall of a nest".to_owned());
    }
    let rows = ground.chemical.cells().par_chunks(ground.chemical.width());
    let most = rows.map(|row| row.iter().copied().fold(0, u16::max)).reduce(|| 0, u16::max);
    if most > ground.parameters.max_chemical {
        return Err(format!("a tile holds {most} chemical, past the cap"));
    }
    Ok(())
}
