//! A creep's process, and the work of the peaceful roles.

use super::{Turn, travel::PAUSE_TICKS};
use crate::creeps::{
    creep::{Goal, Role, State},
    intents::Intent,
    storage::Creeps,
    zone::Id,
};

impl<C: Creeps> Turn<'_, C> {
    #[inline]
    pub(super) fn run_creep(&mut self, id: Id) {
        let creep = self.zone.creep_mut(id);
        creep.waited = 0;
        // Most of the time, a hauler has nothing to decide.
        if (creep.role == Role::Hauler && !creep.path.is_spent()) || self.decide(id) {
            self.walk(id);
        }
    }

    /// Gives the creep a goal if it needs one, and says whether it has somewhere to go.
    #[inline(never)]
    fn decide(&mut self, id: Id) -> bool {
        let role = self.zone.creep(id).role;
        if role.fights() && self.fight(id) {
            return self.zone.creep(id).state == State::Chasing;
        }
        match role {
            Role::Claimer => self.watch_claim(id),
            Role::Scout => self.spot(self.zone.creep(id).tile.room()),
            _ if role.raids() => self.follow_orders(id),
            _ => {}
        }
        let now = self.zone.now;
        let creep = self.zone.creep_mut(id);
        if creep.state == State::OnTrip && creep.goal.holds(creep.tile) {
            creep.state = State::Idle;
            creep.thinks_at = now;
            self.zone.set_state(id, State::Idle);
            self.zone.counters.trips_completed += 1;
            self.arrive(id);
        } else if creep.state == State::Idle && creep.thinks_at <= now {
            self.find_work(id);
        }
        let creep = self.zone.creep(id);
        creep.state == State::OnTrip && !creep.goal.holds(creep.tile)
    }

    fn arrive(&mut self, id: Id) {
        let creep = self.zone.creep_mut(id);
        match creep.role {
            Role::Hauler => {
                creep.is_loaded = !creep.is_loaded;
                creep.update_movement();
            }
            Role::Claimer => self.intents.others.push(Intent::Claim(id)),
            Role::Envoy => self.intents.others.push(Intent::EnterPortal(id)),
            _ => {}
        }
    }

    /// A creep with nowhere to go retires, so that its slot is filled afresh.
    fn find_work(&mut self, id: Id) {
        let has_work = match self.zone.creep(id).role {
            Role::Hauler => self.haul(id),
            Role::Claimer => self.pick_claim(id),
            Role::Envoy => self.make_for_portal(id),
            Role::Scout => self.roam(id),
            Role::Guard => self.patrol(id),
            Role::Brawler | Role::Ranger | Role::Healer | Role::Breaker => self.march(id),
        };
        if !has_work {
            self.intents.others.push(Intent::Retire(id));
        }
    }

    /// Unless it sees raiders at its source, a hauler goes there. Otherwise it serves the source at its base.
    fn haul(&mut self, id: Id) -> bool {
        let creep = self.zone.creep(id);
        let home = self.zone.land.sites(creep.base.expect("a hauler has a base"));
        let source_room = creep.source_room;
        if creep.is_loaded {
            return self.send(id, Goal::beside(home.spawn));
        }
        let is_unsafe =
            self.look(source_room).is_some() && self.zone.threats(self.player, source_room).next().is_some();
        (!is_unsafe && self.send(id, Goal::beside(self.zone.land.sites(source_room).source)))
            || self.send(id, Goal::beside(home.source))
    }

    /// Makes for the nearest room that is not known to be taken.
    fn pick_claim(&mut self, id: Id) -> bool {
        let from = self.zone.creep(id).tile;
        loop {
            let taken = self.memory().owned | self.memory().known_taken;
            let land = &self.zone.land;
            let free = land.habitable.iter().copied().filter(|&room| taken >> room & 1 == 0);
            let Some(room) = free.min_by_key(|&room| land.hops(from, room)) else { return false };
            if !self.finds_taken(room) {
                return self.send(id, Goal::beside(self.zone.land.sites(room).controller));
            }
        }
    }

    fn watch_claim(&mut self, id: Id) {
        let creep = self.zone.creep(id);
        if creep.state == State::OnTrip && self.finds_taken(creep.goal.tile.room()) {
            self.zone.set_state(id, State::Idle);
        }
    }

    /// Whether `room` is seen to be owned. A room that cannot be seen is taken to be free.
    fn finds_taken(&mut self, room: u8) -> bool {
        let is_taken = self.look(room).is_some_and(|room| room.owner.is_some());
        self.memory().known_taken |= u128::from(is_taken) << room;
        is_taken
    }

    fn make_for_portal(&mut self, id: Id) -> bool {
        let land = &self.zone.land;
        let from = self.zone.creep(id).tile;
        let nearest = self.zone.portals.iter().min_by_key(|&&room| land.hops(from, room));
        nearest.map(|&room| Goal::beside(land.sites(room).portal)).is_some_and(|goal| self.send(id, goal))
    }

    fn roam(&mut self, id: Id) -> bool {
        let rooms = &self.zone.land.habitable;
        let room = rooms[self.zone.random(id).below(rooms.len() as u64) as usize];
        if !self.send(id, Goal { tile: self.zone.land.sites(room).controller, range: 2 }) {
            self.pause(id);
        }
        true
    }

    fn patrol(&mut self, id: Id) -> bool {
        let creep = self.zone.creep(id);
        let home = self.zone.land.sites(creep.base.expect("a guard has a base"));
        let [first, second] = [home.tower, home.controller].map(|tile| Goal { tile, range: 2 });
        self.send(id, if first.holds(creep.tile) { second } else { first })
    }

    /// A squad is spawned only for a raid.
    pub(super) fn run_spawn(&mut self, id: Id) {
        if self.zone.creep(id).role.raids() && self.memory().raid.is_none() {
            self.zone.creep_mut(id).until = self.zone.now + PAUSE_TICKS;
        } else {
            self.intents.others.push(Intent::Spawn(id));
        }
    }
}
