//! What an engineer's drones do while it drives.

use super::{Index, containers, whose_turn};
use crate::carts::{
    factory::Factory,
    geometry::{Position, ROUGHNESS},
    layout::{Obstacle, Role},
    vehicle::Fleet,
};

/// An engineer launches drones every two seconds, in which it drives less than [`SERVICE_TILES`].
const ROUND_TICKS: u32 = 120;

/// How near a container must be for drones to serve or repair it.
pub(in crate::carts) const SERVICE_TILES: f32 = 8.0;

/// A drone flies a tile in four ticks, and takes two seconds over a tree.
const TICKS_A_TILE: f32 = 4.0;
const FELLING_TICKS: u32 = 120;

/// Engineers take their turns in the order of their ids, which settles who gets a depot's last rounds.
pub(super) fn fly<F: Fleet>(factory: &mut Factory, fleet: &mut F, index: &impl Index<F>) {
    for turn in whose_turn(factory.routes.engineers.len(), ROUND_TICKS, factory.now) {
        let Some(row) = fleet.row_of(factory.routes.engineers[turn]) else { continue };
        let engineer = fleet.at_mut(row);
        send_to_trees(factory, *engineer.position, index);
        let [depot, turret] = nearest_containers(factory, *engineer.position, index);
        if let Some(depot) = depot {
            containers::exchange(factory, depot, engineer.trip);
        }
        if let Some(turret) = turret {
            factory.counts.drone_deliveries +=
                u64::from(containers::exchange(factory, turret, engineer.trip));
            factory.counts.repairs += u64::from(std::mem::take(&mut factory.stores[turret].wear) > 0);
        }
    }
}

/// A tree falls to the first drone that gets there.
fn send_to_trees<F>(factory: &mut Factory, from: Position, index: &impl Index<F>) {
    let (range, now) = (factory.parameters.drone_range, factory.now);
    index.things_in_range(from.rough(), range + ROUGHNESS, |thing| {
        let thing = &mut factory.things[thing];
        let tiles = from.to(thing.position).length();
        if thing.obstacle == Obstacle::Tree && tiles <= range {
            thing.falls = thing.falls.min(now + (tiles * TICKS_A_TILE) as u32 + FELLING_TICKS);
        }
    });
}

/// The nearest depot and the nearest turret in range. Ties go to the first in the layout.
fn nearest_containers<F>(factory: &Factory, from: Position, index: &impl Index<F>) -> [Option<usize>; 2] {
    let mut nearest = [None; 2];
    index.containers_near(from.rough(), SERVICE_TILES + ROUGHNESS, |found| {
        let container = &factory.routes.layout.containers[found];
        let rank = (from.to(container.position).length_squared(), found);
        let best = &mut nearest[usize::from(container.role == Role::Turret)];
        if rank.0 <= SERVICE_TILES * SERVICE_TILES && best.is_none_or(|best| rank < best) {
            *best = Some(rank);
        }
    });
    nearest.map(|best| best.map(|(_, found)| found))
}
