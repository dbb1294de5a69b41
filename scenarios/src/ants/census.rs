//! Reads a world without changing it: metrics, laws and the checksum.

use rayon::prelude::*;
use swarmbench_engine::{Checksum, Grid};

use super::{Ant, Mind, Tile, World, layout::STORAGE};

fn count(world: &World, test: impl Fn(Mind) -> bool + Sync) -> u64 {
    world.ants.par_iter().filter(|ant| test(ant.mind)).count() as u64
}

pub(super) fn metrics(world: &World) -> Vec<(&'static str, f64)> {
    let (ground, tally) = (&world.ground, &world.ground.tally);
    let counts = [
        ("food_spawned", tally.spawned),
        ("food_on_ground", ground.crumbs_on_ground()),
        ("food_carried", count(world, Mind::is_carrying)),
        ("food_stored", ground.crumbs_stored()),
        ("food_eaten", tally.eaten),
        ("food_delivered", tally.delivered),
        ("ants_circling", count(world, Mind::is_circling)),
    ];
    // Before the first tick none is visited. After it, only an audit can tell.
    let visited = ground.visited.as_ref().map(|tiles| tiles.count_ones() as u64);
    let visited = visited.or((ground.tick == 0).then_some(0)).map(|tiles| ("tiles_visited", tiles));
    let counts = counts.into_iter().chain(visited).map(|(name, count)| (name, count as f64));
    counts.chain([("active_share", ground.active_share())]).collect()
}

pub(super) fn validate(world: &World) -> Result<(), String> {
    let (ground, tally) = (&world.ground, &world.ground.tally);
    let is_astray =
        |&(id, ant): &(usize, &Ant)| ant.id as usize != id || !ground.layout.around(ant).hold(ant.tile);
    if let Some((id, ant)) = world.ants.par_iter().enumerate().find_first(is_astray) {
        return Err(format!("ant {id} is missing or inside a wall: {ant:?}"));
    }
    let carried = count(world, Mind::is_carrying);
    let found = ground.crumbs_on_ground() + carried + ground.crumbs_stored() + tally.eaten;
    if found != tally.spawned {
        return Err(format!("{} crumbs were spawned, but {found} are accounted for", tally.spawned));
    } else if carried + tally.delivered != tally.picked_up {
        let (up, down) = (tally.picked_up, tally.delivered);
        return Err(format!("{up} crumbs were picked up and {down} delivered, but {carried} are carried"));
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

pub(super) fn checksum(World { ground, ants }: &World) -> Checksum {
    let tile = |tile: Tile| u64::from(tile.x) << 16 | u64::from(tile.y);
    let ant = |ant: &Ant| {
        let row = u64::from(ant.id) << 32 | tile(ant.home);
        Checksum::of_row(row, tile(ant.tile) << 16 | u64::from(ant.mind.0))
    };
    let parts = [
        ants.par_iter().map(ant).sum(),
        of_grid(&ground.chemical),
        of_grid(&ground.food),
        Checksum::of_rows(ground.nests.iter().copied()),
        Checksum::of_rows(ground.piles.iter().copied().map(tile)),
    ];
    let tally = &ground.tally;
    let counts = [ground.seed, ground.tick, tally.spawned, tally.picked_up, tally.delivered, tally.eaten];
    Checksum::of_rows(parts.map(Checksum::to_bits).into_iter().chain(counts))
}

fn of_grid<T: Copy + Into<u64> + Sync>(grid: &Grid<T>) -> Checksum {
    let word = |cells: &[T]| cells.iter().fold(0, |word, &cell| word << (8 * size_of::<T>()) | cell.into());
    let row = |(y, row): (usize, &[T])| {
        Checksum::of_row(y as u64, Checksum::of_rows(row.chunks(8 / size_of::<T>()).map(word)).to_bits())
    };
    grid.cells().par_chunks(grid.width()).enumerate().map(row).sum()
}

pub(super) fn difference(expected: &World, actual: &World) -> String {
    let ant = expected.ants.iter().zip(&actual.ants).find(|(expected, actual)| expected != actual);
    ant.map(|(expected, actual)| format!("it has {actual:?}, not {expected:?}"))
        .or_else(|| in_grid("chemical", &expected.ground.chemical, &actual.ground.chemical))
        .or_else(|| in_grid("crumbs", &expected.ground.food, &actual.ground.food))
        .unwrap_or_else(|| "its nests, piles or tallies differ".to_owned())
}

fn in_grid<T: PartialEq + std::fmt::Display>(
    what: &str,
    expected: &Grid<T>,
    actual: &Grid<T>,
) -> Option<String> {
    let index =
        expected.cells().iter().zip(actual.cells()).position(|(expected, actual)| expected != actual)?;
    let (x, y) = (index % expected.width(), index / expected.width());
    Some(format!("tile ({x}, {y}) holds {} {what}, not {}", actual[(x, y)], expected[(x, y)]))
}
