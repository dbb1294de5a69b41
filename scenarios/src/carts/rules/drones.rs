//! What an engineer's drones do while it drives.

use super::{containers, index::SceneryIndex, turns::round_robin};
use crate::carts::{
    factory::Factory, fleet::Fleet, geometry::Position, layout::Role, routes::Routes, thing::Obstacle,
};

/// An engineer launches drones every two seconds, in which it drives less than [`SERVICE_TILES`].
const ROUND_TICKS: u32 = 120;

/// How near a container must be for drones to serve or repair it.
const SERVICE_TILES: f32 = 8.0;

/// A drone flies a tile in four ticks, and takes two seconds over a tree.
const TICKS_PER_TILE: f32 = 4.0;
const FELLING_TICKS: u32 = 120;

/// A tree, and the tick in which a drone will have felled it.
#[derive(Clone, Copy, Debug)]
pub(in crate::carts) struct Felling {
    thing: usize,
    falls: u32,
}

impl Felling {
    /// A tree falls to the first drone that gets there.
    pub(in crate::carts) fn apply(self, factory: &mut Factory) {
        let falls = &mut factory.things[self.thing].falls;
        *falls = self.falls.min(*falls);
    }
}

/// The ids of the engineers that launch drones in the tick `now`.
pub(in crate::carts) fn due(routes: &Routes, now: u32) -> &[u32] {
    &routes.engineers[round_robin(routes.engineers.len(), ROUND_TICKS, now)]
}

/// Flies the drones of this tick's engineers. `fellings` is scratch.
pub(super) fn fly(
    factory: &mut Factory,
    fleet: &mut impl Fleet,
    index: &impl SceneryIndex,
    fellings: &mut Vec<Felling>,
) {
    for &id in due(&factory.routes.clone(), factory.now) {
        let Some(row) = fleet.row_of(id) else { continue };
        let position = fleet.at(row).position;
        find_trees(factory, position, index, fellings);
        serve(factory, fleet, row, nearest_containers(factory, position, index));
    }
    fellings.drain(..).for_each(|felling| felling.apply(factory));
}

/// Lists the trees that drones `from` a place would fell sooner than any that are under way.
#[inline]
pub(in crate::carts) fn find_trees(
    factory: &Factory,
    from: Position,
    index: &impl SceneryIndex,
    fellings: &mut Vec<Felling>,
) {
    let range = factory.parameters.drone_range;
    index.things_near(from, range, |found| {
        let thing = &factory.things[found];
        let tiles = from.to(thing.position).length();
        let falls = factory.now + (tiles * TICKS_PER_TILE) as u32 + FELLING_TICKS;
        if (thing.obstacle == Obstacle::Tree) & (tiles <= range) & (falls < thing.falls) {
            fellings.push(Felling { thing: found, falls });
        }
    });
}

/// Loads at a depot, and supplies and repairs a turret. Engineers must do so in the order of their ids,
/// which settles who gets a depot's last rounds.
#[inline]
pub(in crate::carts) fn serve(
    Factory { routes, container_states, counters, .. }: &mut Factory,
    fleet: &mut impl Fleet,
    row: usize,
    [depot, turret]: [Option<usize>; 2],
) {
    if let Some(depot) = depot {
        containers::exchange(
            &routes.layout.containers[depot],
            &mut container_states[depot],
            fleet.trip_to_load(row),
        );
    }
    if let Some(turret) = turret {
        let state = &mut container_states[turret];
        let has_delivered =
            containers::exchange(&routes.layout.containers[turret], state, fleet.trip_to_load(row));
        counters.drone_deliveries += u64::from(has_delivered);
        counters.repairs += u64::from(std::mem::take(&mut state.wear) > 0);
    }
}

/// The nearest depot and the nearest turret in range. Ties go to the first in the layout.
#[inline]
pub(in crate::carts) fn nearest_containers(
    factory: &Factory,
    from: Position,
    index: &impl SceneryIndex,
) -> [Option<usize>; 2] {
    let mut nearest = [None; 2];
    index.containers_near(from, SERVICE_TILES, |found| {
        let container = &factory.routes.layout.containers[found];
        let distance_squared = from.to(container.position).length_squared();
        let rank = (distance_squared, found);
        let best = &mut nearest[usize::from(container.role == Role::Turret)];
        if distance_squared <= SERVICE_TILES * SERVICE_TILES && best.is_none_or(|best| rank < best) {
            *best = Some(rank);
        }
    });
    nearest.map(|best| best.map(|(_, found)| found))
}
