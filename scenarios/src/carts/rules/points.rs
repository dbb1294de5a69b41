//! At a waypoint or stop: arriving, waiting, being redirected and leaving.

use super::{containers, leases};
use crate::carts::{
    area::Area,
    geometry::Step,
    layout::{Load, Point, Redirect, SignalTest, Wait},
    vehicle::{Entry, HALT_TICKS, Passage, State, Timer, Trip, Vehicle},
};

/// The ticks between two transfers at a stop.
const TRANSFER_TICKS: u8 = 10;

/// The ticks without a transfer after which an `inactivity` stop lets a vehicle go: three seconds.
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
#[inline(always)]
pub(in crate::carts) fn visit(area: &mut Area, vehicle: &mut Vehicle) {
    let trip = &mut vehicle.trip;
    match trip.state {
        State::Driving if trip.left > 0 => return,
        State::Driving => {
            vehicle.position = area.routes.position(trip.point);
            trip.state = State::Visiting;
            trip.idle_ticks = 0;
        }
        State::HeadOn | State::Wedged => {
            vehicle.timer = Timer::waiting(Timer::MOST);
            return;
        }
        State::Visiting | State::Stranded => {}
    }
    let point = &area.routes.layout.points[trip.point as usize];
    if trip.state == State::Visiting && is_held_at(area, point, trip) {
        vehicle.timer = Timer::waiting(TRANSFER_TICKS.into());
        return;
    }
    area.counts.deliveries += u64::from(std::mem::take(&mut trip.has_unloaded));

    let rules = &area.routes.layout.redirects[point.redirects.start as usize..point.redirects.end as usize];
    if let Some(rule) = rules.iter().find(|rule| matches(area, rule, trip)) {
        area.counts.redirects += u64::from(rule.colour != trip.colour);
        trip.colour = rule.colour;
    }
    let Some(lane) = area.point_states[trip.point].exits[trip.colour as usize] else {
        trip.state = State::Stranded;
        vehicle.timer = Timer::waiting(HALT_TICKS);
        return;
    };
    if area.routes.lanes[lane as usize].exit == 0.0 {
        leases::release(area, trip.point, trip.id);
    }
    enter(area, vehicle, lane, 0.0);
}

/// Puts a vehicle on a lane, `along` tiles from the lane's start and behind all others on it.
pub(in crate::carts) fn enter(area: &mut Area, vehicle: &mut Vehicle, lane: u32, along: f64) {
    let trip = &mut vehicle.trip;
    let log = &mut vehicle.log;
    let road = &area.routes.lanes[lane as usize];
    let way = area.routes.way(road);
    let speed = trip.kind.speed();
    let length = way.length();
    let steps = |tiles: f64| (tiles / speed).ceil() as u32;
    vehicle.step = Step::from_tiles(way * (speed / length));
    trip.state = State::Driving;
    trip.point = road.to;
    trip.left = steps(length - along);
    // The last step is a short one, hence one more.
    trip.gate = if road.gate > 0.0 { steps(road.gate.into()) + 1 } else { 0 };
    trip.exit =
        if road.exit > 0.0 { steps(length).saturating_sub(steps(road.exit.into())) } else { u32::MAX };

    let doubtful = if along > 0.0 { road.parts(0.0, along as f32) } else { 0 };
    log.entries.rotate_right(1);
    log.entries[0] = Entry { lane, entered: area.now, doubtful };
    log.leader = area.last_entered[lane].replace(Passage { vehicle: trip.id, entered: area.now });
}

/// Loads or unloads a batch of rounds at a stop, and says whether the vehicle must stay.
fn is_held_at(area: &mut Area, point: &Point, trip: &mut Trip) -> bool {
    let Some(wait) = point.wait else { return false };
    let before = trip.cargo;
    let exchange = |index: u32| {
        let container = &area.routes.layout.containers[index as usize];
        containers::exchange(container, &mut area.container_states[index], trip)
    };
    if point.container.is_some_and(exchange) {
        trip.idle_ticks = 0;
        trip.has_unloaded |= trip.cargo < before;
    }
    let is_done = match wait {
        Wait::Full => is(Load::Full, trip),
        Wait::Empty => is(Load::Empty, trip),
        Wait::Inactivity => trip.idle_ticks >= INACTIVITY_TICKS,
    };
    trip.idle_ticks = trip.idle_ticks.saturating_add(TRANSFER_TICKS);
    !is_done
}

fn matches(area: &Area, rule: &Redirect, trip: &Trip) -> bool {
    rule.cargo.is_none_or(|load| is(load, trip))
        && rule.signal.as_ref().is_none_or(|SignalTest { signal, range }| {
            let signal = area.signals[*signal as usize];
            range.contains(&signal.set.saturating_add(signal.lack))
        })
}

fn is(load: Load, trip: &Trip) -> bool {
    match load {
        Load::Empty => trip.cargo == 0,
        Load::NotEmpty => trip.cargo > 0,
        Load::Full => trip.cargo == trip.kind.capacity(),
        Load::NotFull => trip.cargo < trip.kind.capacity(),
    }
}
