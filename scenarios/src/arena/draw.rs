//! The world from above.

use glam::{DVec2, Vec2};

use super::{Arena, layout::Team};
use crate::scenario::{Colour, Picture};

/// A small world is not blown up past this.
const MOST_PIXELS_A_TILE: f64 = 16.0;

/// With fewer, shots and items would only hide the units.
const DETAIL_PIXELS_A_TILE: f64 = 1.0;

/// In the order of the [`PALETTE`], which starts with the ground.
#[derive(Clone, Copy)]
enum Ink {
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

pub(super) fn draw(Arena { stage, items, units, .. }: &Arena, side: usize) -> Picture {
    let walls = stage.layout.walls.as_dvec2();
    let scale = (side as f64 / walls.max_element()).min(MOST_PIXELS_A_TILE);
    let size = (walls * scale).round();
    let mut picture = Picture::new(size.x as usize, size.y as usize, PALETTE.to_vec());
    let mut square = |centre: Vec2, tiles: f64, ink: Ink| {
        let (centre, half) = (centre.as_dvec2() * scale, DVec2::splat(tiles * scale / 2.0));
        picture.fill((centre - half).into(), (centre + half).into(), ink as u8);
    };
    let living = || units.iter().zip(stage.posts.iter()).filter(|(unit, _)| unit.body.is_alive());
    let inks = |team| match team {
        Team::Red => (Ink::Red, Ink::RedShot),
        Team::Blue => (Ink::Blue, Ink::BlueShot),
        Team::Wild => (Ink::Animal, Ink::Bite),
    };

    if scale >= DETAIL_PIXELS_A_TILE {
        let pads = items.pads.iter().filter(|pad| pad.on_pad(stage.tick) != 0);
        pads.for_each(|pad| square(pad.position, 0.7, Ink::Pad));
        let drops = items.drops.iter().filter(|drop| drop.in_drop(stage.tick) != 0);
        drops.for_each(|drop| square(drop.position, 0.7, Ink::Drop));
        for (unit, post) in living().filter(|(unit, _)| unit.body.busy > 0 && unit.body.has_target()) {
            let (from, to) = (unit.body.position, unit.body.goal);
            let pixels = (f64::from(from.distance(to)) * scale) as u32 + 1;
            (0..pixels).for_each(|pixel| {
                square(from.lerp(to, pixel as f32 / pixels as f32), 0.0, inks(post.team).1)
            });
        }
    }
    for (unit, post) in living() {
        let position = unit.body.position;
        if unit.body.stun > 0 && scale >= DETAIL_PIXELS_A_TILE {
            square(position, 1.7, Ink::Stunned);
        }
        square(position, 1.2, inks(post.team).0);
        if unit.arms.temperament.is_elite() && scale >= DETAIL_PIXELS_A_TILE {
            square(position, 0.5, Ink::Elite);
        }
    }
    picture
}
