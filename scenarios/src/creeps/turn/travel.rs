//! Setting out, the three ways of moving, and dead ends.

use swarmbench_kernels::path::Progress;

use super::{Step, Turn};
use crate::creeps::{
    cpu::NODE_COST,
    creep::{Goal, State},
    ground::PLAIN,
    parameters::Movement,
    path::Path,
    planner::{Plan, Request},
    zone::Id,
};

const MOVE_TO_REUSE_TICKS: u32 = 5;
const STUCK_TICKS: u8 = 3;

/// How long a creep with no way on or no work stands before it thinks again.
pub(super) const PAUSE_TICKS: u32 = 25;

impl Turn<'_> {
    /// Starts a trip to a site, unless that is too far in a straight line or for the creep's life.
    pub(super) fn send(&mut self, id: Id, goal: Goal) -> bool {
        let (zone, room) = (&mut *self.zone, goal.tile.room());
        let creep = zone.creep(id);
        let pace = (PLAIN * creep.weight).div_ceil(creep.pull.max(1)).max(1);
        let ticks = zone.land.route_length(creep.tile, room).saturating_mul(pace.into());
        if zone.land.rooms_apart(creep.tile.room(), room) > zone.rules.max_room_distance
            || ticks > creep.until - zone.now
        {
            zone.tally.trips_refused += 1;
            return false;
        }
        zone.set_state(id, State::OnTrip);
        zone.creep_mut(id).goal = goal;
        zone.tally.trips_started += 1;
        true
    }

    pub(super) fn pause(&mut self, id: Id) {
        self.zone.set_state(id, State::Idle);
        self.zone.creep_mut(id).thinks_at = self.zone.now + PAUSE_TICKS;
    }

    /// Moves a creep that has a goal and is not there yet.
    #[inline]
    pub(super) fn walk(&mut self, id: Id) {
        let (zone, creep) = (&*self.zone, self.zone.creep(id));
        if creep.fatigue > 0 || creep.pull == 0 {
            return;
        }
        let is_stale = match zone.rules.movement {
            Movement::MoveTo => zone.now >= creep.thinks_at,
            Movement::Directions | Movement::Cached => creep.stuck >= STUCK_TICKS,
        };
        if is_stale || creep.path.is_spent() {
            self.plan(id);
        }
        let creep = &mut self.zone.creeps[usize::from(id)];
        if let Some(direction) = creep.path.peek() {
            // Taking the step clears this.
            creep.stuck += 1;
            self.intents.steps.push(Step { id, to: self.zone.land.step(creep.tile, direction) });
        }
    }

    #[inline(never)]
    fn plan(&mut self, id: Id) {
        let (rules, now, creep) = (self.zone.rules, self.zone.now, self.zone.creep(id));
        let (from, goal, is_trip) = (creep.tile, creep.goal, creep.state == State::OnTrip);
        let is_stuck = rules.movement != Movement::MoveTo && creep.stuck >= STUCK_TICKS;
        self.zone.tally.stuck_repaths += u64::from(is_stuck);
        let request = Request {
            player: self.player,
            from,
            goal,
            room_routing: rules.room_routing,
            around_creeps: false,
        };

        let detour = (is_stuck || rules.movement == Movement::MoveTo).then(|| self.detour(request)).flatten();
        // Where creeps bar every way, it walks at them: they may move on, or swap places with it.
        let Some(path) = detour.or_else(|| self.direct(request, is_trip)) else { return self.pause(id) };
        let creep = self.zone.creep_mut(id);
        (creep.path, creep.stuck, creep.thinks_at) = (path, 0, now + MOVE_TO_REUSE_TICKS);
    }

    /// A path around the creeps as they stand now.
    fn detour(&mut self, request: Request) -> Option<Path> {
        let Plan { path, progress, .. } = self.search(Request { around_creeps: true, ..request });
        let is_usable = matches!(progress, Progress::Found { .. }) || !request.room_routing;
        Some(path).filter(|path| is_usable && !path.is_spent())
    }

    /// A path that ignores creeps, or none if no tile in reach is nearer to the goal.
    fn direct(&mut self, request: Request, is_trip: bool) -> Option<Path> {
        let (Request { from, goal, .. }, now) = (request, self.zone.now);
        if is_trip && let Some(path) = self.memory().cache.get(from, goal, now) {
            self.zone.tally.cache_hits += 1;
            return Some(path);
        }
        let Plan { path, progress, .. } = self.search(request);
        if path.is_spent() {
            self.zone.tally.dead_ends += u64::from(is_trip && progress == Progress::Paused);
            return None;
        }
        if is_trip {
            self.memory().cache.put(from, goal, path, now);
        }
        Some(path)
    }

    fn search(&mut self, request: Request) -> Plan {
        let plan = self.planner.plan(self.zone, request);
        self.zone.tally.path_searches += 1;
        self.zone.tally.nodes_expanded += plan.nodes;
        self.spent += NODE_COST * plan.nodes;
        plan
    }
}
