//! The first sector from above, with its shards side by side.

use super::{
    World,
    creep::Role,
    ground::{ROAD, SWAMP, WALL},
    tile::{SIDE, Tile},
    zone::Zone,
};
use crate::scenario::{Colour, Picture};

/// The tiles between two shards.
const GAP: u32 = 12;

#[derive(Clone, Copy)]
enum Ink {
    Wall = 1,
    Plain,
    Swamp,
    Road,
    SafePlain,
    Source,
    Controller,
    Base,
    Colony,
    Portal,
    Hauler,
    Claimer,
    Guard,
    Raider,
}

const PALETTE: [Colour; 15] = [
    [8, 9, 13],
    [20, 22, 29],
    [48, 52, 62],
    [42, 66, 46],
    [104, 104, 112],
    [44, 62, 104],
    [150, 124, 40],
    [128, 118, 160],
    [70, 226, 104],
    [255, 150, 48],
    [214, 92, 255],
    [255, 244, 190],
    [255, 150, 220],
    [90, 190, 255],
    [255, 56, 72],
];

pub(super) fn draw(world: &World, side: usize) -> Picture {
    let zones = &world.zones[..world.rules.shards];
    let extent = |axis: usize| {
        let places = zones.iter().flat_map(|zone| &zone.land.plots).map(|plot| plot.place[axis]);
        (places.max().unwrap_or(0) + 1) * SIDE + GAP
    };
    let (cell, columns) = ([extent(0), extent(1)], zones.len().min(3) as u32);
    let tiles = [cell[0] * columns - GAP, cell[1] * (zones.len() as u32).div_ceil(columns) - GAP];
    let fit = side as f64 / f64::from(tiles[0].max(tiles[1]));
    // Whole pixels to a tile keep the tiles alike.
    let scale = if fit >= 2.0 { fit.floor() } else { fit };
    let [width, height] = tiles.map(|tiles| ((f64::from(tiles) * scale).round() as usize).min(side));
    let mut picture = Picture::new(width, height, PALETTE.to_vec());
    for (shard, zone) in (0..).zip(zones) {
        let corner = [shard % columns * cell[0], shard / columns * cell[1]];
        paint(zone, |tile, reach, ink| {
            let position = zone.land.position(tile);
            let middle = [0, 1].map(|axis| f64::from(corner[axis] + position[axis]) + 0.5);
            picture.fill(
                middle.map(|at| (at - reach) * scale),
                middle.map(|at| (at + reach) * scale),
                ink as u8,
            );
        });
    }
    picture
}

/// Calls `mark` with a tile, how far from its middle to paint, and the ink, from the bottom layer up.
fn paint(zone: &Zone, mut mark: impl FnMut(Tile, f64, Ink)) {
    for tile in (0..zone.rooms.len() as u8).flat_map(Tile::all) {
        let ink = match zone.ground.terrain(tile) {
            WALL => Ink::Wall,
            ROAD => Ink::Road,
            SWAMP => Ink::Swamp,
            _ if zone.now < zone.room(tile.room()).safe_until => Ink::SafePlain,
            _ => Ink::Plain,
        };
        mark(tile, 0.5, ink);
    }
    for &number in &zone.land.habitable {
        let (sites, room) = (zone.land.sites(number), zone.room(number));
        mark(sites.source, 1.0, Ink::Source);
        mark(sites.controller, if room.has_ramparts { 1.5 } else { 0.5 }, Ink::Controller);
        let owned = if room.is_base { Ink::Base } else { Ink::Colony };
        for (tile, reach, ink) in
            [(sites.spawn, 1.5, owned), (sites.tower, 0.5, owned), (sites.portal, 1.5, Ink::Portal)]
        {
            if zone.ground.is_built(tile) {
                mark(tile, reach, ink);
            }
        }
    }
    for creep in zone.creeps.iter().filter(|creep| creep.is_alive()) {
        let (reach, ink) = match creep.role {
            Role::Hauler => (0.5, Ink::Hauler),
            Role::Claimer | Role::Envoy => (1.0, Ink::Claimer),
            Role::Guard => (1.0, Ink::Guard),
            _ => (1.0, Ink::Raider),
        };
        mark(creep.tile, reach, ink);
    }
}
