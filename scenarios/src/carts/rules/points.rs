//! At a waypoint or stop: arriving, waiting, being redirected and leaving.

use super::{HALT_TICKS, containers, leases};
use crate::carts::{
    factory::Factory,
    geometry::Step,
    layout::{Load, Point, Redirect, Wait},
    vehicle::{Entry, Passage, State, Timer, Trip, VehicleMut},
};

/// The ticks between two handfuls at a stop.
const HANDFUL_TICKS: u8 = 10;

/// Three seconds.
const INACTIVITY_TICKS: u8 = 180;

/// Whether [`visit`] or the leases could have anything to do with a vehicle that is due.
#[inline(always)]
pub(in crate::carts) fn is_near(trip: &Trip) -> bool {
    (trip.state != State::Driving) | (trip.left <= trip.gate) | (trip.left > trip.exit)
}

/// Deals with a vehicle that is due. If it is still due afterwards, it is on a lane and wants to move.
///
/// Two vehicles at one point would overlap, so no two calls in a tick touch the same container, lane
/// or lease, and their order cannot matter.
#[inline]
pub(in crate::carts) fn visit(factory: &mut Factory, mut vehicle: VehicleMut) {
    let trip = &mut *vehicle.trip;
    match trip.state {
        State::Driving if trip.left > 0 => return,
        State::Driving => {
            *vehicle.position = factory.routes.position(trip.point);
            (trip.state, trip.idle_ticks) = (State::Visiting, 0);
        }
        State::HeadOn | State::Wedged => return *vehicle.timer = Timer::waiting(Timer::MOST),
        State::Visiting | State::Stranded => {}
    }
    let point = factory.routes.layout.points[trip.point as usize].clone();
    if trip.state == State::Visiting && is_held_at(factory, &point, trip) {
        return *vehicle.timer = Timer::waiting(HANDFUL_TICKS.into());
    }
    factory.counts.deliveries += u64::from(std::mem::take(&mut trip.has_unloaded));

    let rules =
        &factory.routes.layout.redirects[point.redirects.start as usize..point.redirects.end as usize];
    if let Some(rule) = rules.iter().find(|rule| matches(factory, rule, trip)) {
        factory.counts.redirects += u64::from(rule.colour != trip.colour);
        trip.colour = rule.colour;
    }
    let Some(lane) = factory.posts[trip.point as usize].exits[trip.colour as usize] else {
        trip.state = State::Stranded;
        return *vehicle.timer = Timer::waiting(HALT_TICKS);
    };
    if factory.routes.lanes[lane as usize].exit == 0.0 {
        leases::release(factory, trip.point, trip.id);
    }
    enter(factory, &mut vehicle, lane, 0.0);
}

/// Puts a vehicle on the books of a lane, `along` tiles from its start and behind all others on it.
pub(in crate::carts) fn enter(factory: &mut Factory, vehicle: &mut VehicleMut, lane: u32, along: f64) {
    let (trip, log, road) = (&mut *vehicle.trip, &mut *vehicle.log, &factory.routes.lanes[lane as usize]);
    let (way, speed) = (factory.routes.way(road), trip.kind.speed());
    let (length, steps) = (way.length(), |tiles: f64| (tiles / speed).ceil() as u32);
    *vehicle.step = Step::from_tiles(way * (speed / length));
    (trip.state, trip.point, trip.left) = (State::Driving, road.to, steps(length - along));
    // The last step is a short one, hence one more.
    trip.gate = if road.gate > 0.0 { steps(road.gate.into()) + 1 } else { 0 };
    trip.exit =
        if road.exit > 0.0 { steps(length).saturating_sub(steps(road.exit.into())) } else { u32::MAX };

    let doubtful = if along > 0.0 { road.parts(0.0, along as f32) } else { 0 };
    log.entries.rotate_right(1);
    log.entries[0] = Entry { lane, entered: factory.now, doubtful };
    log.leader = factory.latest[lane as usize].replace(Passage { vehicle: trip.id, entered: factory.now });
}

/// Loads or unloads a handful at a stop, and says whether the vehicle must stay.
fn is_held_at(factory: &mut Factory, point: &Point, trip: &mut Trip) -> bool {
    let Some(wait) = point.wait else { return false };
    let before = trip.cargo;
    if point.container.is_some_and(|container| containers::exchange(factory, container as usize, trip)) {
        trip.idle_ticks = 0;
        trip.has_unloaded |= trip.cargo < before;
    }
    let is_done = match wait {
        Wait::Full => is(Load::Full, trip),
        Wait::Empty => is(Load::Empty, trip),
        Wait::Inactivity => trip.idle_ticks >= INACTIVITY_TICKS,
    };
    trip.idle_ticks = trip.idle_ticks.saturating_add(HANDFUL_TICKS);
    !is_done
}

fn matches(factory: &Factory, rule: &Redirect, trip: &Trip) -> bool {
    rule.cargo.is_none_or(|load| is(load, trip))
        && rule.signal.as_ref().is_none_or(|(signal, range)| {
            let signal = factory.signals[*signal as usize];
            range.contains(&signal.set.saturating_add(signal.lack))
        })
}

fn is(load: Load, trip: &Trip) -> bool {
    match load {
        Load::Empty => trip.cargo == 0,
        Load::NotEmpty => trip.cargo > 0,
        Load::Full => trip.cargo == trip.kind.hold(),
        Load::NotFull => trip.cargo < trip.kind.hold(),
    }
}
