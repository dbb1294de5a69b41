//! The first sector from above, with its shards side by side.

use super::{
    creep::Role,
    ground::{ROAD, SWAMP, WALL},
    tile::{SIDE, Tile},
    world::World,
    zone::Zone,
};
use crate::scenario::{Colour, Picture};

/// The tiles between two shards.
const GAP: u32 = 12;

/// Indices into the [`PALETTE`], which starts with the background.
#[derive(Clone, Copy)]
enum Mark {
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

const LEGEND: [(Mark, &str); 14] = [
    (Mark::Hauler, "hauler"),
    (Mark::Claimer, "claimer or envoy"),
    (Mark::Guard, "guard"),
    (Mark::Raider, "raider"),
    (Mark::Base, "base"),
    (Mark::Colony, "colony"),
    (Mark::Portal, "portal"),
    (Mark::Source, "source"),
    (Mark::Controller, "controller"),
    (Mark::Road, "road"),
    (Mark::Plain, "plain"),
    (Mark::Swamp, "swamp"),
    (Mark::Wall, "wall"),
    (Mark::SafePlain, "safe mode"),
];

pub(super) fn draw(world: &World, side: usize) -> Picture {
    let zones = &world.zones[..world.parameters.shards];
    let extent = |axis: usize| {
        let places = zones.iter().flat_map(|zone| &zone.land.room_layouts).map(|layout| layout.place[axis]);
        (places.max().unwrap_or(0) + 1) * SIDE + GAP
    };
    let cell = [extent(0), extent(1)];
    let columns = zones.len().min(3) as u32;
    let tiles = [cell[0] * columns - GAP, cell[1] * (zones.len() as u32).div_ceil(columns) - GAP];
    let fit = side as f64 / f64::from(tiles[0].max(tiles[1]));
    // Whole pixels to a tile keep the tiles alike.
    let scale = if fit >= 2.0 { fit.floor() } else { fit };
    let [width, height] = tiles.map(|tiles| ((f64::from(tiles) * scale).round() as usize).min(side));
    let mut picture = Picture::new(width, height, PALETTE.to_vec());
    picture.set_scale(scale, "tiles");
    LEGEND.into_iter().for_each(|(mark, meaning)| picture.explain([mark as u8], meaning));
    for (shard, zone) in (0..).zip(zones) {
        let corner = [shard % columns * cell[0], shard / columns * cell[1]];
        paint(zone, |tile, reach, mark| {
            let position = zone.land.position(tile);
            let middle = [0, 1].map(|axis| f64::from(corner[axis] + position[axis]) + 0.5);
            picture.fill(
                middle.map(|at| (at - reach) * scale),
                middle.map(|at| (at + reach) * scale),
                mark as u8,
            );
        });
    }
    picture
}

/// Calls `dot` with a tile, how far from its middle to paint, and the colour, from the bottom layer up.
fn paint(zone: &Zone, mut dot: impl FnMut(Tile, f64, Mark)) {
    for tile in (0..zone.rooms.len() as u8).flat_map(Tile::all) {
        let mark = match zone.ground.terrain(tile) {
            WALL => Mark::Wall,
            ROAD => Mark::Road,
            SWAMP => Mark::Swamp,
            _ if zone.now < zone.room(tile.room()).safe_until => Mark::SafePlain,
            _ => Mark::Plain,
        };
        dot(tile, 0.5, mark);
    }
    for &number in &zone.land.habitable {
        let sites = zone.land.sites(number);
        let room = zone.room(number);
        dot(sites.source, 1.0, Mark::Source);
        dot(sites.controller, if room.has_ramparts { 1.5 } else { 0.5 }, Mark::Controller);
        let owned = if room.is_base { Mark::Base } else { Mark::Colony };
        if zone.ground.is_built(sites.spawn) {
            dot(sites.spawn, 1.5, owned);
        }
        if zone.ground.is_built(sites.tower) {
            dot(sites.tower, 0.5, owned);
        }
        if zone.ground.is_built(sites.portal) {
            dot(sites.portal, 1.5, Mark::Portal);
        }
    }
    for creep in zone.creeps.iter().filter(|creep| creep.is_alive()) {
        match creep.role {
            Role::Hauler => dot(creep.tile, 0.5, Mark::Hauler),
            Role::Claimer | Role::Envoy => dot(creep.tile, 1.0, Mark::Claimer),
            Role::Guard => dot(creep.tile, 1.0, Mark::Guard),
            _ => dot(creep.tile, 1.0, Mark::Raider),
        }
    }
}
