//! Trees and walls come and go.

use swarmbench_engine::Random;

use super::{Index, leader};
use crate::carts::{
    factory::{Factory, Thing},
    geometry::{Position, ROUGHNESS},
    layout::Obstacle,
    vehicle::{Fleet, Kind},
};

/// A thing further than this from a lane is in no vehicle's way.
pub(super) const NOTICED_TILES: f32 = Kind::LARGEST.reach(Thing::BODY) + 0.01;

/// `placements` counts trees a minute and 1,000 vehicles.
const VEHICLE_TICKS_A_PLACEMENT: f64 = 3600.0 * 1000.0;

/// The stream of random numbers for sprouts. Containers have those from 0 up.
const SPROUTS: u64 = u64::MAX;

/// Takes away the trees that drones are done with, and says whether there were any.
pub(super) fn fell(Factory { things, counts, now, .. }: &mut Factory) -> bool {
    let before = things.len();
    things.retain(|thing| thing.falls > *now);
    counts.trees_felled += (before - things.len()) as u64;
    things.len() < before
}

/// Places what edits asked for and this tick's sprouts, and says whether anything found room.
pub(super) fn place<F: Fleet>(factory: &mut Factory, fleet: &mut F, index: &impl Index<F>) -> bool {
    let (before, mut pending) = (factory.things.len(), std::mem::take(&mut factory.pending));
    pending.retain(|&thing| !try_place(factory, fleet, index, thing));
    factory.pending = pending;

    // Without an engineer, the first tree would close its route for good.
    if !factory.routes.engineers.is_empty() && !factory.routes.lanes.is_empty() {
        let mut random = Random::new(factory.parameters.seed, SPROUTS, factory.now.into());
        let mean = factory.parameters.placements * factory.routes.layout.starts.len() as f64;
        for _ in 0..(mean / VEHICLE_TICKS_A_PLACEMENT + random.unit()) as usize {
            let routes = &factory.routes;
            let lane = &routes.lanes[random.below(routes.lanes.len() as u64) as usize];
            let position =
                Position::from_tiles(routes.position(lane.from).tiles() + routes.way(lane) * random.unit());
            if factory.things.len() < factory.most_things() {
                try_place(factory, fleet, index, Thing::new(Obstacle::Tree, position));
            }
        }
    }
    factory.things.len() > before
}

/// Places `thing` unless a vehicle could reach it before its next probe.
fn try_place<F: Fleet>(factory: &mut Factory, fleet: &mut F, index: &impl Index<F>, thing: Thing) -> bool {
    let room = |kind: Kind| kind.reach(Thing::BODY) + kind.speed() as f32 * factory.parameters.every as f32;
    let mut is_free = true;
    index.vehicles_near(thing.position.rough(), room(Kind::LARGEST) + ROUGHNESS, |row| {
        let vehicle = fleet.at(row);
        is_free &= thing.position.to(*vehicle.position).length() >= room(vehicle.trip.kind);
    });
    if is_free {
        factory.things.push(thing);
        let cast_doubt = |lane, parts| leader::cast_doubt(factory, fleet, lane, parts);
        factory.routes.for_parts_near(thing.position, NOTICED_TILES, cast_doubt);
    }
    is_free
}
