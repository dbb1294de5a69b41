//! Reservations: where lanes meet, one vehicle at a time passes the gate.

use super::HALT_TICKS;
use crate::carts::{
    factory::{Factory, Lease},
    vehicle::{State, Timer, Trip, VehicleMut, VehicleRef},
};

/// A holder decides something at least this often, so its lease lapses only once it has no more use.
const LEASE_TICKS: u32 = 30;
const _: () = assert!(HALT_TICKS <= LEASE_TICKS);

/// How long a vehicle waits at a gate before it applies again.
const RETRY_TICKS: u32 = 10;

/// The bid of a holder that renews, which no applicant beats.
const RENEWED: f32 = -1.0;

fn needs_lease(trip: &Trip) -> bool {
    trip.gate > 0 && trip.left <= trip.gate && !matches!(trip.state, State::HeadOn | State::Wedged)
}

fn is_held(lease: &Lease, id: u32, now: u32) -> bool {
    lease.holder == id && lease.until >= now
}

/// Renews or applies for the leases that a vehicle needs. The closest of a tick's applicants wins,
/// then the lowest id, so the order of the calls cannot matter.
#[inline]
pub(in crate::carts) fn apply(Factory { routes, posts, now, .. }: &mut Factory, vehicle: VehicleRef) {
    let (trip, now) = (vehicle.trip, *now);
    let lease_for = |bid| Lease { holder: trip.id, until: now + LEASE_TICKS, bid };
    if trip.left > trip.exit && trip.state == State::Driving {
        let behind = &mut posts[routes.lanes[vehicle.log.lane()].from as usize].lease;
        if is_held(behind, trip.id, now) {
            *behind = lease_for(RENEWED);
        }
    }
    if needs_lease(trip) {
        let ahead = &mut posts[trip.point as usize].lease;
        if is_held(ahead, trip.id, now) {
            *ahead = lease_for(RENEWED);
        } else {
            let bid = vehicle.position.to(routes.position(trip.point)).length_squared();
            let is_contested = ahead.until == now + LEASE_TICKS;
            if ahead.until < now || (is_contested && (bid, trip.id) < (ahead.bid, ahead.holder)) {
                *ahead = lease_for(bid);
            }
        }
    }
}

/// Makes a vehicle wait if it needs a lease that went to another. All must have applied by now.
#[inline]
pub(in crate::carts) fn wait_if_refused(factory: &Factory, VehicleMut { timer, trip, .. }: VehicleMut) {
    if timer.is_due()
        && needs_lease(trip)
        && !is_held(&factory.posts[trip.point as usize].lease, trip.id, factory.now)
    {
        *timer = Timer::waiting(RETRY_TICKS);
    }
}

/// Gives up the lease of `point`, if `id` holds it.
pub(super) fn release(factory: &mut Factory, point: u32, id: u32) {
    let lease = &mut factory.posts[point as usize].lease;
    if lease.holder == id {
        *lease = Lease::default();
    }
}
