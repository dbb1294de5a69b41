//! Depots make ammunition, turrets fire it, and vehicles move it between them.

use swarmbench_engine::Random;

use crate::carts::rules::turns::round_robin;
use crate::carts::{
    factory::{ContainerState, Factory},
    layout::{Container, Role},
    vehicle::Trip,
};

/// A container acts once a second.
const TURN_TICKS: u32 = 60;

/// The rounds that move between a vehicle and a container at once.
const TRANSFER_ROUNDS: u32 = 20;

/// A turret that has fired so many rounds since its last repair fires at half its rate. If it
/// stopped, it could hold up the engineer that would repair it.
const WORN_OUT: u32 = 1000;

pub(in crate::carts) fn make_and_fire(
    Factory { routes, container_states, signals, now, parameters, .. }: &mut Factory,
) {
    for index in round_robin(container_states.len(), TURN_TICKS, *now) {
        let container = &routes.layout.containers[index];
        let store = &mut container_states[index];
        match container.role {
            Role::Depot => {
                let made = container.rate.min(container.capacity - store.stock);
                store.stock += made;
                store.total += u64::from(made);
            }
            Role::Turret => {
                let most = if store.wear < WORN_OUT { 2 * container.rate } else { container.rate };
                let wanted =
                    Random::new(parameters.seed, index as u64, (*now).into()).below(u64::from(most) + 1);
                let fired = store.stock.min(wanted as u32);
                store.stock -= fired;
                store.total += u64::from(fired);
                store.wear = store.wear.saturating_add(fired);
            }
        }
        if let Some(signal) = container.signal {
            let lack = container.capacity - store.stock;
            signals[signal as usize].lack += i64::from(lack) - i64::from(store.lack);
            store.lack = lack;
        }
    }
}

/// Moves a batch of rounds from a depot to a vehicle, or from the vehicle to a turret. Says whether any
/// moved.
#[inline]
pub(super) fn exchange(container: &Container, state: &mut ContainerState, trip: &mut Trip) -> bool {
    let stock = &mut state.stock;
    let before = trip.cargo;
    match container.role {
        Role::Depot => {
            let taken = TRANSFER_ROUNDS.min(*stock).min((trip.kind.capacity() - trip.cargo).into());
            *stock -= taken;
            trip.cargo += taken as u8;
        }
        Role::Turret => {
            let given = TRANSFER_ROUNDS.min(container.capacity - *stock).min(trip.cargo.into());
            *stock += given;
            trip.cargo -= given as u8;
        }
    }
    trip.cargo != before
}
