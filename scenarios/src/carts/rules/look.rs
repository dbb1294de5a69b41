//! Looking ahead: may a vehicle drive its next stretch?
//!
//! A stretch is granted only if it stays out of reach of every body and of every stretch that was
//! granted before. Of two that are asked for in one tick, the higher id gives way. So no two granted
//! stretches ever touch, in any layout and under any policy.

use glam::Vec2;

use super::{HALT_TICKS, Index, leader, things::NOTICED_TILES};
use crate::carts::{
    factory::{Factory, Thing},
    geometry::{ROUGHNESS, Stretch},
    parameters::Policy,
    vehicle::{Fleet, Kind, Log, State, Timer, Trip, VehicleRef},
};

/// The cosine of 120°.
const HEAD_ON: f32 = -0.5;

/// What a vehicle found. Of several findings the last in this list counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Finding {
    #[default]
    Nothing,
    Blocker,
    Wedged,
    HeadOn,
}

/// What a vehicle will do. All are reached from the old state, and only then carried out.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::carts) struct Verdict {
    /// Whether it takes a spatial query.
    pub(in crate::carts) asks: bool,
    has_lost_leader: bool,
    finding: Finding,
    steps: u8,
    /// The parts of its lane in which it passes a thing.
    doubtful: u32,
}

impl Verdict {
    #[inline(always)]
    pub(in crate::carts) fn carry_out(self, timer: &mut Timer, trip: &mut Trip, log: &mut Log) {
        if self.has_lost_leader {
            log.leader = None;
        }
        if self.doubtful != 0 {
            log.entries[0].doubtful |= self.doubtful;
        }
        *timer = Timer::waiting(HALT_TICKS);
        match self.finding {
            Finding::Nothing => {
                *timer = Timer::moving(self.steps.into());
                trip.left -= u32::from(self.steps);
            }
            Finding::Blocker => {}
            Finding::Wedged => trip.state = State::Wedged,
            Finding::HeadOn => trip.state = State::HeadOn,
        }
    }
}

/// How far from the middle of a stretch a vehicle of `kind` must look for others.
pub(in crate::carts) fn search_radius(kind: Kind, period: u32) -> f32 {
    let stretches = (kind.speed() / 2.0 + Kind::LARGEST.speed()) as f32 * period as f32;
    kind.reach(Kind::LARGEST.body()) + stretches + ROUGHNESS
}

/// The first half of the verdict on a vehicle that is due, on a lane, and has any lease that it needs:
/// what it can tell without the index.
#[inline(always)]
pub(in crate::carts) fn plan(factory: &Factory, fleet: &impl Fleet, row: usize) -> Verdict {
    let (vehicle, period) = (fleet.at(row), factory.parameters.period);
    let steps = vehicle.trip.next_steps(period);
    let ask = Verdict { asks: true, steps: steps as u8, ..Verdict::default() };
    if factory.parameters.policy != Policy::FollowLeader || vehicle.log.leader.is_none() {
        return ask;
    }
    match leader::vouched_steps(factory, fleet, vehicle) {
        Some(vouched) if vouched >= steps => {
            // Whole periods, so that its next probe falls where it would have without a leader.
            let most = vehicle.trip.next_steps(vouched.min(Timer::MOST));
            Verdict { steps: steps.max(most - most % period) as u8, ..Verdict::default() }
        }
        Some(_) => ask,
        None => Verdict { has_lost_leader: true, ..ask },
    }
}

/// The second half, for a vehicle whose plan [asks](Verdict::asks).
#[inline(always)]
pub(in crate::carts) fn probe<F: Fleet>(
    factory: &Factory,
    fleet: &F,
    index: &impl Index<F>,
    row: usize,
    verdict: &mut Verdict,
) {
    let (vehicle, period, steps) = (fleet.at(row), factory.parameters.period, verdict.steps.into());
    let (kind, stretch) = (vehicle.trip.kind, stretch_of(vehicle, Vec2::ZERO, steps));
    let middle = vehicle.position.rough() + stretch.along / 2.0;
    index.vehicles_near(middle, search_radius(kind, period), |other| {
        if other != row {
            verdict.finding = verdict.finding.max(meet(vehicle, stretch, fleet.at(other), period));
        }
    });
    let tiles = kind.speed() as f32 * steps as f32;
    index.things_near(middle, NOTICED_TILES + tiles / 2.0 + ROUGHNESS, |thing| {
        let offset = vehicle.position.to(factory.things[thing].position);
        if stretch.passes(offset, NOTICED_TILES) {
            let lane = &factory.routes.lanes[vehicle.log.lane()];
            let along = lane.length - kind.speed() as f32 * vehicle.trip.left as f32;
            verdict.doubtful = lane.parts(along, along + tiles + kind.speed() as f32);
            if stretch.runs_into(offset, kind.reach(Thing::BODY)) {
                verdict.finding = verdict.finding.max(Finding::Blocker);
            }
        }
    });
}

#[inline(always)]
fn stretch_of(vehicle: VehicleRef, start: Vec2, steps: u32) -> Stretch {
    Stretch { start, along: vehicle.step.tiles() * steps as f32 }
}

/// What `other` is to a vehicle that asks for `stretch`.
#[inline(always)]
fn meet(vehicle: VehicleRef, stretch: Stretch, other: VehicleRef, period: u32) -> Finding {
    let (offset, reach) =
        (vehicle.position.to(*other.position), vehicle.trip.kind.reach(other.trip.kind.body()));
    let furthest = reach + 2.0 * Kind::LARGEST.speed() as f32 * period as f32;
    if offset.length_squared() > furthest * furthest {
        return Finding::Nothing;
    }
    let wanted = stretch_of(other, offset, other.trip.next_steps(period));
    if stretch.runs_into(offset, reach) {
        let (heading, theirs) = (vehicle.step.tiles(), other.step.tiles());
        let is_facing =
            !matches!(other.trip.state, State::Visiting | State::Stranded) && offset.dot(theirs) < 0.0;
        return if is_facing && heading.dot(theirs) < HEAD_ON * heading.length() * theirs.length() {
            Finding::HeadOn
        } else if other.timer.steps() == 0 && wanted.runs_into(Vec2::ZERO, reach) {
            Finding::Wedged
        } else {
            Finding::Blocker
        };
    }
    // What a leader vouched for beyond one period lies where no stranger can come.
    let has_priority = other.timer.is_due() && other.trip.id < vehicle.trip.id;
    let claim =
        if has_priority { wanted } else { stretch_of(other, offset, other.timer.steps().min(period)) };
    let is_crossed = stretch.runs_into(claim.end(), reach) || claim.runs_into(stretch.end(), reach);
    // A stretch that runs into this vehicle is about to be refused.
    if is_crossed && !claim.runs_into(Vec2::ZERO, reach) { Finding::Blocker } else { Finding::Nothing }
}
