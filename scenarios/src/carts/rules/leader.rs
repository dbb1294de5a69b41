//! Following the vehicle ahead instead of asking the index.
//!
//! A vehicle's leader is whichever entered its lane before it. Nobody overtakes, so outside the
//! lane's shared parts no other vehicle can be in the way, and a thing could be only in a part
//! that the leader's log calls doubtful. A skipped probe would thus have found nothing, and
//! vehicles move exactly as they do under `periodic`.

use crate::carts::{
    factory::Factory,
    fleet::{Fleet, VehicleRef},
    vehicle::{Passage, Vehicle},
};

/// A margin that covers the rounding of distances along a lane, in tiles.
const MARGIN: f32 = 0.01;

/// The steps that the leader's log shows to be clear, or `None` if the leader has turned off, is gone
/// or is too far on for its log to reach back here.
#[inline(always)]
pub(super) fn cleared_steps(factory: &Factory, fleet: &impl Fleet, follower: VehicleRef) -> Option<u32> {
    let passage = follower.log.leader?;
    let trip = follower.trip;
    let leader = fleet.at(fleet.row_of(passage.vehicle)?);
    let lane = &factory.routes.lanes[follower.log.lane()];
    let age = leader.log.age_of(passage)?;
    let entries = &leader.log.entries;
    if age > 0
        && Some(entries[age - 1].lane) != factory.point_states[lane.to as usize].exits[trip.colour as usize]
    {
        return None;
    }
    let speed = trip.kind.speed() as f32;
    // The last step is a short one, so this is up to a step behind the truth.
    let along = lane.length - trip.left as f32 * speed;
    let steps = |tiles: f32| ((tiles - MARGIN) / speed) as u32;
    let clear = steps(lane.tiles_before(lane.shared | entries[age].doubtful, along) - speed);
    if age > 1 {
        return Some(clear);
    }
    let mut gap =
        steps(follower.position.to(leader.position).length() - trip.kind.reach(leader.trip.kind.body()));
    // A safe gap stays safe while a leader that is no slower drives on, up to its short last step.
    if age == 0 && gap >= factory.parameters.period && leader.trip.kind.speed() >= trip.kind.speed() {
        gap += leader.timer.steps().saturating_sub(1);
    }
    Some(clear.min(gap))
}

/// Writes into the logs of a lane's vehicles that something was placed near `parts` of it. `last` is the
/// last to have entered the lane.
pub(in crate::carts) fn mark_doubtful(
    fleet: &mut impl Fleet,
    last: Option<Passage>,
    parts: u32,
    period: u32,
) {
    walk(fleet, last, period, |vehicle, age| vehicle.log.entries[age].doubtful |= parts);
}

/// Prepares to take away the vehicle at `row`. News of a placement travels up the chain of leaders,
/// so the vehicles beyond the break must look for themselves until their next lane.
pub(super) fn unlink_leaders_of(fleet: &mut impl Fleet, row: usize, period: u32) {
    walk(fleet, fleet.at(row).log.leader, period, |vehicle, age| {
        if age == 0 {
            vehicle.log.leader = None;
        }
    });
}

/// Visits `next` and each leader on from it, up to the first that has left the lane, with how many
/// lanes ago it was there. Vehicles still on the lane give back the steps beyond their present stretch.
fn walk(fleet: &mut impl Fleet, mut next: Option<Passage>, period: u32, visit: impl Fn(&mut Vehicle, usize)) {
    while let Some(passage) = next.take()
        && let Some(row) = fleet.row_of(passage.vehicle)
        && let Some(age) = fleet.at(row).log.age_of(passage)
    {
        fleet.update(row, |vehicle| {
            if age == 0 {
                next = vehicle.log.leader;
                vehicle.cut_short(period);
            }
            visit(vehicle, age);
        });
    }
}
