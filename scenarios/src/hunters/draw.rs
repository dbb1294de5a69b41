//! The world from above: killers, coloured by state, over the cloud.

use glam::{DVec2, IVec2};

use super::{
    geometry::{CELL_TILES, Cell, TILE},
    ground::Ground,
    killer::State,
    window::all_ones,
    world::World,
};
use crate::scenario::{Colour, Picture};

/// The greatest scale, to which a small world is enlarged.
const MOST_PIXELS_PER_CELL: f64 = 14.0;

/// The ground has a colour for each of these levels of pollution, on land and on water, charted or not.
const LEVELS: [u32; 6] = [0, 1, 20_000, 40_000, 80_000, 160_000];
const GROUNDS: [Colour; 2] = [[52, 66, 46], [30, 58, 104]];
const SMOG: Colour = [150, 84, 70];
const GROUND_COLOURS: u8 = 4 * LEVELS.len() as u8;

/// Indices into the palette, in the order of [`THINGS`].
#[derive(Clone, Copy)]
enum Mark {
    Nest = GROUND_COLOURS as isize,
    Worm,
    Pack,
    Hunter,
    Home,
    FirstState,
}

const THINGS: [Colour; 5] = [[200, 30, 50], [128, 44, 76], [255, 96, 40], [190, 200, 215], [0, 0, 0]];

/// The colour of a killer in each [`State`].
const STATES: [Colour; State::COUNT - 1] = [
    [150, 150, 150],
    [255, 255, 255],
    [110, 240, 120],
    [255, 225, 40],
    [255, 245, 170],
    [255, 160, 30],
    [255, 70, 255],
    [190, 140, 255],
    [70, 160, 255],
    [60, 245, 245],
];

const THING_NAMES: [&str; THINGS.len()] = ["nest", "worm", "pack", "hunter", "homebase"];
const STATE_NAMES: [&str; STATES.len()] = [
    "idle killer",
    "planning",
    "walking",
    "leader",
    "follower",
    "approach",
    "attack",
    "retreat",
    "go-home",
    "re-arm",
];

fn palette() -> Vec<Colour> {
    let ground = |mark: usize| {
        let smog = (mark % LEVELS.len()) as f64;
        let light = if mark / LEVELS.len() % 2 == 1 { 1.0 } else { 0.45 };
        let base = GROUNDS[mark / LEVELS.len() / 2];
        let share = if smog > 0.0 { 0.15 + 0.11 * smog } else { 0.0 };
        [0, 1, 2].map(|part| {
            (light * (f64::from(base[part]) * (1.0 - share) + f64::from(SMOG[part]) * share)) as u8
        })
    };
    (0..GROUND_COLOURS.into()).map(ground).chain(THINGS).chain(STATES).collect()
}

fn ground_colour(ground: &Ground, (x, y): (usize, usize)) -> u8 {
    let level = LEVELS.partition_point(|&least| least <= ground.cloud.pollution[(x, y)]) - 1;
    ((2 * usize::from(ground.land.water.get(x, y)) + usize::from(ground.charted.get(x, y))) * LEVELS.len()
        + level) as u8
}

pub(super) fn draw(World { ground, killers, .. }: &World, side: usize) -> Picture {
    let cells = ground.enemies.side();
    let pixels = side.min((cells as f64 * MOST_PIXELS_PER_CELL) as usize).max(1);
    let mut picture = Picture::new(pixels, pixels, palette());
    for y in 0..pixels {
        for (x, pixel) in picture.pixels.row_mut(y).iter_mut().enumerate() {
            *pixel = ground_colour(ground, Cell::new(x * cells / pixels, y * cells / pixels).chunk());
        }
    }
    let pixels_per_cell = pixels as f64 / cells as f64;
    let mut square = |centre: IVec2, cells: f64, mark: u8| {
        let centre = centre.as_dvec2() * pixels_per_cell / f64::from(CELL_TILES) / f64::from(TILE);
        let half = DVec2::splat(cells * pixels_per_cell / 2.0);
        picture.fill((centre - half).into(), (centre + half).into(), mark);
    };
    // With less than a pixel for a cell, all else would only hide the killers and the cloud.
    if pixels_per_cell >= 1.0 {
        for (x, y) in all_ones(&ground.enemies.alive) {
            let is_nest = ground.enemies.nests.get(x, y);
            let cells = if is_nest { 1.0 } else { 0.6 };
            let mark = if is_nest { Mark::Nest } else { Mark::Worm };
            square(Cell::new(x, y).centre(), cells, mark as u8);
        }
        ground.homes.cells().iter().for_each(|home| square(home.centre(), 2.4, Mark::Home as u8));
        for factory in &ground.factories {
            for lane in factory.lanes.iter().flatten() {
                if lane.health > 0 {
                    square(factory.along(lane, lane.pack), 0.6, Mark::Pack as u8);
                }
                if let Some(hunter) = lane.hunter {
                    square(factory.along(lane, hunter), 0.6, Mark::Hunter as u8);
                }
            }
        }
    }
    for killer in killers.iter().filter(|killer| killer.state != State::Lost) {
        square(killer.motion.position, 1.1, Mark::FirstState as u8 + killer.state as u8);
    }
    explain(&mut picture, pixels_per_cell);
    picture
}

fn explain(picture: &mut Picture, pixels_per_cell: f64) {
    picture.set_scale(pixels_per_cell / f64::from(CELL_TILES), "tiles");
    (Mark::FirstState as u8..).zip(STATE_NAMES).for_each(|(colour, name)| picture.explain([colour], name));
    if pixels_per_cell >= 1.0 {
        (Mark::Nest as u8..).zip(THING_NAMES).for_each(|(colour, name)| picture.explain([colour], name));
    }
    let levels = LEVELS.len() as u8;
    picture.explain(levels..2 * levels, "pollution");
    picture.explain([3 * levels], "water");
    picture.explain([0], "uncharted");
}
