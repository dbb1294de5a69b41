//! Looking ahead: may a vehicle drive its next stretch?
//!
//! A stretch is granted only if it stays out of reach of every body and of every stretch that was
//! granted before. Of two that are asked for in one tick, the higher id gives way. So no two granted
//! stretches ever touch, in any layout and under any policy.

use glam::Vec2;

use super::{
    index::{Index, SceneryIndex},
    leader,
    things::NOTICED_TILES,
};
use crate::carts::{
    factory::Factory,
    fleet::{Fleet, VehicleRef},
    geometry::{Position, Stretch},
    parameters::Policy,
    thing::Thing,
    vehicle::{HALT_TICKS, Kind, State, Timer, Vehicle},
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

/// What a vehicle will do. All decisions are made from the old state, and only then carried out.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::carts) struct Decision {
    /// Whether the decision takes a spatial query.
    pub(in crate::carts) needs_query: bool,
    has_lost_leader: bool,
    finding: Finding,
    steps: u8,
    /// The parts of the vehicle's lane in which it passes a thing.
    doubtful: u32,
}

impl Decision {
    #[inline(always)]
    pub(in crate::carts) fn carry_out(self, Vehicle { timer, trip, log, .. }: &mut Vehicle) {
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
#[inline(always)]
fn search_radius(kind: Kind, period: u32) -> f32 {
    let stretches = (kind.speed() / 2.0 + Kind::LARGEST.speed()) as f32 * period as f32;
    kind.reach(Kind::LARGEST.body()) + stretches
}

/// The first half of the decision of a vehicle that is due, on a lane, and has any lease that it needs:
/// what the vehicle can tell without the index.
#[inline(always)]
pub(in crate::carts) fn plan(factory: &Factory, fleet: &impl Fleet, row: usize) -> Decision {
    let vehicle = fleet.at(row);
    let period = factory.parameters.period;
    let steps = vehicle.trip.next_steps(period);
    let ask = Decision { needs_query: true, steps: steps as u8, ..Decision::default() };
    if factory.parameters.policy != Policy::FollowLeader || vehicle.log.leader.is_none() {
        return ask;
    }
    match leader::cleared_steps(factory, fleet, vehicle) {
        Some(cleared) if cleared >= steps => {
            // Whole periods, so that its next probe falls where it would have without a leader.
            let most = vehicle.trip.next_steps(cleared.min(Timer::MOST));
            Decision { steps: steps.max(most - most % period) as u8, ..Decision::default() }
        }
        Some(_) => ask,
        None => Decision { has_lost_leader: true, ..ask },
    }
}

/// The whole decision: [`plan`], and then a probe if that asks for one.
#[inline(always)]
pub(in crate::carts) fn decide<F: Fleet>(
    factory: &Factory,
    fleet: &F,
    index: &impl Index<F>,
    row: usize,
) -> Decision {
    let mut decision = plan(factory, fleet, row);
    if decision.needs_query {
        let vehicle = fleet.at(row);
        let period = factory.parameters.period;
        let radius = search_radius(vehicle.trip.kind, period);
        index.vehicles_near(fleet, decision.middle(vehicle), radius, |other| {
            if other != row {
                decision.notice_vehicle(vehicle, fleet.at(other), period);
            }
        });
        decision.notice_things(vehicle, factory, index);
    }
    decision
}

/// The parts of a probe, in any order.
impl Decision {
    /// Where `vehicle` would be after the stretch that it asks for.
    #[inline(always)]
    pub(in crate::carts) fn end(self, vehicle: VehicleRef) -> Position {
        vehicle.position.after(vehicle.step, self.steps.into())
    }

    #[inline(always)]
    fn middle(self, vehicle: VehicleRef) -> Position {
        vehicle.position.halfway_to(self.end(vehicle))
    }

    /// Takes `other` into account. It matters only if the stretch comes within reach of its next `period` steps.
    #[inline(always)]
    pub(in crate::carts) fn notice_vehicle(&mut self, vehicle: VehicleRef, other: VehicleRef, period: u32) {
        let stretch = stretch_of(vehicle, Vec2::ZERO, self.steps.into());
        self.finding = self.finding.max(meet(vehicle, stretch, other, period));
    }

    #[inline(always)]
    pub(in crate::carts) fn notice_things(
        &mut self,
        vehicle: VehicleRef,
        factory: &Factory,
        index: &impl SceneryIndex,
    ) {
        let kind = vehicle.trip.kind;
        let stretch = stretch_of(vehicle, Vec2::ZERO, self.steps.into());
        let tiles = kind.speed() as f32 * f32::from(self.steps);
        index.things_near(self.middle(vehicle), NOTICED_TILES + tiles / 2.0, |thing| {
            let offset = vehicle.position.to(factory.things[thing].position);
            if stretch.passes(offset, NOTICED_TILES) {
                let lane = &factory.routes.lanes[vehicle.log.lane()];
                let along = lane.length - kind.speed() as f32 * vehicle.trip.left as f32;
                self.doubtful = lane.parts(along, along + tiles + kind.speed() as f32);
                if stretch.runs_into(offset, kind.reach(Thing::BODY)) {
                    self.finding = self.finding.max(Finding::Blocker);
                }
            }
        });
    }
}

#[inline(always)]
fn stretch_of(vehicle: VehicleRef, start: Vec2, steps: u32) -> Stretch {
    Stretch { start, along: vehicle.step.tiles() * steps as f32 }
}

/// What `other` is to a vehicle that asks for `stretch`.
#[inline(always)]
fn meet(vehicle: VehicleRef, stretch: Stretch, other: VehicleRef, period: u32) -> Finding {
    let offset = vehicle.position.to(other.position);
    let reach = vehicle.trip.kind.reach(other.trip.kind.body());
    let furthest = reach + 2.0 * Kind::LARGEST.speed() as f32 * period as f32;
    if offset.length_squared() > furthest * furthest {
        return Finding::Nothing;
    }
    let wanted = stretch_of(other, offset, other.trip.next_steps(period));
    if stretch.runs_into(offset, reach) {
        let heading = vehicle.step.tiles();
        let theirs = other.step.tiles();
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
    // The steps that a leader's log cleared beyond one period lie where no other vehicle can come.
    let has_priority = other.timer.is_due() && other.trip.id < vehicle.trip.id;
    let claim =
        if has_priority { wanted } else { stretch_of(other, offset, other.timer.steps().min(period)) };
    let is_crossed = stretch.runs_into(claim.end(), reach) || claim.runs_into(stretch.end(), reach);
    // A stretch that runs into this vehicle is about to be refused.
    if is_crossed && !claim.runs_into(Vec2::ZERO, reach) { Finding::Blocker } else { Finding::Nothing }
}
