//! Depots make ammunition, turrets fire it, and vehicles move it between them.

use swarmbench_engine::Random;

use super::whose_turn;
use crate::carts::{factory::Factory, layout::Role, vehicle::Trip};

/// A container acts once a second.
const TURN_TICKS: u32 = 60;

/// The rounds that move between a vehicle and a container at once.
const HANDFUL: u32 = 20;

/// A turret that has fired so many rounds since its last repair fires at half its rate. If it
/// stopped, it could hold up the engineer that would repair it.
const WORN_OUT: u32 = 1000;

pub(super) fn make_and_fire(Factory { routes, stores, signals, now, parameters, .. }: &mut Factory) {
    for index in whose_turn(stores.len(), TURN_TICKS, *now) {
        let (container, store) = (&routes.layout.containers[index], &mut stores[index]);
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

/// Moves a handful from a depot to a vehicle, or from it to a turret. Says whether any moved.
pub(super) fn exchange(factory: &mut Factory, container: usize, trip: &mut Trip) -> bool {
    let (stock, container) =
        (&mut factory.stores[container].stock, &factory.routes.layout.containers[container]);
    let before = trip.cargo;
    match container.role {
        Role::Depot => {
            let taken = HANDFUL.min(*stock).min((trip.kind.hold() - trip.cargo).into());
            *stock -= taken;
            trip.cargo += taken as u8;
        }
        Role::Turret => {
            let given = HANDFUL.min(container.capacity - *stock).min(trip.cargo.into());
            *stock += given;
            trip.cargo -= given as u8;
        }
    }
    trip.cargo != before
}
