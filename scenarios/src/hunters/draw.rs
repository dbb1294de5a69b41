//! The world from above: killers, coloured by state, over the cloud.

use glam::{DVec2, IVec2};

use super::{
    World,
    geometry::{CELL_TILES, Cell, TILE},
    ground::Ground,
    killer::State,
    window::all_ones,
};
use crate::scenario::{Colour, Picture};

/// A small world is not blown up past this.
const MOST_PIXELS_A_CELL: f64 = 14.0;

/// The ground has a colour for each of these levels of pollution, on land and on water, charted or not.
const LEVELS: [u32; 6] = [0, 1, 20_000, 40_000, 80_000, 160_000];
const GROUNDS: [Colour; 2] = [[52, 66, 46], [30, 58, 104]];
const SMOG: Colour = [150, 84, 70];
const GROUND_INKS: u8 = 4 * LEVELS.len() as u8;

/// In the order of [`THINGS`].
#[derive(Clone, Copy)]
enum Ink {
    Nest = GROUND_INKS as isize,
    Worm,
    Pack,
    Hunter,
    Home,
    FirstState,
}

const THINGS: [Colour; 5] = [[200, 30, 50], [128, 44, 76], [255, 96, 40], [190, 200, 215], [0, 0, 0]];

/// In the order of [`State`].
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

fn palette() -> Vec<Colour> {
    let ground = |ink: usize| {
        let (smog, light) =
            ((ink % LEVELS.len()) as f64, if ink / LEVELS.len() % 2 == 1 { 1.0 } else { 0.45 });
        let (base, share) =
            (GROUNDS[ink / LEVELS.len() / 2], if smog > 0.0 { 0.15 + 0.11 * smog } else { 0.0 });
        [0, 1, 2].map(|part| {
            (light * (f64::from(base[part]) * (1.0 - share) + f64::from(SMOG[part]) * share)) as u8
        })
    };
    (0..GROUND_INKS.into()).map(ground).chain(THINGS).chain(STATES).collect()
}

fn ground_ink(ground: &Ground, (x, y): (usize, usize)) -> u8 {
    let level = LEVELS.partition_point(|&least| least <= ground.cloud.pollution[(x, y)]) - 1;
    ((2 * usize::from(ground.land.water.get(x, y)) + usize::from(ground.charted.get(x, y))) * LEVELS.len()
        + level) as u8
}

pub(super) fn draw(World { ground, killers, .. }: &World, side: usize) -> Picture {
    let cells = ground.enemies.side();
    let pixels = side.min((cells as f64 * MOST_PIXELS_A_CELL) as usize).max(1);
    let mut picture = Picture::new(pixels, pixels, palette());
    for y in 0..pixels {
        for (x, pixel) in picture.pixels.row_mut(y).iter_mut().enumerate() {
            *pixel = ground_ink(ground, Cell::new(x * cells / pixels, y * cells / pixels).chunk());
        }
    }
    let pixels_a_cell = pixels as f64 / cells as f64;
    let mut square = |centre: IVec2, cells: f64, ink: u8| {
        let centre = centre.as_dvec2() * pixels_a_cell / f64::from(CELL_TILES) / f64::from(TILE);
        let half = DVec2::splat(cells * pixels_a_cell / 2.0);
        picture.fill((centre - half).into(), (centre + half).into(), ink);
    };
    // With less than a pixel for a cell, all else would only hide the killers and the cloud.
    if pixels_a_cell >= 1.0 {
        for (x, y) in all_ones(&ground.enemies.alive) {
            let (cells, ink) =
                if ground.enemies.nests.get(x, y) { (1.0, Ink::Nest) } else { (0.6, Ink::Worm) };
            square(Cell::new(x, y).centre(), cells, ink as u8);
        }
        ground.homes.cells().iter().for_each(|home| square(home.centre(), 2.4, Ink::Home as u8));
        for factory in &ground.factories {
            for lane in factory.lanes.iter().flatten() {
                let walkers =
                    [((lane.health > 0).then_some(lane.pack), Ink::Pack), (lane.hunter, Ink::Hunter)];
                for (at, ink) in walkers {
                    at.inspect(|&at| square(factory.along(lane, at), 0.6, ink as u8));
                }
            }
        }
    }
    for killer in killers.iter().filter(|killer| killer.state != State::Lost) {
        square(killer.gait.position, 1.1, Ink::FirstState as u8 + killer.state as u8);
    }
    picture
}
