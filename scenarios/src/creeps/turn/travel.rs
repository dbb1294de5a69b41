//! Setting out, the three ways of moving, and dead ends.

use super::{Step, Turn};
use crate::creeps::{
    cpu::NODE_COST,
    creep::{Goal, State},
    ground::PLAIN,
    leg::{Outcome, Plan, Request},
    parameters::Movement,
    path::Path,
    storage::Creeps,
    zone::Id,
};

const MOVE_TO_REUSE_TICKS: u32 = 5;

/// A creep that has tried so many steps in vain plans around the others.
pub(in crate::creeps) const STUCK_TICKS: u8 = 3;

/// How long a creep with no way on or no work stands before it thinks again.
pub(super) const PAUSE_TICKS: u32 = 25;

impl<C: Creeps> Turn<'_, C> {
    /// Starts a trip to a site, unless that is too far in a straight line or for the creep's life.
    pub(super) fn send(&mut self, id: Id, goal: Goal) -> bool {
        let zone = &mut *self.zone;
        let room = goal.tile.room();
        let creep = zone.creep(id);
        let pace = (PLAIN * creep.weight).div_ceil(creep.move_power.max(1)).max(1);
        let ticks = zone.land.route_length(creep.tile, room).saturating_mul(pace.into());
        if zone.land.rooms_apart(creep.tile.room(), room) > zone.parameters.max_room_distance
            || ticks > creep.until - zone.now
        {
            zone.counters.trips_refused += 1;
            return false;
        }
        zone.set_state(id, State::OnTrip);
        zone.creep_mut(id).goal = goal;
        zone.counters.trips_started += 1;
        true
    }

    pub(super) fn pause(&mut self, id: Id) {
        self.zone.set_state(id, State::Idle);
        self.zone.creep_mut(id).thinks_at = self.zone.now + PAUSE_TICKS;
    }

    /// Moves a creep that has a goal and is not there yet.
    #[inline]
    pub(super) fn walk(&mut self, id: Id) {
        let zone = &*self.zone;
        let creep = self.zone.creep(id);
        if creep.fatigue > 0 || creep.move_power == 0 {
            return;
        }
        let is_stale = match zone.parameters.movement {
            Movement::MoveTo => zone.now >= creep.thinks_at,
            Movement::Directions | Movement::Cached => creep.stuck >= STUCK_TICKS,
        };
        if is_stale || creep.path.is_spent() {
            self.plan(id);
        }
        let creep = self.zone.creeps.get_mut(id);
        if let Some(direction) = creep.path.peek() {
            // Taking the step resets this count.
            creep.stuck += 1;
            self.intents.steps.push(Step { id, to: self.zone.land.step(creep.tile, direction) });
        }
    }

    #[inline(never)]
    fn plan(&mut self, id: Id) {
        let parameters = self.zone.parameters;
        let now = self.zone.now;
        let creep = self.zone.creep(id);
        let from = creep.tile;
        let goal = creep.goal;
        let is_trip = creep.state == State::OnTrip;
        let is_stuck = parameters.movement != Movement::MoveTo && creep.stuck >= STUCK_TICKS;
        self.zone.counters.stuck_repaths += u64::from(is_stuck);
        let request = Request {
            player: self.player,
            from,
            goal,
            room_routing: parameters.room_routing,
            around_creeps: false,
        };

        let detour =
            (is_stuck || parameters.movement == Movement::MoveTo).then(|| self.detour(request)).flatten();
        // Where creeps bar every way, this creep walks at them: they may move on, or swap places with it.
        let Some(path) = detour.or_else(|| self.direct(request, is_trip)) else {
            self.pause(id);
            return;
        };
        let creep = self.zone.creep_mut(id);
        creep.path = path;
        creep.stuck = 0;
        creep.thinks_at = now + MOVE_TO_REUSE_TICKS;
    }

    /// A path around the creeps as they stand now.
    fn detour(&mut self, request: Request) -> Option<Path> {
        Some(self.search(Request { around_creeps: true, ..request }).path).filter(|path| !path.is_spent())
    }

    /// A path that ignores creeps, or none if no tile in reach is nearer to the goal.
    fn direct(&mut self, request: Request, is_trip: bool) -> Option<Path> {
        let Request { from, goal, .. } = request;
        let now = self.zone.now;
        if is_trip && let Some(path) = self.memory().cache.get(from, goal, now) {
            self.zone.counters.cache_hits += 1;
            return Some(path);
        }
        let Plan { path, outcome, .. } = self.search(request);
        if path.is_spent() {
            self.zone.counters.dead_ends += u64::from(is_trip && outcome == Outcome::GaveUp);
            return None;
        }
        if is_trip {
            self.memory().cache.put(from, goal, path, now);
        }
        Some(path)
    }

    fn search(&mut self, request: Request) -> Plan {
        let plan = (self.planner)(self.zone, request);
        self.zone.counters.path_searches += 1;
        self.zone.counters.nodes_expanded += plan.nodes;
        self.spent += NODE_COST * plan.nodes;
        plan
    }
}
