//! Trees and walls come and go.

use swarmbench_engine::Random;

use super::{index::Index, leader};
use crate::carts::{
    factory::Factory,
    fleet::Fleet,
    geometry::Position,
    routes::Routes,
    thing::{Obstacle, Thing},
    vehicle::Kind,
};

/// A thing further than this from a lane is in no vehicle's way.
pub(in crate::carts) const NOTICED_TILES: f32 = Kind::LARGEST.reach(Thing::BODY) + 0.01;

/// `placements` counts trees a minute and 1,000 vehicles.
const VEHICLE_TICKS_PER_PLACEMENT: f64 = 3600.0 * 1000.0;

/// The stream of random numbers for sprouts. Containers have the streams from 0 up.
const SPROUTS: u64 = u64::MAX;

/// Takes away the trees that drones are done with, and says whether there were any.
pub(super) fn fell(Factory { things, counters, now, .. }: &mut Factory) -> bool {
    let before = things.len();
    things.retain(|thing| thing.falls > *now);
    counters.trees_felled += (before - things.len()) as u64;
    things.len() < before
}

/// A tree that tries to grow on a lane.
#[derive(Clone, Copy, Debug)]
pub(in crate::carts) struct Sprout {
    lane: usize,
    /// How far along the lane it stands, from 0 to 1.
    share: f64,
}

impl Sprout {
    pub(in crate::carts) fn tree(self, routes: &Routes) -> Thing {
        let lane = &routes.lanes[self.lane];
        let tiles = routes.position(lane.from).tiles() + routes.way(lane) * self.share;
        Thing::new(Obstacle::Tree, Position::from_tiles(tiles))
    }
}

/// The sprouts of a tick on average.
pub(in crate::carts) fn mean_sprouts(factory: &Factory) -> f64 {
    factory.parameters.placements * factory.routes.layout.starts.len() as f64 / VEHICLE_TICKS_PER_PLACEMENT
}

/// This tick's sprouts.
pub(in crate::carts) fn sprouts(factory: &Factory) -> impl Iterator<Item = Sprout> + use<> {
    let lanes = factory.routes.lanes.len();
    let mut random = Random::new(factory.parameters.seed, SPROUTS, factory.now.into());
    // Without an engineer, the first tree would close its route for good.
    let can_sprout = !factory.routes.engineers.is_empty() && lanes > 0;
    let count = if can_sprout { (mean_sprouts(factory) + random.unit()) as usize } else { 0 };
    (0..count).map(move |_| Sprout { lane: random.below(lanes as u64) as usize, share: random.unit() })
}

/// Places each of this tick's sprouts that finds room.
pub(super) fn sprout<F: Fleet>(factory: &mut Factory, fleet: &mut F, index: &impl Index<F>) {
    for sprout in sprouts(factory) {
        if factory.things.len() < factory.most_things() {
            try_place(factory, fleet, index, sprout.tree(&factory.routes));
        }
    }
}

/// Places each thing that an edit asked for, once it finds room.
pub(super) fn place_pending<F: Fleet>(factory: &mut Factory, fleet: &mut F, index: &impl Index<F>) {
    let mut pending = std::mem::take(&mut factory.pending);
    pending.retain(|&thing| !try_place(factory, fleet, index, thing));
    factory.pending = pending;
}

/// Whether no vehicle could reach a thing at `position` before its next probe.
pub(in crate::carts) fn has_room<F: Fleet>(
    factory: &Factory,
    fleet: &F,
    index: &impl Index<F>,
    position: Position,
) -> bool {
    let room = |kind: Kind| kind.reach(Thing::BODY) + kind.speed() as f32 * factory.parameters.every as f32;
    let mut is_free = true;
    index.vehicles_near(fleet, position, room(Kind::LARGEST), |row| {
        let vehicle = fleet.at(row);
        is_free &= position.to(vehicle.position).length() >= room(vehicle.trip.kind);
    });
    is_free
}

fn try_place<F: Fleet>(factory: &mut Factory, fleet: &mut F, index: &impl Index<F>, thing: Thing) -> bool {
    let is_free = has_room(factory, fleet, index, thing.position);
    if is_free {
        factory.things.push(thing);
        factory.routes.for_parts_near(thing.position, NOTICED_TILES, |lane, parts| {
            leader::mark_doubtful(fleet, factory.last_entered[lane], parts, factory.parameters.period);
        });
    }
    is_free
}
