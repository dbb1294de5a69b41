//! Following the vehicle ahead instead of asking the index.
//!
//! A vehicle's leader is whichever entered its lane before it. Nobody overtakes, so outside the
//! lane's shared parts no other vehicle can be in the way, and a thing could be only in a part
//! that the leader's log calls doubtful. A skipped probe would thus have found nothing, and
//! vehicles move exactly as they do under `periodic`.

use crate::carts::{
    factory::Factory,
    vehicle::{Fleet, Passage, VehicleMut, VehicleRef},
};

/// Covers the rounding of distances along a lane, in tiles.
const MARGIN: f32 = 0.01;

/// The steps that the leader vouches for, or `None` if it has turned off, is gone or is too far on
/// for its log to reach back here.
#[inline(always)]
pub(super) fn vouched_steps(factory: &Factory, fleet: &impl Fleet, follower: VehicleRef) -> Option<u32> {
    let (passage, trip) = (follower.log.leader?, follower.trip);
    let (leader, lane) =
        (fleet.at(fleet.row_of(passage.vehicle)?), &factory.routes.lanes[follower.log.lane()]);
    let (age, entries) = (leader.log.age_of(passage)?, &leader.log.entries);
    if age > 0 && Some(entries[age - 1].lane) != factory.posts[lane.to as usize].exits[trip.colour as usize] {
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
        steps(follower.position.to(*leader.position).length() - trip.kind.reach(leader.trip.kind.body()));
    // A safe gap stays safe while a leader that is no slower drives on, up to its short last step.
    if age == 0 && gap >= factory.parameters.period && leader.trip.kind.speed() >= trip.kind.speed() {
        gap += leader.timer.steps().saturating_sub(1);
    }
    Some(clear.min(gap))
}

/// Writes into the logs of a lane's vehicles that something was placed near `parts` of it.
pub(super) fn cast_doubt(factory: &Factory, fleet: &mut impl Fleet, lane: usize, parts: u32) {
    walk(factory, fleet, factory.latest[lane], |vehicle, age| vehicle.log.entries[age].doubtful |= parts);
}

/// Prepares to take away the vehicle at `row`. News of a placement travels up the chain of leaders,
/// so those beyond the break must look for themselves until their next lane.
pub(super) fn disband_ahead_of(factory: &Factory, fleet: &mut impl Fleet, row: usize) {
    walk(factory, fleet, fleet.at(row).log.leader, |vehicle, age| {
        if age == 0 {
            vehicle.log.leader = None;
        }
    });
}

/// Visits `next` and each leader on from it, up to the first that has left the lane, with how many
/// lanes ago it was there. Those still on it lose what was vouched for beyond their present stretch.
fn walk(
    factory: &Factory,
    fleet: &mut impl Fleet,
    mut next: Option<Passage>,
    visit: impl Fn(VehicleMut, usize),
) {
    while let Some(passage) = next.take()
        && let Some(row) = fleet.row_of(passage.vehicle)
        && let Some(age) = fleet.at(row).log.age_of(passage)
    {
        let mut vehicle = fleet.at_mut(row);
        if age == 0 {
            next = vehicle.log.leader;
            vehicle.cut_short(factory.parameters.period);
        }
        visit(vehicle, age);
    }
}
