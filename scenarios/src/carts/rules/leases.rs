//! Reservations: where lanes meet, one vehicle at a time passes the gate.

use crate::carts::{
    area::Area,
    factory::Lease,
    vehicle::{HALT_TICKS, State, Timer, Trip, Vehicle},
};

/// A holder decides something at least this often, so its lease lapses only once it no longer needs it.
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
#[inline(always)]
pub(in crate::carts) fn apply(Area { routes, point_states, now, .. }: &mut Area, vehicle: &Vehicle) {
    let trip = &vehicle.trip;
    let now = *now;
    let lease_for = |bid| Lease { holder: trip.id, until: now + LEASE_TICKS, bid };
    if trip.left > trip.exit && trip.state == State::Driving {
        let behind = &mut point_states[routes.lanes[vehicle.log.lane()].from].lease;
        if is_held(behind, trip.id, now) {
            *behind = lease_for(RENEWED);
        }
    }
    if needs_lease(trip) {
        let ahead = &mut point_states[trip.point].lease;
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

/// Makes a vehicle wait if it needs a lease that went to another. All vehicles must have applied by now.
#[inline(always)]
pub(in crate::carts) fn wait_if_refused(area: &Area, trip: &Trip, timer: &mut Timer) {
    if timer.is_due()
        && needs_lease(trip)
        && !is_held(&area.point_states[trip.point].lease, trip.id, area.now)
    {
        *timer = Timer::waiting(RETRY_TICKS);
    }
}

/// Gives up the lease of `point`, if `id` holds it.
pub(super) fn release(area: &mut Area, point: u32, id: u32) {
    let lease = &mut area.point_states[point].lease;
    if lease.holder == id {
        *lease = Lease::default();
    }
}
