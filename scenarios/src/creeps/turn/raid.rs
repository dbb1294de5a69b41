//! The raider, who sends a boosted squad at any spawn that they see.

use super::Turn;
use crate::creeps::{
    body::Part,
    combat::MELEE_RANGE,
    creep::{Goal, Role, State},
    intents::Intent,
    room::Room,
    storage::Creeps,
    zone::{Id, Raid},
};

/// A raid that has not succeeded in a creep's lifetime is called off.
const RAID_TICKS: u32 = 1500;

fn is_raid_target(room: &Room, player: u8, now: u32) -> bool {
    room.spawn_hits > 0 && room.is_foreign_to(player) && !room.bars(player, now)
}

impl<C: Creeps> Turn<'_, C> {
    /// Ends a raid that is over or, with no raid, looks at one room after another.
    pub(super) fn run_raider(&mut self) {
        let player = self.player;
        let now = self.zone.now;
        let Some(raid) = self.memory().raid else {
            self.spot((now % self.zone.rooms.len() as u32) as u8);
            return;
        };
        if now >= raid.called_off_at
            || self.look(raid.room).is_some_and(|room| !is_raid_target(room, player, now))
        {
            self.memory().raid = None;
        }
    }

    /// Starts a raid on `room` if none is under way, and a spawn in reach is seen there.
    pub(super) fn spot(&mut self, room: u8) {
        let player = self.player;
        let now = self.zone.now;
        if self.memory().raid.is_none()
            && let Some(base) = self.memory().raids_from
            && self.look(room).is_some_and(|room| is_raid_target(room, player, now))
            && self.zone.land.rooms_apart(base, room) <= self.zone.parameters.max_room_distance
        {
            self.memory().raid = Some(Raid { room, called_off_at: now + RAID_TICKS });
            self.zone.counters.raids += 1;
        }
    }

    /// Where a member of the squad belongs: at its place in the raid, or else at home.
    fn squad_goal(&mut self, id: Id) -> Goal {
        let role = self.zone.creep(id).role;
        let base = self.zone.creep(id).base.expect("a squad has a base");
        let Some(Raid { room, .. }) = self.memory().raid else {
            return Goal { tile: self.zone.land.sites(base).spawn, range: 2 };
        };
        let sites = self.zone.land.sites(room);
        match role {
            Role::Breaker => {
                let is_kept_off = self.look(room).is_some_and(|room| room.has_ramparts);
                Goal { tile: sites.controller, range: MELEE_RANGE + u32::from(is_kept_off) }
            }
            Role::Brawler => Goal { tile: sites.spawn, range: MELEE_RANGE },
            _ => Goal { tile: sites.spawn, range: 2 },
        }
    }

    /// Ends a trip that the raid no longer calls for, and attacks a controller in reach.
    pub(super) fn follow_orders(&mut self, id: Id) {
        let squad_goal = self.squad_goal(id);
        if self.zone.creep(id).state == State::OnTrip && self.zone.creep(id).goal != squad_goal {
            self.zone.set_state(id, State::Idle);
        }
        let zone = &*self.zone;
        let creep = self.zone.creep(id);
        let room = zone.room(creep.tile.room());
        if creep.body.working(Part::Claim) > 0
            && room.is_foreign_to(self.player)
            && !room.bars(self.player, zone.now)
            && !room.is_blocked(zone.now)
            && creep.tile.range(zone.land.sites(creep.tile.room()).controller) <= MELEE_RANGE
        {
            self.intents.others.push(Intent::AttackController(id));
        }
    }

    /// Sends a member of the squad to where it belongs, and says whether it is still needed.
    pub(super) fn march(&mut self, id: Id) -> bool {
        let squad_goal = self.squad_goal(id);
        if squad_goal.holds(self.zone.creep(id).tile) {
            self.memory().raid.is_some()
        } else {
            self.send(id, squad_goal)
        }
    }
}
