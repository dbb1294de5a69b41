//! The world from above.

use glam::{DVec2, Vec2};

use super::{layout::Team, world::Arena};
use crate::scenario::{Colour, Picture};

/// The greatest scale, to which a small world is enlarged.
const MOST_PIXELS_PER_TILE: f64 = 16.0;

/// The fewest pixels to a tile at which shots and items are drawn. With fewer, they would only hide the
/// units.
const DETAIL_PIXELS_PER_TILE: f64 = 1.0;

/// Indices into the [`PALETTE`], which starts with the ground.
#[derive(Clone, Copy)]
enum Mark {
    Pad = 1,
    Drop,
    RedShot,
    BlueShot,
    Bite,
    Red,
    Blue,
    Animal,
    Elite,
    Stunned,
}

const PALETTE: [Colour; 11] = [
    [18, 20, 26],
    [70, 170, 90],
    [170, 110, 200],
    [130, 60, 55],
    [55, 90, 140],
    [120, 100, 55],
    [240, 90, 80],
    [90, 160, 255],
    [205, 165, 85],
    [255, 255, 255],
    [255, 240, 60],
];

pub(super) fn draw(Arena { context, items, units, .. }: &Arena, side: usize) -> Picture {
    let walls = context.layout.walls.as_dvec2();
    let scale = (side as f64 / walls.max_element()).min(MOST_PIXELS_PER_TILE);
    let size = (walls * scale).round();
    let mut picture = Picture::new(size.x as usize, size.y as usize, PALETTE.to_vec());
    let mut square = |centre: Vec2, tiles: f64, mark: Mark| {
        let centre = centre.as_dvec2() * scale;
        let half = DVec2::splat(tiles * scale / 2.0);
        picture.fill((centre - half).into(), (centre + half).into(), mark as u8);
    };
    let living = || units.iter().zip(context.spawn_points.iter()).filter(|(unit, _)| unit.body.is_alive());
    let unit_mark = |team| match team {
        Team::Red => Mark::Red,
        Team::Blue => Mark::Blue,
        Team::Wild => Mark::Animal,
    };
    let shot_mark = |team| match team {
        Team::Red => Mark::RedShot,
        Team::Blue => Mark::BlueShot,
        Team::Wild => Mark::Bite,
    };

    if scale >= DETAIL_PIXELS_PER_TILE {
        let pads = items.pads.iter().filter(|pad| pad.on_pad(context.tick) != 0);
        pads.for_each(|pad| square(pad.position, 0.7, Mark::Pad));
        let drops = items.drops.iter().filter(|drop| drop.in_drop(context.tick) != 0);
        drops.for_each(|drop| square(drop.position, 0.7, Mark::Drop));
        for (unit, spawn_point) in living().filter(|(unit, _)| unit.body.busy > 0 && unit.body.has_target()) {
            let from = unit.body.position;
            let to = unit.body.goal;
            let pixels = (f64::from(from.distance(to)) * scale) as u32 + 1;
            (0..pixels).for_each(|pixel| {
                square(from.lerp(to, pixel as f32 / pixels as f32), 0.0, shot_mark(spawn_point.team))
            });
        }
    }
    for (unit, spawn_point) in living() {
        let position = unit.body.position;
        if unit.body.stun > 0 && scale >= DETAIL_PIXELS_PER_TILE {
            square(position, 1.7, Mark::Stunned);
        }
        square(position, 1.2, unit_mark(spawn_point.team));
        if unit.ability_state.temperament.is_elite() && scale >= DETAIL_PIXELS_PER_TILE {
            square(position, 0.5, Mark::Elite);
        }
    }
    explain(&mut picture, scale);
    picture
}

fn explain(picture: &mut Picture, scale: f64) {
    picture.set_scale(scale, "tiles");
    picture.explain([Mark::Red as u8], "red bot");
    picture.explain([Mark::Blue as u8], "blue bot");
    picture.explain([Mark::Animal as u8], "animal");
    if scale >= DETAIL_PIXELS_PER_TILE {
        picture.explain([Mark::Elite as u8], "elite");
        picture.explain([Mark::Stunned as u8], "stunned");
        picture.explain([Mark::RedShot, Mark::BlueShot, Mark::Bite].map(|mark| mark as u8), "shot or bite");
        picture.explain([Mark::Pad as u8], "pad");
        picture.explain([Mark::Drop as u8], "drop");
    }
}
