//! The checksum of a world, and the first difference between two worlds.

use rayon::prelude::*;
use swarmbench_engine::{Checksum, Grid};

use super::{
    ant::{Ant, Tile},
    world::World,
};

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
    let counters = &ground.counters;
    let counts =
        [ground.seed, ground.tick, counters.spawned, counters.picked_up, counters.delivered, counters.eaten];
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
        .unwrap_or_else(|| "its nests, piles or counters differ".to_owned())
}

fn in_grid<T: PartialEq + std::fmt::Display>(
    what: &str,
    expected: &Grid<T>,
    actual: &Grid<T>,
) -> Option<String> {
    let index =
        expected.cells().iter().zip(actual.cells()).position(|(expected, actual)| expected != actual)?;
    let x = index % expected.width();
    let y = index / expected.width();
    Some(format!("tile ({x}, {y}) holds {} {what}, not {}", actual[(x, y)], expected[(x, y)]))
}
