//! The figures that are counted from a world, and the notes on the faults of its layout.

use super::{
    factory::{ACTIVE_TICKS, ContainerState},
    layout::Role,
    thing::Obstacle,
    vehicle::{State, Vehicle},
    world::Carts,
};

/// A layout with more faults than this has the rest only counted.
const MOST_NOTES: usize = 20;

/// Where all rounds are.
pub(super) struct Ammunition {
    pub(super) produced: u64,
    pub(super) in_depots: u64,
    pub(super) in_vehicles: u64,
    pub(super) in_turrets: u64,
    pub(super) fired: u64,
}

pub(super) fn ammunition(world: &Carts) -> Ammunition {
    let layout = &world.factory.routes.layout;
    let container_states = &world.factory.container_states;
    let sum = |role: Role, amount: fn(&ContainerState) -> u64| -> u64 {
        let both = layout.containers.iter().zip(container_states);
        both.filter(|(container, _)| container.role == role).map(|(_, store)| amount(store)).sum()
    };
    let first_stock = layout.containers.iter().map(|container| u64::from(container.stock));
    let at_first: u64 = first_stock.chain(layout.starts.iter().map(|start| start.cargo.into())).sum();
    Ammunition {
        produced: at_first + sum(Role::Depot, |store| store.total),
        in_depots: world.factory.removed_cargo + sum(Role::Depot, |store| store.stock.into()),
        in_vehicles: world.vehicles.iter().map(|vehicle| u64::from(vehicle.trip.cargo)).sum(),
        in_turrets: sum(Role::Turret, |store| store.stock.into()),
        fired: sum(Role::Turret, |store| store.total),
    }
}

pub(super) fn metrics(world: &Carts) -> Vec<(&'static str, f64)> {
    let counters = &world.factory.counters;
    let ammunition = ammunition(world);
    let in_state =
        |states: &[State]| world.vehicles.iter().filter(|v| states.contains(&v.trip.state)).count() as u64;
    let trees = world.factory.things.iter().filter(|thing| thing.obstacle == Obstacle::Tree).count();
    let chances = counters.ticks.min(ACTIVE_TICKS) * world.vehicles.len();
    let active_share = counters.moved.iter().copied().map(f64::from).sum::<f64>() / chances.max(1) as f64;
    let whole = [
        ("deliveries", counters.deliveries),
        ("spatial_queries", counters.spatial_queries),
        ("head_on_blocked", in_state(&[State::HeadOn, State::Wedged])),
        ("stranded", in_state(&[State::Stranded])),
        ("redirects", counters.redirects),
        ("trees_felled", counters.trees_felled),
        ("trees_standing", trees as u64),
        ("drone_deliveries", counters.drone_deliveries),
        ("repairs", counters.repairs),
        ("ammo_produced", ammunition.produced),
        ("ammo_in_depots", ammunition.in_depots),
        ("ammo_in_vehicles", ammunition.in_vehicles),
        ("ammo_in_turrets", ammunition.in_turrets),
        ("ammo_fired", ammunition.fired),
    ];
    // A benchmark does not search for overlaps tick by tick, and so has no count to give.
    let overlaps =
        counters.overlaps.or((world.factory.now == 0).then_some(0)).map(|count| ("overlaps", count));
    let whole = whole.into_iter().chain(overlaps).map(|(name, count)| (name, count as f64));
    whole.chain([("active_share", active_share)]).collect()
}

/// Where vehicles have stopped through a fault of the layout.
pub(super) fn notes(world: &Carts) -> Vec<String> {
    let is_stuck = |vehicle: &&Vehicle| !matches!(vehicle.trip.state, State::Driving | State::Visiting);
    let mut stuck = world.vehicles.iter().filter(is_stuck);
    let mut notes: Vec<_> = stuck
        .by_ref()
        .take(MOST_NOTES)
        .map(|vehicle| {
            let fault = match vehicle.trip.state {
                State::HeadOn => "has met another vehicle head-on".to_owned(),
                State::Wedged => "and another vehicle block each other".to_owned(),
                _ => format!("waits where there is no {} link", vehicle.trip.colour.name()),
            };
            format!("{} {fault}.", world.describe(vehicle))
        })
        .collect();
    if let more @ 1.. = stuck.count() {
        notes.push(format!("{more} more vehicles are stuck."));
    }
    notes
}
